"""What deepening, proving and sampling share: the searchers, the best lines so far, and what is left to spend."""

from math import inf

from azul_core import Position
from azul_search.alphabeta.compiled import HORIZON, Line, Searcher, by_value, line_at, win_and_margin
from azul_search.alphabeta.thread_pool import Job, ThreadPool
from azul_search.alphabeta.tuning import Tuning
from azul_search.request import SearchRequest


class Root:
    """The first searcher's findings are the answer. Any others help it through the transposition table."""

    def __init__(self, request: SearchRequest, searchers: list[Searcher], tuning: Tuning, evaluation: str) -> None:
        self.request, self.searchers, self.tuning = request, searchers, tuning
        self.evaluation = evaluation  # its name, for the errors
        self.leader = searchers[0]
        self.moves = moves = self.leader.moves
        self.top = min(request.top, moves.count)
        self.best = [line_at(moves, rank) for rank in range(self.top)]
        self.first_win = win_and_margin(self.best[0].value)[0]  # by the look one move ahead
        self.depth = 1
        self.rests_on = moves.rests_on
        self.pool: ThreadPool | None = None
        self.helpers_deepen = False  # they keep pace through the table, and need no word at each depth

    @property
    def exact(self) -> bool:
        return not self.rests_on

    @property
    def round_solved(self) -> bool:
        return not self.rests_on & HORIZON

    @property
    def ample_depth(self) -> int:
        return self.moves.longest_line + self.tuning.ample_depth

    def lines(self, searcher: Searcher, count: int) -> list[Line]:
        return by_value([line_at(searcher.moves, rank) for rank in range(count)])

    def assign(self, job: Job) -> None:
        """Takes the helpers off whatever they were doing, deepening included."""
        self.helpers_deepen = False
        if self.pool:
            self.pool.assign(job)

    def nodes(self) -> int:
        return sum([searcher.nodes for searcher in self.searchers])

    def spare_nodes(self) -> float:
        request, nodes = self.request, self.nodes()
        speed = self.tuning.nodes_a_millisecond * request.threads
        if nodes > self.tuning.timed_nodes:
            speed = nodes / max(request.clock.elapsed_ms(), 1)
        return min(request.clock.remaining_ms() * speed, inf if request.nodes is None else request.nodes - nodes)

    def is_out_of_effort(self) -> bool:
        return not self.leader.nodes_left or self.request.clock.is_up()

    def best_line_empties_the_table(self) -> bool:
        return end_of(self.request.position, self.best[0]).phase != "draft"


def end_of(position: Position, line: Line) -> Position:
    for move in line.moves:
        position = position.play(move)
    return position
