"""The positions that a match's games start from, where it is given some."""

import hashlib
import os
from collections.abc import Iterable

from azul_core import ROUND_LIMIT, AzulError, Position
from azul_core.errors import within
from azul_core.machine.files import read_bytes
from azul_core.notation.position_files import read_positions

Starts = str | os.PathLike[str] | Iterable[Position]


def read_starts(given: Starts) -> list[Position]:
    """Those of a file or a list. There is at least one, all are of one kind of game, and each has play left."""
    with within("/positions"):
        if isinstance(given, str | os.PathLike):
            starts = read_positions(read_bytes(given))
        else:
            starts = [Position.parse(position) for position in given]
    if not starts:
        raise AzulError("bad_request", "/positions", "positions must hold at least one position")
    for number, start in enumerate(starts, 1):
        if start.phase == "over":
            raise AzulError("bad_request", "/positions", f"Position {number} is a finished game")
        if start.phase == "deal" and start.round > ROUND_LIMIT:
            raise AzulError("bad_request", "/positions", f"Position {number} is past round {ROUND_LIMIT}")
        if _kind(start) != _kind(starts[0]):
            message = f"Position {number} has {_kind(start)}, but the first has {_kind(starts[0])}"
            raise AzulError("bad_request", "/positions", f"{message}. A match is of one kind of game.")
    return starts


def digest(starts: list[Position]) -> str:
    """Of the positions and not of their file, which may be moved or saved in another form."""
    return hashlib.sha256("\n".join(start.to_line() for start in starts).encode()).hexdigest()[:16]


def _kind(start: Position) -> str:
    return f"{start.player_count} players on the {start.variant} wall"
