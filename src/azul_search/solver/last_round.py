"""Solves the moves of a sure last round: first by the rule for ties, then to see whether any tie matters."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from azul_core import Move, Position
from azul_core.machine.vector_paths import load
from azul_search.request import SearchRequest, run_threads

if TYPE_CHECKING:
    from azul_search.solver import _solver
else:
    _solver = load("azul_search.solver._solver")

NODES_A_MILLISECOND = 4000  # roughly; it only steers how time is used
FEWEST_NODES = 1000  # between two looks at the time that is left
REPORTED_NODES = 100_000  # they are counted for progress reports at least this often, or as they grow by a quarter
TABLE_BYTES_A_NODE = 16  # that a solve is expected to take, which leaves room for one that takes several times as many
LEAST_TABLE_BYTES = 1 << 14

WON = _solver.WON  # and any result above it; one of 0 or less is a loss
win_and_margin = _solver.win_and_margin

# Is told of each move as it is solved: the most that the mover gets by it, and whether a tie may change that.
Settle = Callable[[Move, int, bool], object]


class Solution(NamedTuple):
    """Of one move. A result is a number that win_and_margin() reads, and higher is better."""

    low: int  # the mover's result lies between these
    high: int
    results: tuple[int, ...]  # by seat; none for a move that is only known to be too poor to list
    line: tuple[Move, ...]


def expected_nodes(position: Position) -> float:
    """Most solves are within three times this, either way."""
    return _solver.tree_size(position)


def table_bytes(nodes: float) -> float:
    return max(TABLE_BYTES_A_NODE * nodes, LEAST_TABLE_BYTES)


class LastRound:
    """One solve, which can be continued. `moves` are in the order in which to try them."""

    def __init__(self, request: SearchRequest, moves: list[Move], memory: memoryview, settle: Settle) -> None:
        self.by_rule: dict[Move, Solution] = {}
        self.by_any_ties: dict[Move, Solution] = self.by_rule if request.position.player_count == 2 else {}
        self.nodes: Counter[Move] = Counter()
        self._request, self._moves, self._settle = request, moves, settle
        shared = _solver.Round(request.position, memory, request.clock)
        self._solvers = [_solver.Solver(shared, thread) for thread in range(request.threads)]
        self._lock = threading.Lock()  # guards the dictionaries and the counters
        self._threads_on: Counter[Move] = Counter()
        self._unbooked = 0.0

    @property
    def is_solved(self) -> bool:
        return len(self.by_rule) == len(self._moves)

    def solve(self, nodes: float, reserve_ms: float, first_only: bool = False) -> None:
        """Goes on until so many nodes have been spent in all, or only so much time is left."""
        self._run(self._moves[:1] if first_only else self._moves, self._alpha, False, nodes, reserve_ms)

    def check_ties(self, listed: list[Move], nodes: float) -> None:
        """For a solved round. The other moves matter only if no tie changes the result of a listed one."""
        self._run(listed, lambda: _solver.LOWEST, True, nodes, 0)
        if self._are_untied(listed):
            self._run(self._moves, lambda: self.by_rule[listed[-1]].low + 1, True, nodes, 0)

    def is_exact(self, listed: list[Move]) -> bool:
        if len(self.by_any_ties) < len(self._moves) or not self._are_untied(listed):
            return False
        last = self.by_rule[listed[-1]].low
        return all(self.by_any_ties[move].high <= last for move in self._moves if move not in listed)

    def _are_untied(self, moves: list[Move]) -> bool:
        return all((span := self.by_any_ties.get(move)) and span.low == span.high for move in moves)

    def _alpha(self) -> int:
        """What a move must reach to be listed."""
        results = sorted((solution.low for solution in self.by_rule.values() if solution.results), reverse=True)
        return results[self._request.top - 1] if len(results) >= self._request.top else _solver.LOWEST

    def _run(
        self, moves: list[Move], alpha: Callable[[], int], any_ties: bool, nodes: float, reserve_ms: float
    ) -> None:
        self._unbooked = nodes - self.nodes.total()
        work = partial(self._work, moves, alpha, any_ties, reserve_ms)
        run_threads(self._request.threads, self._request.clock, work)

    def _work(
        self, moves: list[Move], alpha: Callable[[], int], any_ties: bool, reserve_ms: float, thread: int
    ) -> None:
        """Each thread takes the first move that the fewest others are on."""
        solver, clock = self._solvers[thread], self._request.clock
        solved = self.by_any_ties if any_ties else self.by_rule
        while not clock.is_up(thread == 0) and (spare_ms := clock.remaining_ms() - reserve_ms) > 0:
            with self._lock:
                move = min(
                    (each for each in moves if each not in solved), key=self._threads_on.__getitem__, default=None
                )
                if move is None or (self._unbooked < 1 and not self._threads_on.total()):
                    return
                in_time = max(spare_ms * NODES_A_MILLISECOND / 3, FEWEST_NODES) if reserve_ms else inf
                reported = max(REPORTED_NODES, solver.nodes / 4)
                booked = int(min(self._unbooked / len(self._solvers) + 1, self._unbooked, in_time, reported))
                if booked > 0:
                    self._unbooked -= booked
                    self._threads_on[move] += 1
                needed = alpha()
            if booked <= 0:
                time.sleep(0)  # the others have booked all that is left
                continue
            before = solver.nodes
            found = solver.solve(move, needed, any_ties, booked)
            with self._lock:
                self.nodes[move] += solver.nodes - before
                self._unbooked += booked - (solver.nodes - before)
                self._threads_on[move] -= 1
                if found and move not in solved:
                    solved[move] = Solution(*found)
                    if not any_ties:
                        self._settle(move, solved[move].high, self.by_any_ties is not self.by_rule)
