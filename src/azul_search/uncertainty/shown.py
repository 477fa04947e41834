"""Values in words, rounded to what is known of them."""

from math import inf


def shown_win(win: float, error: float) -> str:
    """Such as "45% ± 4", "99.2% ± 0.3" or, if proved, "100%". Near 0 or 100%, it is a range: "99% (95 to 100)"."""
    if not 0 < error < inf:
        return f"{win:.0%}"
    digits = 0 if error >= 0.0095 and 0.005 < win < 0.995 else 1
    value, reach = round(100 * win, digits), round(max(100 * error, 0.1), digits)
    if reach <= value <= 100 - reach:
        return f"{value:.{digits}f}% ± {reach:.{digits}f}"
    low, high = (round(end, 0 if reach >= 1 else 1) for end in (max(value - reach, 0), min(value + reach, 100)))
    return f"{value:.{digits}f}% ({low:g} to {high:g})"


def shown_margin(margin: float, error: float) -> str:
    """Such as "+1.2 ± 0.6", "-3 ± 2" or, if proved, "+2"."""
    digits = 1 if 0 < error < 1.5 else 0
    value = f"{round(margin, digits) + 0.0:+.{digits}f}"  # adding 0.0 turns -0.0 into 0.0
    return f"{value} ± {max(error, 0.1):.{digits}f}" if 0 < error < inf else value
