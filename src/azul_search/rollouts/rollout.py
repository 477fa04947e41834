"""A rollout: each move is followed to the round's end by searches, and from there whole games are played."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from azul_core import ROUND_LIMIT, Move, Position
from azul_search.clock import Clock
from azul_search.limits import MAX_NODES
from azul_search.request import Search, SearchRequest, raising_errors, run_threads
from azul_search.results import CLEAR_ERRORS, Candidate, Hint, Interrupted
from azul_search.rollouts.estimator import Estimator
from azul_search.rollouts.game_loops import GameLoop, GameLoops, Method
from azul_search.uncertainty import unproved

DEALS = 16  # that a deal's luck is measured on
FIRST_CHECK = 48  # games before any move is dropped
CHECK_GROWTH = 1.25
# The spread of one game, which stands in for that of the games until there are enough of them.
USUAL_WIN_SPREAD, USUAL_MARGIN_SPREAD = 0.16, 3.5
# Of the searches, with 2 players and with more, where a node is a playout.
CHOOSING_NODES = (600_000, 12_000)
LINE_NODES = (500_000, 10_000)  # for the reply. The nth move after it gets 1 / (n + 1) of this.
# Of a time limit, so that about half is left for the games. The replies share theirs, and a line has some 3 times that.
CHOOSING_SHARE, REPLIES_SHARE = 0.15, 0.12

LineSearch = Callable[[Position, list[Move] | None, int, int, float], Hint]  # position, only, top, nodes, time share


def roll_out(request: SearchRequest, games: int, depth: int, search: Search, loops: GameLoops) -> Hint:
    request = replace(request, top=len(request.only)) if request.only else request
    rollout, clock, time_ms = Rollout(request, games, depth), request.clock, request.clock.remaining_ms()

    def search_line(reached: Position, moves: list[Move] | None, top: int, nodes: int, share: float) -> Hint:
        own: Clock = clock.silent()
        own.shorten(share * time_ms)
        try:
            return search(SearchRequest(reached, own, moves, top, nodes, seed=request.seed))
        except Interrupted as interruption:
            if clock.best_so_far is None:
                rollout.begin_with(interruption.hint)
            raise

    with raising_errors(clock):
        rollout.find_lines(search_line)
        rollout.play(loops.ready(request.position, clock, request.threads))
    return rollout.hint()


class Rollout:
    """Moves are dropped only at fixed numbers of games, so the result is the same on any number of threads."""

    def __init__(self, request: SearchRequest, games: int, depth: int) -> None:
        self._request, self._most_games = request, games
        self._method = Method(depth, ROUND_LIMIT, DEALS)
        self._moves: list[Candidate] = []
        self._end_of: dict[Move, int] = {}  # for the moves after which there is a deal
        self._estimator = Estimator([], self._method, request.seed)
        self._dropped_at: dict[int, int] = {}  # by end
        self._check = FIRST_CHECK
        self._players: Sequence[GameLoop] = ()
        self._exact = False

    def find_lines(self, search: LineSearch) -> None:
        """The rest of this round holds no luck, so it is played once, and with care."""
        request, clock = self._request, self._request.clock
        kind = request.position.player_count > 2
        share = 1 if request.position.last_round else CHOOSING_SHARE
        self.begin_with(search(request.position, request.only, request.top, CHOOSING_NODES[kind], share))
        ends: dict[Position, int] = {}
        end_of = {}
        for rank, candidate in enumerate(self._moves):
            position, line = request.position.play(candidate.move), [candidate.move]
            while position.legal_moves() and not request.position.last_round:
                if clock.is_up():
                    return
                share = REPLIES_SHARE / len(self._moves) / len(line)
                line.append(search(position, None, 1, LINE_NODES[kind] // len(line), share).best)
                position = position.play(line[-1])
            if position.phase == "deal":
                end_of[candidate.move] = ends.setdefault(position, len(ends))
                self._moves[rank] = replace(candidate, pv=tuple(line))
        self._estimator, self._end_of = Estimator(list(ends), self._method, request.seed), end_of

    def begin_with(self, found: Hint) -> None:
        """A move keeps the search's values until it has a game."""
        self._moves, self._exact = [replace(each, visits=None, games=0) for each in found.moves], found.exact
        self._request.clock.best_so_far = self.hint

    def play(self, players: Sequence[GameLoop]) -> None:
        self._players = players
        run_threads(self._request.threads, self._request.clock, partial(self._play, players))

    def hint(self) -> Hint:
        moves = [self._result(each) for each in self._moves]
        if any(each.games for each in moves):
            moves.sort(key=lambda each: (-round(each.win, 3), -each.margin))
        request, nodes = self._request, sum([player.nodes for player in self._players])
        depth, elapsed = self._method.depth if request.position.player_count == 2 else 1, request.clock.elapsed_ms()
        seat, exact = request.position.to_move, self._exact
        return Hint(moves[0].move, tuple(moves), seat, exact, exact, "rollout", depth, nodes, elapsed)

    def _play(self, players: Sequence[GameLoop], thread: int) -> None:
        clock = self._request.clock
        self._estimator.run(players[thread], clock, self._wanted, self._most_games, MAX_NODES, leader=not thread)

    def _wanted(self) -> list[int]:
        estimator, column = self._estimator, self._request.position.to_move - 1
        ends = [end for end in range(len(estimator.ends)) if end not in self._dropped_at]
        while len(ends) > 1 and min(map(estimator.games, ends)) >= self._check:
            games, self._check = self._check, round(self._check * CHECK_GROWTH)
            leader = max(ends, key=lambda end: estimator.mean(end, column, games))
            for end in ends:
                lead, error = estimator.lead(leader, end, column, games, USUAL_WIN_SPREAD)
                if lead > CLEAR_ERRORS * error:
                    self._dropped_at[end] = games
            ends = [end for end in ends if end not in self._dropped_at]
            if len(ends) == 1:
                self._dropped_at[ends.pop()] = games
        return ends

    def _result(self, candidate: Candidate) -> Candidate:
        estimator, position = self._estimator, self._request.position
        end = self._end_of.get(candidate.move)
        if end is None or not (games := self._dropped_at.get(end, estimator.games(end))):
            return candidate
        seat, players = position.to_move - 1, position.player_count
        chances = [unproved(estimator.mean(end, column, games)) for column in range(players)]
        wins = tuple([chance / sum(chances) for chance in chances])
        return replace(
            candidate,
            win=wins[seat],
            wins=wins,
            margin=estimator.mean(end, players + seat, games),
            win_error=estimator.error(end, seat, games, USUAL_WIN_SPREAD),
            margin_error=estimator.error(end, players + seat, games, USUAL_MARGIN_SPREAD),
            games=games,
        )
