from collections.abc import Callable, Sequence

from azul_core import Move, Position
from azul_search.clock import Clock
from azul_search.evaluation.evaluator import Evaluator

# A move, the win chances, its margin, its line, its visits and, if it is settled, the results that ties allow.
Reading = tuple[Move, tuple[float, ...], float, tuple[Move, ...], int, tuple[int, int] | None]

class Tree:
    @property
    def recyclings(self) -> int: ...
    @property
    def stage(self) -> int: ...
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
        spare_bytes: float,
    ) -> bool: ...
    def grow(self, evaluator: Evaluator, thread: int) -> bool: ...
    def make_room(self) -> None: ...
    def allow(self, budget: int) -> bool: ...
    def spare_memory(self) -> memoryview: ...
    def settle(self, move: Move, win: float, margin: float, tied: bool) -> None: ...
    def read(self, top: int) -> tuple[list[Reading], bool, bool, int]: ...
