from collections.abc import Callable, Sequence

from azul_core import Move, Position
from azul_search.clock import Clock
from azul_search.evaluation.evaluator import Evaluator
from azul_search.results import Candidate

class Tree:
    @property
    def recyclings(self) -> int: ...
    def __init__(
        self,
        size: int,
        tuning: dict[str, float],
        function: Callable[[list[Position]], Sequence[tuple[Sequence[float], Sequence[float]]]] | None,
    ) -> None: ...
    def plant(
        self,
        position: Position,
        only: list[Move] | None,
        top: int,
        budget: int,
        seed: int,
        threads: int,
        evaluator: Evaluator,
        clock: Clock,
    ) -> bool: ...
    def grow(self, evaluator: Evaluator, thread: int) -> bool: ...
    def make_room(self) -> None: ...
    def read(self) -> tuple[tuple[Candidate, ...], bool, bool, int]: ...
