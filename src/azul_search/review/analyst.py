"""The searches of a review, all made with the same settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from azul_core import Move, Position
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import Limits
from azul_search.results import Hint


class Stopped(Exception):
    """A search was cut short, so its values cannot stand beside those of whole ones."""


@dataclass(frozen=True)
class Analyst:
    engine: Engine
    limits: Limits
    stop: Stop
    threads: int
    seed: int

    def search(self, position: Position, only: Sequence[Move] | None = None, *, share: int = 1) -> Hint:
        """Values each move of `only`, or else the best move, with one `share`-th of the time and the nodes."""
        time_ms, nodes = self.limits.time_ms, self.limits.nodes
        limits = Limits(
            time_ms=time_ms and max(1, time_ms // share),
            nodes=nodes and max(1, nodes // share),
            depth=self.limits.depth,
        )
        top = len(only) if only else 1
        hint = self.engine.hint(
            position, limits, top=top, only=only, threads=self.threads, seed=self.seed, stop=self.stop
        )
        if self.stop.is_set():
            raise Stopped
        return hint
