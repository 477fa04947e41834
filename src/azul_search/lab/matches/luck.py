"""How a match measures the luck of its deals. Every deal is judged alike, and by neither side."""

from azul_core import Position
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.lab.matches.sides import Side
from azul_search.rollouts.game_loops import GameLoops
from azul_search.rollouts.luck import AverageDeal, deal_luck

UNPLAYED, PLAYED = AverageDeal(depth=0, deals=16), AverageDeal(depth=4, deals=7)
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
        self._average = PLAYED if plays else UNPLAYED
        self._loops = GameLoops(Evaluators())

    def luck(self, undealt: Position, dealt: Position, seat: int, seed: int) -> float:
        """`seed` decides the other deals."""
        clock = Clock()
        return deal_luck(self._loops.ready(dealt, clock), clock, undealt, dealt, self._average, seed).gained[seat - 1]
