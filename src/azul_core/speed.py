"""Perft and random games, on the fastest vector path."""

from typing import TYPE_CHECKING

from azul_core.errors import AzulError
from azul_core.machine.vector_paths import load
from azul_core.notation.spelling import integer
from azul_core.position import Position

if TYPE_CHECKING:
    from azul_core import _speed
else:
    _speed = load("azul_core._speed")

MAX_PERFT_DEPTH = 64

random_games = _speed.random_games


def perft(position: Position | str, depth: int) -> int:
    """Counts the lines of `depth` draft moves, playing every one. A line whose round ends sooner counts 0."""
    whole = integer(depth)
    if whole is None or not 0 <= whole <= MAX_PERFT_DEPTH:
        raise AzulError("bad_request", "/depth", f"depth must be a whole number from 0 to {MAX_PERFT_DEPTH}")
    return _speed.perft(Position.parse(position), whole)
