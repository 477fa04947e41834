from azul_core import Position
from azul_search.evaluation.evaluator import Evaluator

BOARD_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]
TABLE_BLOCKS: dict[str, tuple[int, tuple[int, ...]]]

def outlook_of(evaluator: Evaluator, position: Position) -> tuple[tuple[float, ...], tuple[float, ...]]: ...
def outlook_after_deals(
    evaluator: Evaluator, position: Position, deals: int, seed: int
) -> tuple[tuple[float, ...], tuple[float, ...]]: ...
def inputs_of(positions: list[Position], players: int) -> bytearray: ...
