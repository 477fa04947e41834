"""The game of Azul: positions, moves and game records. It knows nothing of search."""

from typing import TYPE_CHECKING

from azul_core.errors import AzulError, AzulWarning, IllegalMove, InvalidPosition, WrongPhase
from azul_core.machine.paths import vector_path
from azul_core.move import Move
from azul_core.position import ROUND_LIMIT, Position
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

if TYPE_CHECKING:
    from azul_core.game import Deal, Game
    from azul_core.speed import perft
else:
    # These load when they are first used, since a quick hint needs none of them.
    _HOMES = {"Deal": "game", "Game": "game", "perft": "speed"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
