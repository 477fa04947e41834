"""The positions in a file, each bare, in a row of a table, or inside a request with moves to play on it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from azul_core.errors import AzulError, warn, within
from azul_core.game import step_from
from azul_core.machine.files import decode
from azul_core.notation import documents, json_text, line_text, tables
from azul_core.position import Position

MAX_BROKEN_JSON = 1_000  # values of one file: to say where one breaks takes a pass over all before it
_ONE_LINE = r'"?[A-Za-z0-9-]{1,200}_[0-9A-Za-z]*_[0-9]'
_AFTER_A_CELL = r"(?i)(?![byrkw0\s,;-]+_)[^_{\t]*[,;|][^\t]*$"


class Entry:
    """One item of a file: a position, or the error that stands in its place."""

    def __init__(
        self, number: int, found: Position | AzulError, given: Any, columns: dict[str, str] | None = None
    ) -> None:
        self.number = number  # from 1
        self.found = found
        self.given = given  # its text, or its JSON value
        self.columns = columns or {}  # the other cells of its row

    @property
    def identity(self) -> Any:
        """The `id` of its row or its request."""
        return (self.given if isinstance(self.given, dict) else self.columns).get("id")


def play_moves(position: Position, moves: Iterable[Any]) -> Position:
    """The position after the `moves` of a request. A deal may stand among them, as in a game's steps."""
    for index, step in enumerate(moves):
        try:
            position = step_from(position, step)[1]
        except AzulError as error:
            raise error.under(f"/moves/{index}") from None
    return position


def _position(value: Any) -> Position:
    """A position, bare or inside a request or a reply of the protocol."""
    is_reply = isinstance(value, dict) and "ok" in value
    if not (isinstance(value, dict) and "position" in value):
        if is_reply:
            raise AzulError("bad_request", "", "This is a reply of the engine that holds no position")
        if isinstance(value, dict) and ("id" in value or "op" in value):
            message = """A request needs a 'position' here, as in {"id": 1, "position": ...}"""
            raise AzulError("bad_request", "/position", message)
        if value == "":
            raise AzulError("bad_request", "", "The position is empty")
        if isinstance(value, str) and re.match(_AFTER_A_CELL, value) and line_text.LOOKS_LIKE_A_LINE.search(value):
            raise AzulError("bad_request", "", f"Other cells stand before the position. {line_text.NAME_THE_COLUMN}")
        return Position.parse(value)
    with within("/position"):
        position = Position.parse(value["position"])
    if is_reply:  # its moves are a choice, not a line
        return position
    if "moves" not in value:
        _warn_of_misspelt_moves(value)
    moves = value.get("moves") or []
    if not isinstance(moves, list | str):
        raise AzulError("bad_request", "/moves", "The moves to play on the position must be a list")
    return play_moves(position, [moves] if isinstance(moves, str) else moves)


def _warn_of_misspelt_moves(request: dict[str, Any]) -> None:
    """Other fields are passed over, but without its moves a request stands for another position. A `move` is taken
    for a label, as a data set or a review has one."""
    for name, value in request.items():
        if isinstance(value, list | str) and name not in ("position", "id", "op", "move"):
            from difflib import get_close_matches

            if get_close_matches(name[:40].lower(), ["moves"], cutoff=0.8):
                warn("", f"The field {name!r} is not read, so nothing is played on the position. Did you mean 'moves'?")


def _items(text: str) -> Iterator[tuple[Any, AzulError | None]]:
    """Each JSON value, with an array standing for its elements, and each other line. Broken JSON gives its first line
    and its error, and reaches to the next line that starts an item."""
    at, broken, in_json = 0, 0, json_text.is_json(text)
    while (start := json_text.skip_space(text, at)) < len(text):
        if text[start] not in "{[" and (not in_json or re.compile(_ONE_LINE).match(text, start)):
            at = _line_end(text, start)
            yield text[start:at].rstrip(), None
            continue
        try:
            value, at = json_text.value_at(text, start)
        except AzulError as error:
            if (broken := broken + 1) > MAX_BROKEN_JSON:
                message = f"The file has over {MAX_BROKEN_JSON:,} broken JSON values. {error.message}"
                raise AzulError("too_large", "", message) from None
            yield text[start : _line_end(text, start)].rstrip(), error
            # What stands inside a broken array is not taken for items of the file.
            opener = r"\[" if text[start] == "[" else r"[{\[]"
            following = re.compile(rf"\n(?:{opener}|{_ONE_LINE})").search(text, start)
            at = following.start() if following else len(text)
        else:
            yield from ((each, None) for each in (value if isinstance(value, list) else [value]))


def _line_end(text: str, start: int) -> int:
    return end if (end := text.find("\n", start)) >= 0 else len(text)


def entries(data: bytes) -> Iterator[Entry]:
    """The items of a file: a table's rows, JSON objects, arrays of them, or one-line texts. There is at least one."""
    number, text = 0, decode(data)
    rows = tables.rows(text)
    items = _items(text) if rows is None else ((row.position, None) for row in rows)
    for number, (place, (value, broken)) in enumerate(documents.numbered(items, "Position"), 1):
        if number == 1 and not broken and rows is None:
            documents.refuse_game(value)  # its lines are not to be counted as positions
        try:
            with within(place=place):
                found = broken or _position(value)
        except AzulError as error:
            found = error
        yield Entry(number, found, value, rows[number - 1].columns if rows else None)
    if not number:
        raise AzulError("bad_request", "", "The file holds no position")


def position_of(entry: Entry) -> Position:
    if isinstance(entry.found, AzulError):
        raise entry.found
    return entry.found


def read_positions(data: bytes) -> list[Position]:
    """The positions of a file, or the first error in it."""
    return list(map(position_of, entries(data)))
