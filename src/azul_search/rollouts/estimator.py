"""Plays games on from the ends of a round, on the same deals for each, and keeps their means and standard errors."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from math import fsum, sqrt
from operator import add, itemgetter

from azul_core import Position
from azul_search.clock import Clock
from azul_search.limits import MAX_NODES
from azul_search.rollouts.game_loops import GameLoop, Method, Outlook

Measure = Callable[[Outlook], float]  # a weighted sum of its columns
# Both take the numbers of an end and of a game.
Finish = Callable[[int, int], Position | None]  # plays the rest of the round; None if a limit was met
Keep = Callable[[int, int, Outlook, Outlook, bytes], object]  # the result less its luck, the plain one, the ledgers

_NAP = 0.0005  # seconds


class Estimator:
    """Game n of an end depends on the seed alone, and counts once all before it are done. So threads change nothing."""

    def __init__(
        self,
        ends: Sequence[Position],
        method: Method,
        seed: int,
        finish: Finish | None = None,
        keep: Keep | None = None,
    ) -> None:
        """With `finish`, the `ends` may lie inside the round."""
        self.ends, self.method, self._seed, self._finish, self._keep = ends, method, seed, finish, keep
        self._totals: list[list[Outlook]] = [[(0.0,) * 2 * end.player_count] for end in ends]  # running
        self._early: list[dict[int, Outlook]] = [{} for _ in ends]
        self._begun = [0] * len(ends)
        self._given_up: list[list[int]] = [[] for _ in ends]
        self._playing = 0
        self._lock = threading.Lock()

    def run(
        self,
        loop: GameLoop,
        clock: Clock,
        wanted: Callable[[], Iterable[int]],
        most_games: int,
        nodes: int = MAX_NODES,
        *,
        leader: bool = True,
    ) -> None:
        """Plays the `wanted` ends in turn, until none needs a game or a limit is met. Each thread may call this."""
        last_node, method = loop.nodes + nodes, self.method._asdict()
        while True:
            with self._lock:
                task, playing = self._claim(wanted(), most_games), self._playing
            if task is None:
                if not playing or not leader or clock.is_up():
                    return
                time.sleep(_NAP)
                continue
            end, game = task
            start = self._finish(end, game) if self._finish else self.ends[end]
            played = start and loop.play(start, self._seed, game, method, max(last_node - loop.nodes, 0))
            if played and self._keep:
                self._keep(end, game, played[0], played[1], played[3])
            with self._lock:
                self._record(end, game, played and played[0])
            if played is None or clock.is_up(leader):
                return

    def games(self, end: int) -> int:
        return len(self._totals[end]) - 1

    def mean(self, end: int, column: int, games: int) -> float:
        """Of the first `games`."""
        return self._totals[end][games][column] / games

    def means(self, end: int, games: int) -> Outlook:
        return tuple([total / games for total in self._totals[end][games]])

    def error(self, end: int, column: int, games: int, usual_spread: float) -> float:
        return _standard_error(self._results(end, itemgetter(column), games), usual_spread)

    def lead(self, end: int, other: int, measure: Measure, games: int, usual_spread: float) -> tuple[float, float]:
        """Of one end over another on the same deals, and its standard error."""
        pairs = zip(self._results(end, measure, games), self._results(other, measure, games), strict=True)
        leads = [mine - theirs for mine, theirs in pairs]
        return fsum(leads) / games, _standard_error(leads, usual_spread)

    def _results(self, end: int, measure: Measure, games: int) -> list[float]:
        totals = self._totals[end]
        return [measure(totals[game + 1]) - measure(totals[game]) for game in range(games)]

    def _claim(self, wanted: Iterable[int], most_games: int) -> tuple[int, int] | None:
        due = [end for end in wanted if self._begun[end] < most_games or self._given_up[end]]
        if not due:
            return None
        end = min(due, key=self._begun.__getitem__)
        self._playing += 1
        if self._given_up[end]:
            return end, self._given_up[end].pop()
        self._begun[end] += 1
        return end, self._begun[end] - 1

    def _record(self, end: int, game: int, result: Outlook | None) -> None:
        self._playing -= 1
        if result is None:
            self._given_up[end].append(game)
            return
        totals, early = self._totals[end], self._early[end]
        early[game] = result
        while len(totals) - 1 in early:
            totals.append(tuple(map(add, totals[-1], early.pop(len(totals) - 1))))


def _standard_error(values: list[float], usual_spread: float) -> float:
    """With one game more of the usual spread, so that a few equal results are no certainty."""
    mean = fsum(values) / len(values)
    return sqrt(fsum([(value - mean) ** 2 for value in values]) + usual_spread**2) / len(values)
