from azul_core import Move, Position
from azul_search.evaluation.evaluator import Evaluator

SPACE_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]
COLOUR_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]
BOARD_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]
TABLE_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]
MOVE_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]
MOVE_SLOTS: int

class Lessons:
    rows: bytearray
    targets: bytearray

def outlook_of(evaluator: Evaluator, position: Position) -> tuple[tuple[float, ...], tuple[float, ...]]: ...
def noisy_move(
    evaluator: Evaluator, position: Position, moves: list[Move], noise: float, blocks: bool, seed: int
) -> Move: ...
def columns_of(evaluator: Evaluator, kind: Position, brief: bool) -> tuple[int, int]: ...
def inputs_of(evaluator: Evaluator, positions: list[Position], kind: Position) -> bytearray: ...
def lessons_of(
    evaluator: Evaluator,
    games: list[tuple[Position, tuple[Move | Position, ...], bytes]],
    kind: Position,
    traces: dict[str, float],
    strides: tuple[int, int],
    seed: int,
) -> tuple[Lessons, Lessons, Lessons]: ...
def moves_of(evaluator: Evaluator, position: Position) -> tuple[list[Move], list[float], bytearray]: ...
def policy_of(evaluator: Evaluator, position: Position) -> list[int]: ...
