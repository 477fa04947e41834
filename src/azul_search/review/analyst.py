"""The searches of a review, all made with the same settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

from azul_core import AzulError, Move, Position
from azul_search.clock import Stop
from azul_search.comparison import effort_within, why_better
from azul_search.engine import Engine
from azul_search.limits import MAX_NODES, MAX_SEED, MAX_THREADS, MAX_TIME_MS, Limits, check_limits, check_number
from azul_search.reasons.differences import Comparison
from azul_search.results import Hint

# A move takes up to 2 searches at first, and the second looks 2.5 for each move, so 60 moves are judged in 11.3 s at
# most. On most machines the nodes run out first, and a review then repeats exactly.
USUAL = Limits(time_ms=42, nodes=70_000)
NODES_A_PLAYOUT = 16  # in the usual limits, for MCTS
DEEP_TIME_MS = 350
QUICK_MS, QUICK_PLAYOUTS = 150, 20_000  # the few deals that MCTS samples within these add noise, and no accuracy


class Stopped(Exception):
    """A search was cut short, so its values cannot stand beside those of whole ones."""


@dataclass(frozen=True)
class Analyst:
    engine: Engine
    limits: Limits
    stop: Stop
    threads: int
    seed: int
    nodes_a_playout: int = 1  # for MCTS, which counts playouts

    @cached_property
    def _within_the_round(self) -> Engine:
        return self.engine.with_constants({"mcts.deal_after": 10**6})

    def uses_mcts(self, position: Position) -> bool:
        with self.engine.workspace() as workspace:
            return workspace.settings.algorithm_for(position) == "mcts"

    def search(
        self, position: Position, only: Sequence[Move] | None = None, *, effort: float = 1, top: int = 1
    ) -> Hint:
        """Values each move of `only`, or else the `top` best, with `effort` times the time and the nodes."""
        time_ms, nodes = self.limits.time_ms, self.limits.nodes
        if self.uses_mcts(position) and nodes:
            nodes //= self.nodes_a_playout
        is_quick = (time_ms or inf) <= QUICK_MS or (nodes or inf) <= QUICK_PLAYOUTS
        limits = Limits(
            time_ms=time_ms and min(time_ms * effort, MAX_TIME_MS),
            nodes=nodes and min(max(1, int(nodes * effort)), MAX_NODES),
            depth=self.limits.depth,
        )
        return self.search_with(limits, position, only, top, within_the_round=is_quick)

    def why_better(self, position: Position, better: Move, worse: Move) -> Comparison:
        effort = effort_within(self.limits, NODES_A_PLAYOUT if self.uses_mcts(position) else 1)
        found = why_better(self.engine, position, better, worse, effort, self.seed, self.stop)
        if not found.games:
            raise Stopped
        return found

    def search_with(
        self,
        limits: Limits,
        position: Position,
        only: Sequence[Move] | None = None,
        top: int = 1,
        *,
        within_the_round: bool = False,
    ) -> Hint:
        """`within_the_round` is for MCTS."""
        top = len(only) if only else top
        hint = (self._within_the_round if within_the_round and self.uses_mcts(position) else self.engine).hint(
            position, limits, top=top, only=only, threads=self.threads, seed=self.seed, stop=self.stop
        )
        if self.stop.is_set():
            raise Stopped
        return hint


def analyst_for(limits: Limits | None, engine: Engine | None, stop: Stop | None, threads: int, seed: int) -> Analyst:
    limits = check_limits(limits)
    if limits.infinite:
        raise AzulError("bad_request", "/infinite", "A review cannot be infinite: it would never leave the first move.")
    if limits.clock_ms is not None:
        raise AzulError("bad_request", "/clock_ms", "A review has no game clock: give time_ms for each move.")
    engine, stop = Engine() if engine is None else engine, Stop() if stop is None else stop
    threads, seed = check_number("threads", threads, 1, MAX_THREADS), check_number("seed", seed, 0, MAX_SEED)
    if (limits.time_ms, limits.nodes, limits.depth) == (None, None, None):
        return Analyst(engine, USUAL, stop, threads, seed, NODES_A_PLAYOUT)
    return Analyst(engine, limits, stop, threads, seed)
