"""The luck of a match's deals: the win chances that a deal leaves, less those of other deals from the same bag.

Every deal is judged alike, by neither side, and the real one is drawn as the others are. So luck is 0 on average,
however the sides play and however wrong the judgement is.
"""

from collections.abc import Callable

from azul_core import Position
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.lab.matches.sides import Side
from azul_search.limits import MAX_NODES
from azul_search.request import SearchRequest
from azul_search.rollouts.players import Players

GLANCED_DEALS = 16
PLAYED_DEALS, PLAYED_DEPTH = 7, 4
# With a side whose every limit is this high, playing the rounds takes less time than the games that it saves.
SLOW = {"time_ms": 10, "nodes": 15_000, "depth": 10, "clock_ms": 300}


def is_slow(side: Side) -> bool:
    """By its settings and not by its real time, so that a match gives the same result on any machine."""
    limits = {name: getattr(side, name) for name in SLOW if getattr(side, name) is not None}
    if side.clock_ms is not None and (side.increment_ms or 0) >= SLOW["time_ms"]:
        limits["clock_ms"] = SLOW["clock_ms"]
    if side.level or side.greedy or side.random:
        return side.level in ("expert", "full")
    return all(limit >= SLOW[name] for name, limit in limits.items())


class Judge:
    """Judges a deal by the evaluation just after it, or, if it `plays`, at the end of its round."""

    def __init__(self, *, plays: bool) -> None:
        self._plays = plays
        self._evaluators = Evaluators()
        self._players = Players(self._evaluators)

    def luck(self, undealt: Position, dealt: Position, seat: int, seed_of: Callable[[int], int]) -> float:
        """`seed_of` gives the seeds of the other deals."""
        clock, confidence = Clock(None, None, False, None, 0), self._evaluators.confidence(dealt)
        (player,) = self._players.ready(SearchRequest(dealt, None, 1, None, None, 1, 0, clock, confidence))

        def chance(position: Position) -> float:
            end = player.finish_round(position, PLAYED_DEPTH, MAX_NODES) if self._plays else position
            assert end is not None  # no limit is set
            return player.outlook(end)[seat - 1]

        count = PLAYED_DEALS if self._plays else GLANCED_DEALS
        return chance(dealt) - sum(chance(undealt.deal(seed=seed_of(other))) for other in range(count)) / count
