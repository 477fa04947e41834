"""The memory that one search at a time works in, and the searches that use it."""

import time

from azul_core import Position
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators, outlook_of
from azul_search.mcts import Mcts, ask
from azul_search.request import SearchRequest, raising_errors
from azul_search.results import Evaluation, Hint
from azul_search.rollouts.game_loops import GameLoops
from azul_search.settings import Algorithm, Settings
from azul_search.two_player import AlphaBeta

_NAP = 0.002  # seconds


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        handmade = settings.evaluation == "handmade"
        self.evaluators = Evaluators(settings.network, handmade=handmade, hash_mb=settings.hash_mb)
        self.game_loops = GameLoops(self.evaluators)
        self._searcher: AlphaBeta | Mcts | None = None  # only one, so that a table and a tree never both hold memory

    def search(self, request: SearchRequest, algorithm: Algorithm = "auto") -> Hint:
        is_alphabeta = self.settings.algorithm_for(request.position, algorithm) == "alphabeta"
        searcher = self._alphabeta() if is_alphabeta else self._mcts()
        with raising_errors(request.clock):
            found = searcher.search(request)
            if request.infinite and not found.exact:
                _wait_for_stop(request.clock, found)
        return found

    def evaluate(self, position: Position) -> Evaluation:
        if callable(self.settings.evaluation) and position.phase != "over":
            return Evaluation(*ask(self.settings.evaluation, [position])[0], position.projected())
        return Evaluation(*outlook_of(self.evaluators.get(position), position), position.projected())

    def _alphabeta(self) -> AlphaBeta:
        if not isinstance(self._searcher, AlphaBeta):
            self._searcher = None
            self._searcher = AlphaBeta(self.settings.hash_mb, self.evaluators, self.game_loops, self.settings.constants)
        return self._searcher

    def _mcts(self) -> Mcts:
        if not isinstance(self._searcher, Mcts):
            self._searcher, settings = None, self.settings
            self._searcher = Mcts(settings.hash_mb, self.evaluators, settings.evaluation, settings.constants)
        return self._searcher


def _wait_for_stop(clock: Clock, found: Hint) -> None:
    """An infinite search with nothing left to find still answers only when stopped, and reports until then."""
    clock.resume()
    clock.best_so_far = lambda: found
    while not clock.is_up():
        time.sleep(_NAP)
