"""What the phases of one search share: the threads' searchers, the best moves so far, and what is left to spend."""

from math import inf

from azul_core import Move
from azul_search.alphabeta.compiled import INSIDE_THE_ROUND, Ranked, Searcher, win_and_margin
from azul_search.alphabeta.thread_pool import Job, ThreadPool
from azul_search.alphabeta.tuning import Tuning
from azul_search.evaluation import confident
from azul_search.request import SearchRequest
from azul_search.results import Candidate, Hint


class Root:
    """The first searcher's findings are the answer. Any others help it through the transposition table."""

    def __init__(self, request: SearchRequest, searchers: list[Searcher], tuning: Tuning) -> None:
        self.request, self.searchers, self.tuning = request, searchers, tuning
        self.leader = leader = searchers[0]
        self.top = min(request.top, leader.count)
        self.best = [leader.ranked(rank) for rank in range(self.top)]
        self.depth = 1
        self.ample_depth = leader.longest_line + tuning.ample_depth
        self.rests_on = leader.rests_on
        self.pool: ThreadPool | None = None
        self.helpers_deepen = False  # they keep pace through the table, and need no word at each depth

    def hint(self, best: list[Ranked]) -> Hint:
        seat = self.request.position.to_move
        moves = tuple([_candidate(ranked, seat, self.request.confidence) for ranked in best])
        exact, round_solved = not self.rests_on, not self.rests_on & INSIDE_THE_ROUND
        elapsed = self.request.clock.elapsed_ms()
        return Hint(moves[0].move, moves, seat, exact, round_solved, "alphabeta", self.depth, self.nodes(), elapsed)

    def search(self, depth: int, searcher: Searcher) -> int | None:
        """What the best moves rest on, or None if the search was cut short."""
        rests_on = 0
        for rank in range(self.top):
            if not searcher.search(depth, rank):
                return None
            rests_on |= searcher.rests_on
        return rests_on

    def ranked(self, searcher: Searcher) -> list[Ranked]:
        return sorted(map(searcher.ranked, range(self.top)), reverse=True)

    def assign(self, job: Job) -> None:
        self.helpers_deepen = False
        if self.pool:
            self.pool.assign(job)

    def nodes(self) -> int:
        return sum([searcher.nodes for searcher in self.searchers])

    def spare_nodes(self) -> float:
        request = self.request
        by_time = request.clock.remaining_ms() * self.tuning.nodes_a_millisecond * request.threads
        return min(by_time, inf if request.nodes is None else request.nodes - self.nodes())


def _candidate(ranked: Ranked, seat: int, confidence: float) -> Candidate:
    value, codes = ranked
    win, margin = win_and_margin(value)
    win = confident((win, 1 - win), confidence)[0]
    line = tuple(map(Move._from_code, codes))
    return Candidate(line[0], win, margin, (win, 1 - win) if seat == 1 else (1 - win, win), line)
