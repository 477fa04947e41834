"""Measures the luck of a deal: the win chance after it, less that after an average deal from the same bag.

Luck gets the same effort in every review but a very quick one, so that it compares between games and reviews.
"""

from math import hypot

from azul_core import Position
from azul_core.undealt import before_deal
from azul_search.clock import Clock
from azul_search.limits import MAX_DEPTH, Limits
from azul_search.review.analyst import Analyst, Stopped
from azul_search.rollouts.luck import AverageDeal, Luck, deal_luck

DEALS, FEWEST_DEALS = 320, 4  # for the average deal
DEPTHS = (4, 2)  # of their rounds, with 2 players and with more
NODES = 700_000  # for the real deal, with 2 players
PLAYOUTS = 16_000  # and with more
FULL_EFFORT = {"time_ms": 10, "nodes": 2_000, "depth": 8}  # lower limits than these get less
_SAME_DEALS = 64


def luck(analyst: Analyst, undealt: Position, dealt: Position) -> Luck:
    """In win chance, by seat."""
    if _is_the_only_deal(undealt, dealt):
        return Luck((0.0,) * dealt.player_count, (0.0,) * dealt.player_count)
    effort = _effort(analyst.limits)
    real = analyst.search_with(_limits_for(analyst, dealt, effort), dealt, within_the_round=True).moves[0]
    clock = Clock(stop=analyst.stop)
    average = AverageDeal(DEPTHS[dealt.player_count > 2], max(round(effort * DEALS), FEWEST_DEALS))
    with analyst.engine.workspace() as workspace:
        loops = workspace.game_loops.ready(undealt, clock, analyst.threads)
        gained, errors = deal_luck(loops, clock, undealt, real.wins, average, analyst.seed)
    if analyst.stop.is_set():
        raise Stopped
    own_error = (real.own_errors or (real.win_error,))[0]  # every deal shares the rest
    errors = tuple(round(hypot(own_error, error), 4) for error in errors)
    return Luck(tuple(round(each, 4) + 0.0 for each in gained), errors)


def _effort(limits: Limits) -> float:
    shares = [limit / full for name, full in FULL_EFFORT.items() if (limit := getattr(limits, name)) is not None]
    return max(min(1.0, *shares) ** 2, 0.001)


def _limits_for(analyst: Analyst, dealt: Position, effort: float) -> Limits:
    """A depth limit keeps alpha-beta within the round, where the average deal's games end too."""
    if analyst.uses_mcts(dealt):
        return Limits(nodes=round(effort * PLAYOUTS))
    return Limits(nodes=round(effort * NODES), depth=None if dealt.last_round else MAX_DEPTH)


def _is_the_only_deal(undealt: Position, dealt: Position) -> bool:
    """As when the bag has one colour left, or just one factory's tiles."""
    return all(undealt.deal(seed=seed) == dealt for seed in range(_SAME_DEALS))


def before_first_deal(start: Position) -> Position | None:
    """The game's start with its factories back in the bag, if it is a fresh first round."""
    untouched = not start.center and not any(any(board.lines) or board.floor for board in start.boards)
    if start.round != 1 or start.phase != "draft" or not untouched or not all(start.factories):
        return None
    undealt = before_deal(start)
    return undealt if undealt.phase == "deal" and undealt.to_move == start.to_move else None
