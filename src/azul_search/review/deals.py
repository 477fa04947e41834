"""Measures the luck of a deal.

The jump in win chance across a deal is not luck alone: the search also sees a round further after it. So the
real deal is set beside others drawn from the same bag, and all are searched alike.
"""

from statistics import fmean

from azul_core import Position
from azul_core.undealt import before_deal
from azul_search.review.analyst import Analyst

OTHER_DEALS = 8
SHARE = 3  # each deal gets a third of a move's search


def luck(analyst: Analyst, undealt: Position, dealt: Position) -> tuple[float, ...]:
    """The win chance that each seat gained over an average deal."""
    others = [undealt.deal(seed=seed) for seed in range(OTHER_DEALS)]
    # When few tiles are left, deals repeat, and a repeat must not differ by the clock's noise.
    wins = {each: analyst.search(each, share=SHARE).moves[0].wins for each in dict.fromkeys([dealt, *others])}
    return tuple(round(real - fmean(wins[each][i] for each in others), 4) + 0.0 for i, real in enumerate(wins[dealt]))


def before_first_deal(start: Position) -> Position | None:
    """The game's start with its factories back in the bag, if it is a fresh first round."""
    untouched = not start.center and not any(any(board.lines) or board.floor for board in start.boards)
    if start.round != 1 or start.phase != "draft" or not untouched or not all(start.factories):
        return None
    undealt = before_deal(start)
    return undealt if undealt.phase == "deal" and undealt.to_move == start.to_move else None
