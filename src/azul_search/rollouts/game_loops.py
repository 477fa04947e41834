"""The compiled game loop, one for each thread, kept from one request to the next."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import asdict

from azul_core import Position
from azul_core.machine.vector_paths import load
from azul_search.alphabeta import Tuning
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.evaluation.evaluator import Evaluator

if TYPE_CHECKING:
    from azul_search.rollouts import _games
else:
    _games = load("azul_search.rollouts._games")

GameLoop = _games.GameLoop
Outlook = tuple[float, ...]  # its columns: the win chances by seat, then the margins by seat


class Method(NamedTuple):
    """How the loop plays a game on."""

    depth: int  # of each move's search, with 2 players. At 0 a deal is evaluated with no move played.
    rounds: int  # a game that is not over after so many gets the evaluation's value
    deals: int  # that are played at each deal, to measure the luck of the one that the game goes on from


def game_loop(evaluator: Evaluator, clock: Clock, confidence: float = 1) -> GameLoop:
    """For work that is no part of a search."""
    loop = GameLoop(asdict(Tuning()))
    loop.begin(evaluator, confidence, clock, True)
    return loop


class GameLoops:
    def __init__(self, evaluators: Evaluators) -> None:
        self._evaluators = evaluators
        self._loops: list[GameLoop] = []

    def ready(self, position: Position, clock: Clock, threads: int = 1) -> list[GameLoop]:
        """For games of that position's kind."""
        while len(self._loops) < threads:
            self._loops.append(GameLoop(asdict(Tuning())))
        for thread, loop in enumerate(self._loops[:threads]):
            loop.begin(self._evaluators.get(position, thread), self._evaluators.confidence(position), clock, not thread)
        return self._loops[:threads]
