"""The positions in a file, each bare or inside a request with moves to play on it."""

from collections.abc import Iterable
from typing import Any

from azul_core.errors import AzulError, within
from azul_core.machine.files import decode
from azul_core.notation import documents
from azul_core.position import Position


def play_moves(position: Position, moves: Iterable[str]) -> Position:
    """The position after the `moves` of a request."""
    for index, move in enumerate(moves):
        try:
            position = position.play(move)
        except AzulError as error:
            raise error.under(f"/moves/{index}") from None
    return position


def _position(value: Any) -> Position:
    """A position, bare or inside a request or a reply of the protocol."""
    if not (isinstance(value, dict) and "position" in value):
        return Position.parse(value)
    with within("/position"):
        position = Position.parse(value["position"])
    moves = value.get("moves") or []
    if not isinstance(moves, list | str):
        raise AzulError("bad_request", "/moves", "The moves to play on the position must be a list")
    return play_moves(position, [moves] if isinstance(moves, str) else moves)


def read_positions(data: bytes) -> list[Position]:
    """The positions of a file: JSON objects, arrays of them, or one-line texts. There is at least one."""
    positions: list[Position] = []
    for place, value in documents.numbered(documents.items(decode(data)), "Position"):
        if not positions:
            documents.refuse_game(value)  # its lines are not to be counted as positions
        with within(place=place):
            positions.append(_position(value))
    if not positions:
        raise AzulError("bad_request", "", "The file holds no position")
    return positions
