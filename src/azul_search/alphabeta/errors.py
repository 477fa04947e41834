"""The standard errors of alpha-beta's values."""

from math import hypot

from azul_search.alphabeta.tuning import Tuning


def end_error(tuning: Tuning, longest_row: int) -> float:
    """Of the evaluation at one end of this round against its neighbours, in points. It grows with the walls."""
    return tuning.first_end_error + tuning.end_error_a_round * longest_row


def ample_depth(tuning: Tuning, longest_line: int) -> int:
    return longest_line + tuning.ample_depth


def errors_of(
    tuning: Tuning,
    longest_row: int,
    last_round: bool | None,
    longest_line: int,
    depth: int,
    inside_the_round: bool,
    sampled_error: float | None,
) -> tuple[float, float]:
    """Of a value that is not proved, in points and in log-odds: what more deals would change, and more depth."""
    at_an_end = end_error(tuning, longest_row)
    points = tuning.unsampled_errors * at_an_end if sampled_error is None else sampled_error
    if inside_the_round:
        shortfall = 1 - min(depth / ample_depth(tuning, longest_line), 1)
        by_depth = tuning.deep_errors + (tuning.shallow_errors - tuning.deep_errors) * shortfall
        points = hypot(points, at_an_end * by_depth)
    if sampled_error is not None and not longest_row:
        points *= tuning.first_round_share
    return points, points * (tuning.log_odds_a_point if last_round is False else tuning.last_log_odds_a_point)
