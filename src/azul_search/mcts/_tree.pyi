from collections.abc import Callable, Sequence

from azul_core import Move, Position
from azul_search.clock import Clock
from azul_search.evaluation.evaluator import Evaluator

# Of a move: the win chances, its margin, what is sure of them, its line, whether that ends settled, and its visits.
Reading = tuple[tuple[float, ...], float, int, tuple[Move, ...], bool, int]

class Tree:
    @property
    def recyclings(self) -> int: ...
    def __init__(
        self,
        size: int,
        function: Callable[[list[Position]], Sequence[tuple[Sequence[float], Sequence[float]]]] | None,
    ) -> None: ...
    def plant(
        self,
        position: Position,
        tuning: dict[str, float],
        only: list[Move] | None,
        top: int,
        budget: int,
        seed: int,
        threads: int,
        evaluator: Evaluator,
        clock: Clock,
        spare_bytes: float,
    ) -> bool: ...
    def grow(self, evaluator: Evaluator, thread: int, solver: object) -> bool: ...
    def make_room(self) -> None: ...
    def allow(self, budget: int) -> bool: ...
    def spare_memory(self) -> memoryview: ...
    def settle(self, move: Move, win: float, margin: float, sure: int) -> None: ...
    def read(self, top: int) -> tuple[list[Reading], bool, bool, int]: ...
