"""A rollout: games are played on from each move, the rest of this round included, and counted."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import sub
from random import Random

from msgspec.structs import replace

from azul_core import ROUND_LIMIT, Move, Position
from azul_search.limits import MAX_NODES
from azul_search.request import Search, SearchRequest, raising_errors, run_threads
from azul_search.results import CLEAR_ERRORS, Candidate, Hint, Interrupted, best_first
from azul_search.rollouts.estimator import Estimator
from azul_search.rollouts.game_loops import GameLoop, GameLoops, Method, Outlook
from azul_search.rollouts.near_best import Effort, NearBest
from azul_search.rollouts.points import PlayedGame, round_end, summed_up
from azul_search.uncertainty import with_errors
from azul_search.worth import unproved, worth

DEALS = 4  # that a deal's luck is measured on
LAST_ROUND_DEPTH = 4  # more than in the other rounds, since single moves decide the game there
FIRST_CHECK = 48  # games before any move is dropped
CHECK_GROWTH = 1.25
# The spread of one game, which stands in for that of the games until there are enough of them.
USUAL_WIN_SPREAD, USUAL_MARGIN_SPREAD = 0.25, 5.0

# With 2 players, and with more, where a node is a playout.
CHOOSING_NODES = (3_000_000, 130_000)  # about what a hint searches in its usual second
THIS_ROUND = (Effort(60_000, 3_000, 100_000), Effort(1_200, 60, 0))
CHOOSING_SHARE = 0.2  # of a time limit; and of those nodes, for moves that are given


class _CutShort(Exception):
    """The time ran out, or a stop came, during a search."""


def roll_out(request: SearchRequest, games: int, depth: int, search: Search, loops: GameLoops) -> Hint:
    """Several threads may call `search` at once."""
    with raising_errors(request.clock):
        rollout = Rollout(request, search, games, depth)
        rollout.choose_moves()
        rollout.play(loops.ready(request.position, request.clock, request.threads))
    return rollout.hint()


class Rollout:
    """Moves are dropped only at fixed numbers of games, so the result is the same on any number of threads."""

    def __init__(self, request: SearchRequest, search: Search, games: int, depth: int) -> None:
        self._request, self._search, self._most_games = request, search, games
        self._method = Method(depth, ROUND_LIMIT, DEALS, LAST_ROUND_DEPTH)
        self._near_best = NearBest(self._search_this_round, THIS_ROUND[request.position.player_count > 2])
        self._moves: Sequence[Candidate] = ()
        self._exact = False
        self._estimator = Estimator([], self._method, request.seed)
        self._dropped_at: dict[int, int] = {}  # games, by the move's index
        self._check = FIRST_CHECK
        # Both by the numbers of a move and of a game.
        self._floors_now: dict[tuple[int, int], tuple[int, ...]] = {}
        self._played: dict[tuple[int, int], PlayedGame] = {}
        self._loops: Sequence[GameLoop] = ()

    def choose_moves(self) -> None:
        """By a hint. A move keeps its values from that until it has a game, and a proved one gets no games."""
        request, clock = self._request, self._request.clock.silent()
        nodes = CHOOSING_NODES[request.position.player_count > 2]
        if request.only and len(request.only) <= request.top:
            nodes = round(CHOOSING_SHARE * nodes)
        clock.shorten(CHOOSING_SHARE * clock.remaining_ms())
        try:
            self._begin_with(self._search(replace(request, clock=clock, nodes=nodes, threads=1)))
        except Interrupted as interruption:
            self._begin_with(interruption.hint)
            raise

    def play(self, loops: Sequence[GameLoop]) -> None:
        self._loops = loops
        for index in self._dropped_at:
            self._follow_proof(index, loops[0])
        run_threads(len(loops), self._request.clock, self._play)

    def hint(self) -> Hint:
        moves = [self._result(index, each) for index, each in enumerate(self._moves)]
        if any(each.games for each in moves):
            moves = best_first(moves)
        position, elapsed = self._request.position, self._request.clock.elapsed_ms()
        exact, depth, nodes = self._exact, self._method.depth, sum([loop.nodes for loop in self._loops])
        found = Hint(moves[0].move, tuple(moves), position.to_move, exact, exact, "rollout", depth, nodes, elapsed)
        return with_errors(position, found, "network")

    def _begin_with(self, found: Hint) -> None:
        self._moves, self._exact = [replace(each, visits=None, games=0) for each in found.moves], found.exact
        starts = [self._request.position.play(each.move) for each in found.moves]
        self._estimator = Estimator(starts, self._method, self._request.seed, self._finish_round, self._keep)
        self._dropped_at = {index: 0 for index, each in enumerate(found.moves) if not each.win_error}
        self._request.clock.best_so_far = self.hint

    def _play(self, thread: int) -> None:
        self._estimator.run(self._loops[thread], self._request.clock, self._wanted, self._most_games, leader=not thread)

    def _follow_proof(self, index: int, loop: GameLoop) -> None:
        """A proved move's points are those of one game along its line."""
        end = self._finish_round(index, 0, self._moves[index].pv[1:])
        if played := end and loop.play(end, self._request.seed, 0, self._method._asdict(), MAX_NODES):
            self._keep(index, 0, played[0], played[1], played[3])

    def _finish_round(self, index: int, game: int, known: Sequence[Move] = ()) -> Position | None:
        position, line = self._request.position, [self._moves[index].move, *known]
        with suppress(_CutShort):
            line += self._near_best.line(reduce(Position.play, line, position), Random(f"{self._request.seed}/{game}"))
            end = round_end(position, line)
            self._floors_now[index, game] = tuple([score.floor for score in end.scores])
            return end.after
        return None

    def _keep(self, index: int, game: int, fair: Outlook, plain: Outlook, ledgers: bytes) -> None:
        luck = tuple(map(sub, plain, fair))[len(fair) // 2 :]
        self._played[index, game] = PlayedGame(self._floors_now.pop((index, game)), luck, ledgers)

    def _search_this_round(self, position: Position, top: int, nodes: int) -> Hint:
        clock = self._request.clock
        try:
            found = self._search(SearchRequest(position, clock.silent(), top=top, nodes=nodes, seed=self._request.seed))
        except Interrupted:
            raise KeyboardInterrupt from None  # its hint is of another position
        if clock.is_up(False):
            raise _CutShort
        return found

    def _wanted(self) -> list[int]:
        """Moves that are clearly behind the leader on the same deals get no more games."""
        estimator, own = self._estimator, partial(_worth_to, self._request.position.to_move - 1)
        open_moves = [index for index in range(len(self._moves)) if index not in self._dropped_at]
        while len(open_moves) > 1 and min(map(estimator.games, open_moves)) >= self._check:
            games, self._check = self._check, round(self._check * CHECK_GROWTH)
            leader = max(open_moves, key=lambda index: own(estimator.means(index, games)))
            for index in open_moves:
                lead, error = estimator.lead(leader, index, own, games, USUAL_WIN_SPREAD)
                if lead > CLEAR_ERRORS * error:
                    self._dropped_at[index] = games
            open_moves = [index for index in open_moves if index not in self._dropped_at]
            if len(open_moves) == 1:
                self._dropped_at[open_moves.pop()] = games
        return open_moves

    def _result(self, index: int, move: Candidate) -> Candidate:
        estimator, position = self._estimator, self._request.position
        games = self._dropped_at.get(index, estimator.games(index))
        if games or (index, 0) in self._played:
            points, reached = summed_up(position, [self._played[index, game] for game in range(games or 1)])
            move = replace(move, points=points, reached=reached)
        if not games:
            return move
        seat, players, means = position.to_move - 1, position.player_count, estimator.means(index, games)
        chances = [max(mean, 0) for mean in means[:players]]  # less its luck, a mean may lie below 0
        wins = unproved(tuple([chance / sum(chances) for chance in chances]))
        return replace(
            move,
            win=wins[seat],
            wins=wins,
            margin=means[players + seat],
            win_error=estimator.error(index, seat, games, USUAL_WIN_SPREAD),
            margin_error=estimator.error(index, players + seat, games, USUAL_MARGIN_SPREAD),
            games=games,
        )


def _worth_to(seat: int, outlook: Outlook) -> float:
    return worth(outlook[seat], outlook[len(outlook) // 2 + seat])
