"""One search: deeper and deeper for the best n moves, then across the deal if there is time to spare."""

import time
from collections.abc import Iterable
from math import inf

from azul_core import Move
from azul_search.alphabeta.compiled import INSIDE_THE_ROUND, Ranked, Searcher, win_and_margin
from azul_search.alphabeta.lookahead import Lookahead
from azul_search.limits import MAX_DEPTH
from azul_search.results import Candidate, Hint
from azul_search.task import Task

NODES_A_MILLISECOND = 2000  # roughly; it only steers how spare time is used
PROOF_NODES = 60_000  # enough to prove most last rounds
PROOF_NODES_A_LIST = 2_000_000  # for each listed move
PROOF_WARM_UP = 6  # depths that order the moves before a proof
LOOKAHEAD_NODES = 40_000  # fewer would sample too few deals to tell two moves apart


class Deepening:
    """Every thread runs the same depths on one table. The first thread's findings are the answer."""

    def __init__(self, task: Task, searchers: list[Searcher]) -> None:
        leader = searchers[0]
        self._task = task
        self._searchers = searchers
        self._top = min(task.top, leader.count)
        self._best = [leader.ranked(rank) for rank in range(self._top)]
        self._depth = 1
        self._doubts = leader.doubts
        self._lookahead: Lookahead | None = None

    def hint(self) -> Hint:
        seat = self._task.position.to_move
        best = self._lookahead.corrected()[: self._top] if self._lookahead else self._best
        moves = tuple([_candidate(ranked, seat) for ranked in best])
        exact, round_solved = not self._doubts, not self._doubts & INSIDE_THE_ROUND
        elapsed = self._task.clock.elapsed_ms()
        return Hint(moves[0].move, moves, seat, exact, round_solved, "alphabeta", self._depth, self._nodes(), elapsed)

    def run(self, thread: int) -> None:
        task, searcher = self._task, self._searchers[thread]
        if searcher.doubts & INSIDE_THE_ROUND and not self._deepen(searcher, thread == 0):
            return
        if task.depth is not None or not searcher.doubts or self._spare_nodes() < LOOKAHEAD_NODES:
            return
        # The other threads search the close moves too, which fills the table, but all sample the first one's lines.
        lookahead = Lookahead.of_close_moves(task, searcher, self._ranked(searcher))
        if thread == 0:
            self._lookahead = lookahead
        while thread and not self._lookahead and not task.clock.is_up(False):
            time.sleep(0.0002)
        if self._lookahead:
            self._lookahead.sample(searcher)

    def _deepen(self, searcher: Searcher, leads: bool) -> bool:
        """True once the round is searched out."""
        for depth in self._depths(searcher):
            doubts = 0
            for rank in range(self._top):
                if not searcher.search(depth, rank):
                    # A move that has beaten the best one at the new depth counts. Several would not be comparable.
                    if leads and self._top == 1:
                        self._best = [searcher.ranked(0)]
                    return False
                doubts |= searcher.doubts
            if leads:
                self._best = self._ranked(searcher)
                self._depth, self._doubts = depth, doubts
            if not doubts & INSIDE_THE_ROUND:
                return True
        return False

    def _depths(self, searcher: Searcher) -> Iterable[int]:
        task = self._task
        depths = range(2, (MAX_DEPTH if task.depth is None else task.depth) + 1)
        last_round = task.position.last_round
        if task.position.variant == "standard" and last_round is not False:
            searcher.prepare_last_round()
            # An unfinished proof still improves the best move, but it would be lost on a list of several.
            needed = PROOF_NODES if self._top == 1 else PROOF_NODES_A_LIST * self._top
            if last_round and task.depth is None and self._spare_nodes() >= needed:
                return [*range(2, PROOF_WARM_UP + 1), searcher.full_depth()]
        return depths

    def _ranked(self, searcher: Searcher) -> list[Ranked]:
        return sorted(map(searcher.ranked, range(self._top)), reverse=True)

    def _nodes(self) -> int:
        return sum([searcher.nodes for searcher in self._searchers])

    def _spare_nodes(self) -> float:
        task = self._task
        by_time = task.clock.remaining_ms() * NODES_A_MILLISECOND * task.threads
        return min(by_time, inf if task.nodes is None else task.nodes - self._nodes())


def _candidate(ranked: Ranked, seat: int) -> Candidate:
    value, codes = ranked
    win, margin = win_and_margin(value)
    line = tuple(map(Move._from_code, codes))
    return Candidate(line[0], win, margin, (win, 1 - win) if seat == 1 else (1 - win, win), line)
