"""The positions in a file, each bare or inside a request with moves to play on it."""

import re
from collections.abc import Iterable
from typing import Any

from azul_core.errors import AzulError, InvalidPosition, located
from azul_core.machine.files import decode
from azul_core.notation import json_text
from azul_core.position import Position

_IS_A_GAME = "This is a game, not a position. `azul review` and `azul play --resume` take a game"
_GAME_LINE = r"(?i)start\s*:|[^_]*[byrkw]{4}\s*:"  # a start header, or a deal and its colon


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
    if isinstance(value, dict) and "start" in value and "factories" not in value:
        raise InvalidPosition("", _IS_A_GAME)
    if not (isinstance(value, dict) and "position" in value):
        return Position.parse(value)
    try:
        position = Position.parse(value["position"])
    except AzulError as error:
        raise error.under("/position") from None
    moves = value.get("moves") or []
    if not isinstance(moves, list):
        raise AzulError("bad_request", "/moves", "The moves to play on the position must be a list")
    return play_moves(position, moves)


def read_positions(data: bytes) -> list[Position]:
    """The positions of a file: JSON objects, arrays of them, or one-line texts. There is at least one."""
    text = decode(data)
    values: list[Any] = []
    if json_text.is_json(text):
        for value in json_text.values(text):
            values += value if isinstance(value, list) else [value]
    else:
        lines = map(str.strip, text.split("\n"))
        values = [line for line in lines if line and not line.startswith(json_text.COMMENT_MARKS)]
        if any(re.match(_GAME_LINE, line[:200]) for line in values if ":" in line):
            raise InvalidPosition("", _IS_A_GAME)
    if not values:
        raise AzulError("bad_request", "", "The file holds no position")
    positions = []
    for number, value in enumerate(values, 1):
        try:
            positions.append(_position(value))
        except AzulError as error:
            raise (located(error, f"Position {number}") if len(values) > 1 else error) from None
    return positions
