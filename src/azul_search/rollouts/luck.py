"""A deal's luck: what it is worth, less what an average deal from the same bag is worth.

Where the real deal is valued as the others are, its luck is 0 on average, however wrong the values. So it can be taken
from a result to make that steadier (a control variate).
"""

from collections.abc import Sequence
from typing import NamedTuple

from azul_core import Position
from azul_search.clock import Clock
from azul_search.limits import MAX_NODES
from azul_search.request import raising_errors, run_threads
from azul_search.rollouts.estimator import Estimator
from azul_search.rollouts.game_loops import GameLoop, Method, Outlook


class AverageDeal(NamedTuple):
    """How it is measured."""

    depth: int  # at which each deal's round is played before it is evaluated; 0 for not at all
    deals: int


class Luck(NamedTuple):
    gained: Outlook
    errors: Outlook  # of the average


def deal_luck(
    loops: Sequence[GameLoop], clock: Clock, undealt: Position, dealt: Position | Outlook, how: AverageDeal, seed: int
) -> Luck:
    """`dealt` is the position after the real deal, or its value by a search. If the clock is stopped meanwhile, the
    result rests on the deals that were played by then."""
    with raising_errors(clock):
        if isinstance(dealt, Position):
            dealt = loops[0].outlook(loops[0].finish_round(dealt, how.depth, MAX_NODES) or dealt)
        estimator = Estimator([undealt], Method(how.depth, rounds=1, deals=1), seed)
        run_threads(
            len(loops), clock, lambda at: estimator.run(loops[at], clock, lambda: [0], how.deals, leader=not at)
        )
    columns, deals = range(len(dealt)), estimator.games(0)
    if not deals:
        return Luck((0.0,) * len(dealt), (0.0,) * len(dealt))
    return Luck(
        tuple([dealt[column] - estimator.mean(0, column, deals) for column in columns]),
        tuple([estimator.error(0, column, deals, 0) for column in columns]),
    )
