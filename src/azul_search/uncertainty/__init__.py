"""Standard errors: from log-odds to win chances, and values rounded to what is known."""

from math import exp, inf, log

UNPROVED = 0.001  # how near 0 or 1 a win chance may come without a proof


def unproved(win: float) -> float:
    return min(max(win, UNPROVED), 1 - UNPROVED)


def win_error(win: float, log_odds_error: float) -> float:
    """Half the way from 0 or 1 to a win chance is far in log-odds, so the error follows the wider side."""
    win = win if UNPROVED < win < 1 - UNPROVED else unproved(win)
    least = win if win < 0.5 else 1 - win
    reach = 1 / (1 + exp(-log(least / (1 - least)) - 2 * log_odds_error))
    by_reach, by_slope = (reach - least) / 2, least * (1 - least) * log_odds_error
    return max(by_reach, by_slope)


def shown_win(win: float, error: float) -> str:
    """Such as "45% ± 4", "99.2% ± 0.3" or, if proved, "100%"."""
    if not 0 < error < inf:
        return f"{win:.0%}"
    if error >= 0.0095 and 0.005 < win < 0.995:
        return f"{win:.0%} ± {100 * error:.0f}"
    return f"{win:.1%} ± {max(100 * error, 0.1):.1f}"


def shown_margin(margin: float, error: float) -> str:
    """Such as "+1.2 ± 0.6", "-3 ± 2" or, if proved, "+2"."""
    digits = 1 if 0 < error < 1.5 else 0
    value = f"{round(margin, digits) + 0.0:+.{digits}f}"  # adding 0.0 turns -0.0 into 0.0
    return f"{value} ± {max(error, 0.1):.{digits}f}" if 0 < error < inf else value
