"""Hints as CSV: a row for each listed move, and one for each position that has an error."""

import csv
import io
import re
from collections.abc import Collection, Iterable

from azul_core.machine.files import printable
from azul_core.notation.position_files import Entry
from azul_search.protocol import wire
from azul_search.protocol.replies import Failure, HintReply, Reply
from azul_search.tables import row_of

_WHOSE = ("number", "id", "position")
_ANSWER = (
    *("seat", "best", "rank", "move", "text", "win", "win_error", "margin", "margin_error"),
    *("pv", "exact", "depth", "nodes", "time_ms"),
)
_OURS = {*_WHOSE, *_ANSWER, "games", "reasons", "error"}
_NO_FORMULA = re.compile(r"[+-]([0-9][0-9.,]*([eE][+-]?[0-9]+)?%?)?")  # a signed number, or a dash for nothing


def _users_columns(names: Collection[str]) -> list[str]:
    """Those of a table that come back beside its `id`. In a table of our own, new answers replace the old."""
    is_ours = {"number", *_ANSWER} <= {*names}
    return [name for name in names if name != "id" and not (is_ours and name in _OURS)]


def columns_field(entry: Entry) -> dict[str, dict[str, str]]:
    """What a line of JSON gains from the entry's row."""
    columns = {name: entry.columns[name] for name in _users_columns(entry.columns)}
    return {"columns": columns} if columns else {}


class Table:
    """`given` are the columns of the table that was read, and `extra` those of ours that only some runs have."""

    def __init__(self, given: Collection[str], extra: Iterable[str]) -> None:
        self._given: dict[str, str] = {}  # by the name that it comes back under
        for name in _users_columns(given):
            shown = name
            while shown in _OURS or (shown != name and shown in given):
                shown = f"input_{shown}"
            self._given[shown] = name
        self._columns = [*_WHOSE, *self._given, *_ANSWER, *extra, "error"]

    def text(self, entry: Entry, position: str, reply: Reply) -> str:
        """The header comes with the first entry."""
        identity = wire.encode(reply.id).decode() if isinstance(reply.id, list | dict) else reply.id
        whose = {"number": entry.number, "id": identity, "position": position}
        whose |= {shown: entry.columns[name] for shown, name in self._given.items()}
        rows = [[(row | whose).get(column) for column in self._columns] for row in _rows(reply)]
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        if entry.number == 1:
            writer.writerow(map(_cell, self._columns))
        writer.writerows(map(_cell, row) for row in rows)
        return text.getvalue()


def _rows(reply: Reply) -> list[dict[str, object]]:
    if isinstance(reply, Failure):
        return [{"error": reply.error.message}]
    assert isinstance(reply, HintReply)
    return [row_of(reply) | row_of(move) | {"rank": rank} for rank, move in enumerate(reply.moves, 1)]


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts as a formula does. An apostrophe before it keeps it text."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and not _NO_FORMULA.fullmatch(value)
    return "'" * is_formula + "\n".join(map(printable, value.split("\n")))
