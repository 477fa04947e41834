"""The win chances that an average deal leaves, which a real deal's luck is measured from."""

from collections.abc import Sequence
from functools import partial
from math import ceil, hypot

from azul_search.evaluation import confident
from azul_search.request import SearchRequest, run_threads
from azul_search.rollouts.estimator import Estimator, Method, Player
from azul_search.uncertainty import unproved

METHOD = Method(depth=2, rounds=1, deals=4)
TRIAL_GAMES = 32  # show how many are needed
USUAL_SPREAD = 0.12  # of one game
# The games' quick play adds chances of its own, which draws the mean towards even. This undoes that, within the error.
SHARPENING, PLAY_ERROR = 1.1, 0.015


def average_deal(
    request: SearchRequest, players: Sequence[Player], wanted_error: float
) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """By seat, the chances and their standard errors, for a position that waits for its deal. None if it is stopped."""
    estimator, seats = Estimator([request.position], METHOD, request.seed), range(request.position.player_count)

    def play(games: int, thread: int) -> None:
        estimator.run(players[thread], request.clock, lambda: [0], games, leader=not thread)

    def errors_after(games: int) -> list[float] | None:
        request.clock.resume()
        run_threads(request, partial(play, games))
        return (
            [estimator.error(0, seat, games, USUAL_SPREAD) for seat in seats] if estimator.games(0) >= games else None
        )

    games = min(TRIAL_GAMES, ceil((USUAL_SPREAD / wanted_error) ** 2))
    if errors := errors_after(games):
        games = max(games, ceil(games * (max(errors) / wanted_error) ** 2))
        errors = errors_after(games)
    if errors is None:
        return None
    wins = tuple([estimator.mean(0, seat, games) for seat in seats])
    return confident(tuple(map(unproved, wins)), SHARPENING), tuple([hypot(error, PLAY_ERROR) for error in errors])
