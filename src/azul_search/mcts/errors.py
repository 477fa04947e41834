"""The standard errors of a move's estimates, against what far more playouts would find.

The figures are a fit to fresh games, such that well over 90% of values lie within two errors.
"""

from math import hypot

from azul_search.uncertainty import win_error

# By stage: the most tiles in any wall row, up to 3, and then a round that may be the last.
POINTS = (0.79, 1.2, 1.58, 2.25, 4.0)
LOG_ODDS = (0.135, 0.22, 0.3, 0.6, 1.39)
# By the number of players and whether the wall is gray: factors on the two.
FACTORS = {
    (2, False): (1.65, 2.07),
    (2, True): (1.53, 1.64),
    (3, False): (1.0, 1.0),
    (3, True): (0.93, 0.79),
    (4, False): (0.93, 0.79),
    (4, True): (0.86, 0.62),
}
# More visits help only slowly, since each line still ends in the evaluation.
FIRST_VISITS = 4
DECAY = 0.13
MANY_VISITS = 128  # from here on they help less still
LATE_DECAY = 0.03
RANDOM_GAME = (0.5, 12)  # the spread of one random game's win and margin


def errors_of(win: float, visits: int, stage: int, players: int, gray: bool) -> tuple[float, float]:
    """Of the win chance and of the margin."""
    points, log_odds = FACTORS[players, gray]
    left = (visits + FIRST_VISITS) ** -DECAY
    if visits > MANY_VISITS:
        left *= (visits / MANY_VISITS) ** (DECAY - LATE_DECAY)
    return win_error(win, LOG_ODDS[stage] * log_odds * left), POINTS[stage] * points * left


def with_random_games(errors: tuple[float, float], games: int) -> tuple[float, float]:
    share = max(games, 1) ** -0.5
    return hypot(errors[0], RANDOM_GAME[0] * share), hypot(errors[1], RANDOM_GAME[1] * share)
