"""Sampling deals: the close lines' ends are played on through the next round.

Once the search sees the round's end, the choice between close moves rests on the evaluation there. The deals correct
it, for the mover's close moves and the opponent's close replies alike. A move is worth its worst corrected line.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf, log, sqrt
from typing import NamedTuple

from azul_core import Position
from azul_search.alphabeta.close_lines import close_moves, close_replies
from azul_search.alphabeta.compiled import Line, Searcher, by_value, line_at, outcome, shifted
from azul_search.alphabeta.deepening import search_ranks
from azul_search.alphabeta.root import Root, end_of
from azul_search.rollouts.estimator import Estimator
from azul_search.rollouts.game_loops import GameLoop, Method
from azul_search.two_player.shrinkage import Posterior, posterior
from azul_search.two_player.tuning import Tuning


class _SampledLine(NamedTuple):
    line: Line
    end: int | None  # None if the line ends the game
    trust: float


class _Contest(NamedTuple):
    moves: int  # that may yet be listed
    ends: list[int]  # whose line may yet be the one that such a move is valued by


class Sampling:
    """One set of close lines, and the games that are played from their ends."""

    def __init__(self, root: Root, loops: Sequence[GameLoop], tuning: Tuning, spare: float) -> None:
        self._root, self._loops, self._tuning, self._spare = root, loops, tuning, spare
        self._last_node = root.nodes() + spare
        self._depth = root.leader.full_depth() if root.round_solved else root.depth
        last = end_of(root.request.position, root.best[0]).last_round is not False
        by_walls = tuning.first_end_error + tuning.end_error_a_round * root.request.position._longest_row
        self._error = max(by_walls, tuning.last_end_error if last else 0)
        self._ends: dict[Position, int] = {}
        self._groups: list[list[_SampledLine]] = []  # by move
        self._unsampled: list[Line] = []  # listed moves for which there was no room
        self._open: list[int] = []
        self._turns = 0  # games to hand out before the open ends are chosen again
        self.nodes = 0
        self._evaluations: list[float] = []  # by end
        self._estimator = Estimator([], Method(2, 1, tuning.deals), root.request.seed)  # until there are ends

    def prepare(self) -> bool:
        """Finds the close lines. False if a limit was met, or if more depth is worth more than they are."""
        root, tuning = self._root, self._tuning
        root.assign(self._assist)
        groups = self._find_lines(root.leader)
        if groups is None:
            return False
        self._groups = [[self._sampled(line) for line in group] for group in groups]
        self._evaluations = [self._loops[0].outlook(end)[self._column] for end in self._ends]
        depth = max(2, int(min(tuning.most_depth, 2 + log(max(self._spare, 1) / tuning.depth_2_nodes, 3))))
        self._estimator = Estimator(list(self._ends), Method(depth, 1, tuning.deals), root.request.seed)
        return bool(self._ends) and not root.leader.stopped

    def run(self, *, until_a_limit: bool) -> None:
        self._last_node = inf if until_a_limit else self._last_node
        self._root.assign(self._sample)
        self._sample(self._root.leader)
        self._last_node = 0

    @property
    def is_exhausted(self) -> bool:
        """Whether no further sampling of these lines could say more."""
        return self._estimator.method.depth == self._tuning.most_depth and not self._open_ends()

    @property
    def has_chosen(self) -> bool:
        """In a search that saves time: whether no other move can catch up with the best."""
        return self._root.request.saves_time and self._contest().moves == 1

    def best(self) -> list[Line]:
        found = self._posterior()
        lines = [min([self._corrected(each, found) for each in group], key=_value) for group in self._groups]
        rest = [line._replace(value=shifted(line.value, found.shared)) for line in self._unsampled]
        return by_value(lines + rest)

    def runner_up(self) -> Line | None:
        """Where no move came close, one at the edge of the window stands for all the others."""
        first, *others = self.best()
        if others or self._root.moves.count == 1:
            return others[0] if others else None
        value = shifted(self._groups[0][0].line.value, self._posterior().shared - self._window)
        return Line(value, line_at(self._root.moves, 1).moves, first.rests_on)

    @property
    def _window(self) -> float:
        return self._tuning.close_errors * self._error

    @property
    def _column(self) -> int:
        return 1 + self._root.request.position.to_move

    def _find_lines(self, searcher: Searcher) -> list[list[Line]] | None:
        root, tuning, spare = self._root, self._tuning, self._spare
        window, most = self._window, int(min(tuning.most_moves, 1 + spare / tuning.nodes_a_move))
        lines = close_moves(root, searcher, self._depth, window, most)
        if searcher.stopped or (len(lines) == 1 and spare < tuning.lone_nodes and not root.round_solved):
            return None
        if searcher is root.leader:
            self._unsampled = lines[most:]
        last_node = root.nodes() + tuning.reply_share * spare

        def has_room(count: int) -> bool:
            return count <= min(tuning.most_lines, spare / tuning.nodes_a_reply) and root.nodes() < last_node

        return close_replies(root, searcher, self._depth, window, lines[:most], has_room)

    def _assist(self, helper: Searcher) -> None:
        if search_ranks(helper, self._depth, self._root.top)[0] == self._root.top:
            self._find_lines(helper)

    def _sampled(self, line: Line) -> _SampledLine:
        tuning, loop, searcher = self._tuning, self._loops[0], self._root.leader
        began = loop.nodes
        end = loop.finish_round(end_of(self._root.request.position, line), tuning.finishing_depth, searcher.nodes_left)
        searcher.charge(loop.nodes - began)
        if end is None or end.phase == "over" or outcome(line.value):
            return _SampledLine(line, None, 0)
        trust = max(tuning.least_trust, 1 - tuning.doubt_a_move * (len(line.moves) - 1))
        return _SampledLine(line, self._ends.setdefault(end, len(self._ends)), trust)

    def _sample(self, searcher: Searcher) -> None:
        root = self._root
        loop = self._loops[root.searchers.index(searcher)]
        charged = loop.nodes

        def charge() -> None:
            nonlocal charged
            searcher.charge(loop.nodes - charged)
            self.nodes += loop.nodes - charged
            charged = loop.nodes

        wanted = partial(self._wanted, charge)
        self._estimator.run(
            loop,
            root.request.clock,
            wanted,
            self._tuning.most_games,
            searcher.nodes_left,
            leader=searcher is root.leader,
        )
        charge()

    def _wanted(self, charge: Callable[[], None]) -> list[int]:
        charge()
        if self._root.nodes() >= self._last_node:
            return []
        if self._turns <= 0:
            self._open = self._open_ends()
            self._turns = len(self._open)
        self._turns -= 1
        return self._open

    def _open_ends(self) -> list[int]:
        contest = self._contest()
        return [] if self._root.request.saves_time and contest.moves == 1 else contest.ends

    def _contest(self) -> _Contest:
        found, sure = self._posterior(), self._tuning.sure_errors
        groups = [[(each, self._corrected(each, found).value) for each in group] for group in self._groups]
        values = [min(value for _, value in group) for group in groups]
        listed = sorted(values)[-min(self._root.top, len(values))]
        ends: dict[int, None] = {}
        contenders = 0
        for group, least in zip(groups, values, strict=True):
            contends = least >= listed
            for each, value in group:
                if each.end is not None and self._estimator.games(each.end) < self._tuning.most_games:
                    reach = sure * each.trust * sqrt(2 * found.own_variances[each.end])
                    if shifted(least, reach) >= listed and shifted(value, -reach) <= least:
                        ends[each.end], contends = None, True
            contenders += contends
        return _Contest(contenders, list(ends))

    def _posterior(self) -> Posterior:
        return posterior(self._estimator, self._column, self._evaluations, self._error, self._tuning)

    def _corrected(self, each: _SampledLine, found: Posterior) -> Line:
        line, end, trust = each
        if end is None:
            return line
        return Line(shifted(line.value, found.shared + trust * found.own[end]), line.moves, line.rests_on)


def _value(line: Line) -> int:
    return line.value
