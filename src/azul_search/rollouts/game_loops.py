"""The compiled game loop, one for each thread, kept from one request to the next."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import asdict

from azul_core import Position
from azul_core.machine.vector_paths import load
from azul_search.alphabeta import Tuning
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.evaluation.evaluator import Evaluator
from azul_search.mcts.tuning import BY_VALUE

if TYPE_CHECKING:
    from azul_search.rollouts import _games
else:
    _games = load("azul_search.rollouts._games")

GameLoop = _games.GameLoop
Outlook = tuple[float, ...]  # its columns: the win chances by seat, then the margins by seat


class Method(NamedTuple):
    """How the loop plays a game on."""

    depth: int  # of each move's search; MCTS gets 2 to that power of playouts. At 0 no move is played.
    rounds: int  # a game that is not over after so many gets the evaluation's value
    deals: int  # that are played at each deal, to measure the luck of the one that the game goes on from
    last_round_depth: int = 0  # more, in a round that may be the last


def game_loop(evaluator: Evaluator, clock: Clock) -> GameLoop:
    """For work that is no part of a search."""
    loop = GameLoop(asdict(Tuning()), asdict(BY_VALUE))
    loop.begin(evaluator, clock, True)
    return loop


class GameLoops:
    def __init__(self, evaluators: Evaluators) -> None:
        self._evaluators = evaluators
        self._loops: list[GameLoop] = []

    def ready(self, position: Position, clock: Clock, threads: int = 1) -> list[GameLoop]:
        """For games of that position's kind."""
        while len(self._loops) < threads:
            self._loops.append(GameLoop(asdict(Tuning()), asdict(BY_VALUE)))
        for thread, loop in enumerate(self._loops[:threads]):
            loop.begin(self._evaluators.get(position, thread), clock, not thread)
        return self._loops[:threads]
