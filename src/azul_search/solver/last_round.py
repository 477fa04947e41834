"""Solves the moves of a sure last round, on any number of threads."""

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
NODES_A_LINE = 2.5  # of tree_size()
FEWEST_NODES = 1000  # between two looks at the time that is left
REPORTED_NODES = 100_000  # they are counted for progress reports at least this often, or as they grow by a quarter
TABLE_BYTES_A_NODE = 16  # that a solve is expected to take, which leaves room for one that takes several times as many
LEAST_TABLE_BYTES = 1 << 14
MOST_NODES_A_LINE = 20_000  # far more than the subtrees take that a tree hands over

SURE_RESULT = _solver.SURE_RESULT

# Is told of each move as it is solved: the mover's win chance and margin, and what is sure of them.
Settle = Callable[[Move, float, float, int], object]


class Solution(NamedTuple):
    """Of one move."""

    wins: tuple[float, ...]  # by seat
    margin: float
    sure: int  # see choices.pxd
    line: tuple[Move, ...]  # the likeliest
    kingmaker: int | None = None


def expected_nodes(position: Position) -> float:
    """Most solves are within three times this, either way."""
    return NODES_A_LINE * _solver.tree_size(position)


def table_bytes(nodes: float) -> float:
    return max(TABLE_BYTES_A_NODE * nodes, LEAST_TABLE_BYTES)


class Solvers:
    """One for each thread of a search, and one that finds the lines of its answer. They serve search after search."""

    def __init__(self) -> None:
        self._round = _solver.Round()
        self._for_lines = _solver.Solver()
        self._for_threads: list[_solver.Solver] = []

    def begin(self, request: SearchRequest, memory: memoryview, slip: float) -> None:
        self._round.begin(request.position, memory, request.clock, slip)
        self._for_threads += [_solver.Solver() for _ in range(len(self._for_threads), request.threads)]
        for thread in range(request.threads):
            self._for_threads[thread].begin(self._round, thread)
        self._for_lines.begin(self._round, request.threads)

    def __getitem__(self, thread: int) -> "_solver.Solver":
        return self._for_threads[thread]

    def played_out(self, found: Solution) -> Solution:
        """A move whose line ends in a subtree that was solved, with the rest of its line."""
        rest, kingmaker = self._for_lines.rest_of_line(found.line, MOST_NODES_A_LINE)
        return found._replace(line=(*found.line, *rest), kingmaker=kingmaker)


class LastRound:
    """One solve of a sure last round, which can be continued. `moves` are in the order in which to try them."""

    def __init__(self, request: SearchRequest, moves: list[Move], solvers: Solvers, settle: Settle) -> None:
        self.solutions: dict[Move, Solution] = {}
        self.nodes: Counter[Move] = Counter()
        self._request, self._moves, self._settle = request, moves, settle
        self._solvers = [solvers[thread] for thread in range(request.threads)]
        self._lock = threading.Lock()  # guards the dictionaries and the counters
        self._threads_on: Counter[Move] = Counter()
        self._unbooked = 0.0

    def solve(self, nodes: float, reserve_ms: float, first_only: bool = False) -> None:
        """Goes on until so many nodes have been spent in all, or only so much time is left."""
        self._unbooked = nodes - self.nodes.total()
        work = partial(self._work, self._moves[:1] if first_only else self._moves, reserve_ms)
        run_threads(self._request.threads, self._request.clock, work)

    def _work(self, moves: list[Move], reserve_ms: float, thread: int) -> None:
        """Each thread takes the first move that the fewest others are on."""
        solver, clock = self._solvers[thread], self._request.clock
        solved = self.solutions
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
            if booked <= 0:
                time.sleep(0)  # the others have booked all that is left
                continue
            before = solver.nodes
            found = solver.solve(move, booked)
            with self._lock:
                self.nodes[move] += solver.nodes - before
                self._unbooked += booked - (solver.nodes - before)
                self._threads_on[move] -= 1
                if found and move not in solved:
                    solved[move] = each = Solution(*found)
                    self._settle(move, each.wins[self._request.position.to_move - 1], each.margin, each.sure)
