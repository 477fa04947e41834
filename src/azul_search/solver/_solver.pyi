from azul_core import Move, Position
from azul_search.clock import Clock

SURE_WIN: int
SURE_LOSS: int
SURE_RESULT: int

def tree_size(position: Position) -> float: ...

class Round:
    def __init__(self, position: Position, memory: memoryview, clock: Clock, slip: float) -> None: ...

class Solver:
    @property
    def nodes(self) -> int: ...
    def __init__(self, round: Round, thread: int) -> None: ...
    def solve(
        self, move: Move, nodes: int
    ) -> tuple[tuple[float, ...], float, int, tuple[Move, ...], int | None] | None: ...
