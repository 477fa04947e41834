"""The game of Azul: positions, moves and game records. It knows nothing of search."""

from azul_core.errors import AzulError, AzulWarning, IllegalMove, InvalidPosition, WrongPhase
from azul_core.game import Deal, Game
from azul_core.machine.vector_paths import vector_path
from azul_core.move import Move
from azul_core.position import ROUND_LIMIT, Position
from azul_core.speed import perft
from azul_core.values import Board, Forfeit, Placement, Result, Tally

__all__ = [
    "ROUND_LIMIT",
    "AzulError",
    "AzulWarning",
    "Board",
    "Deal",
    "Forfeit",
    "Game",
    "IllegalMove",
    "InvalidPosition",
    "Move",
    "Placement",
    "Position",
    "Result",
    "Tally",
    "WrongPhase",
    "perft",
    "vector_path",
]
