"""One search: deeper and deeper for the best n moves, and across the deal once it sees the round's end."""

from collections.abc import Iterator
from functools import partial
from math import inf

from azul_core import Move
from azul_search.alphabeta.compiled import INSIDE_THE_ROUND, Ranked, Searcher, win_and_margin
from azul_search.alphabeta.contest import Contest
from azul_search.alphabeta.lookahead import Lookahead
from azul_search.alphabeta.thread_pool import Job, ThreadPool
from azul_search.evaluation import confident
from azul_search.limits import MAX_DEPTH
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Candidate, Hint

NODES_A_MILLISECOND = 2500  # roughly; it only steers how spare time is used
PROOF_NODES = 60_000  # enough to prove most last rounds
PROOF_NODES_A_LIST = 2_000_000  # for each listed move
PROOF_WARM_UP = 6  # depths that order the moves before a proof
AMPLE_DEPTH = 2  # beyond the longest line: more depth then seldom changes the move
SOLVING_FACTOR = 25  # with this many times the nodes so far to spare, the round is searched out next
SOLVING_NODES = 1_000_000  # unless the nodes so far are more than this
LOOKAHEAD_FACTOR = 1  # with fewer times the nodes so far to spare, they go across the deal and not to one more depth
LOOKAHEAD_NODES = 8_000  # fewer would sample too few deals to tell two moves apart


class Deepening:
    """The first searcher's findings are the answer. Any others help it through the table."""

    def __init__(self, request: SearchRequest, searchers: list[Searcher]) -> None:
        self._leader = leader = searchers[0]
        self._request = request
        self._searchers = searchers
        self._top = min(request.top, leader.count)
        self._best = [leader.ranked(rank) for rank in range(self._top)]
        self._depth = 1
        self._ample_depth = leader.longest_line + AMPLE_DEPTH
        self._rests_on = leader.rests_on
        self._pool: ThreadPool | None = None
        self._helpers_deepen = False  # they keep pace through the table, and need no word at each depth
        self._lookahead: Lookahead | None = None
        self._contest: Contest | None = None

    def hint(self) -> Hint:
        seat = self._request.position.to_move
        best = self._contest.corrected()[: self._top] if self._contest else self._best
        moves = tuple([_candidate(ranked, seat, self._request.confidence) for ranked in best])
        exact, round_solved = not self._rests_on, not self._rests_on & INSIDE_THE_ROUND
        elapsed = self._request.clock.elapsed_ms()
        return Hint(moves[0].move, moves, seat, exact, round_solved, "alphabeta", self._depth, self._nodes(), elapsed)

    def run(self) -> None:
        if self._request.threads == 1:
            self._lead()
            return
        self._pool = pool = ThreadPool(self._searchers[1:], self._request.clock)

        def work(thread: int) -> None:
            if thread:
                pool.serve(self._searchers[thread])
            else:
                self._lead()
                pool.dismiss()

        run_threads(self._request, work)

    def _lead(self) -> None:
        if not self._rests_on & INSIDE_THE_ROUND:
            self._conclude(self._best, self._depth, self._rests_on)
            return
        for depth in self._depths():
            if not self._helpers_deepen or depth == self._leader.full_depth():
                self._assign(partial(self._deepen, depth))
                self._helpers_deepen = True
            rests_on = self._search(depth, self._leader)
            if rests_on is None:
                # A move that has beaten the best one at the new depth counts. Several would not be comparable.
                if self._top == 1:
                    self._best = [self._leader.ranked(0)]
                return
            # A jump to the full depth is reported as the least depth that has room for every line.
            reached = max(self._depth, self._ample_depth) if depth == self._leader.full_depth() else depth
            self._conclude(self._ranked(self._leader), reached, rests_on)
            if not rests_on & INSIDE_THE_ROUND or self._leader.stopped:
                return

    def _depths(self) -> Iterator[int]:
        request, full = self._request, self._leader.full_depth()
        last_round = request.position.last_round if request.position.variant == "standard" else False
        if last_round is not False:
            for searcher in self._searchers:
                searcher.prepare_last_round()
        # An unfinished proof still improves the best move, but it would be lost on a list of several.
        needed = PROOF_NODES if self._top == 1 else PROOF_NODES_A_LIST * self._top
        proving = last_round and request.depth is None and self._spare_nodes() >= needed
        for depth in range(2, (MAX_DEPTH if request.depth is None else request.depth) + 1):
            yield full if (proving and depth > PROOF_WARM_UP) or self._can_solve() else depth

    def _can_solve(self) -> bool:
        """Whether to search the round out next. A depth limit with room for every line asks for that."""
        if self._request.depth is not None:
            return self._depth + 1 >= self._ample_depth
        affordable = min(SOLVING_NODES, self._spare_nodes() / SOLVING_FACTOR)
        return self._depth >= self._ample_depth and self._nodes() < affordable

    def _search(self, depth: int, searcher: Searcher) -> int | None:
        """What the best moves rest on, or None if the search was cut short."""
        rests_on = 0
        for rank in range(self._top):
            if not searcher.search(depth, rank):
                return None
            rests_on |= searcher.rests_on
        return rests_on

    def _deepen(self, first: int, helper: Searcher) -> None:
        for depth in range(first, helper.full_depth() + 1):
            if not (self._search(depth, helper) or 0) & INSIDE_THE_ROUND:
                return

    def _conclude(self, best: list[Ranked], depth: int, rests_on: int) -> None:
        """Takes a finished depth for the answer, and looks across the deal if it is time to."""
        earlier = self._contest
        if not earlier:
            self._best, self._depth, self._rests_on = best, depth, rests_on
            if not self._is_time_to_look_ahead():
                return
        contest = self._close_moves(best, depth if rests_on & INSIDE_THE_ROUND else None) if rests_on else None
        if self._leader.stopped:
            return  # an earlier depth's corrected values are better than this one's bare ones
        self._best, self._depth, self._rests_on, self._contest = best, depth, rests_on, contest
        if contest:
            self._assign(contest.sample)
            contest.sample(self._leader)

    def _close_moves(self, best: list[Ranked], depth: int | None) -> Contest | None:
        self._lookahead = lookahead = self._lookahead or Lookahead(self._request, self._spare_nodes())
        depth = depth or self._leader.full_depth()

        def assist(helper: Searcher) -> None:
            if self._search(depth, helper) is not None:
                lookahead.close_moves(helper, depth, self._ranked(helper))

        self._assign(assist)
        return lookahead.close_moves(self._leader, depth, best)

    def _is_time_to_look_ahead(self) -> bool:
        if self._request.depth is not None or not self._rests_on or (spare := self._spare_nodes()) < LOOKAHEAD_NODES:
            return False
        if not self._rests_on & INSIDE_THE_ROUND or spare < LOOKAHEAD_FACTOR * self._nodes():
            return True
        return self._depth >= self._ample_depth and not self._can_solve()

    def _assign(self, job: Job) -> None:
        self._helpers_deepen = False
        if self._pool:
            self._pool.assign(job)

    def _ranked(self, searcher: Searcher) -> list[Ranked]:
        return sorted(map(searcher.ranked, range(self._top)), reverse=True)

    def _nodes(self) -> int:
        return sum([searcher.nodes for searcher in self._searchers])

    def _spare_nodes(self) -> float:
        request = self._request
        by_time = request.clock.remaining_ms() * NODES_A_MILLISECOND * request.threads
        return min(by_time, inf if request.nodes is None else request.nodes - self._nodes())


def _candidate(ranked: Ranked, seat: int, confidence: float) -> Candidate:
    value, codes = ranked
    win, margin = win_and_margin(value)
    win = confident((win, 1 - win), confidence)[0]
    line = tuple(map(Move._from_code, codes))
    return Candidate(line[0], win, margin, (win, 1 - win) if seat == 1 else (1 - win, win), line)
