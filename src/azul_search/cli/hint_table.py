"""Hints as CSV: a row for each listed move, and one for each position that has an error."""

import csv
import io
import sys

from msgspec.structs import asdict

from azul_core.machine.files import printable
from azul_search.protocol import wire
from azul_search.protocol.replies import Failure, HintReply, Reply

COLUMNS = (
    *("number", "id", "position", "seat", "best", "rank", "move", "text", "win", "win_error", "margin", "margin_error"),
    *("pv", "exact", "depth", "nodes", "time_ms"),
)


class Table:
    def __init__(self, reasons: bool) -> None:
        self._columns = [*COLUMNS, *["reasons"] * reasons, "error"]
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)  # what pandas reads, on any system
        self._writer = csv.writer(sys.stdout, lineterminator="\n")
        self._begun = False

    def write(self, reply: Reply, number: int | None, position: str) -> None:
        if not self._begun:
            self._writer.writerow(self._columns)
            self._begun = True
        identity = wire.encode(reply.id).decode() if isinstance(reply.id, list | dict) else reply.id
        whose = {"number": number or 1, "id": identity, "position": position}
        for row in _rows(reply):
            self._writer.writerow([_cell((row | whose).get(column)) for column in self._columns])
        sys.stdout.flush()


def _rows(reply: Reply) -> list[dict[str, object]]:
    if isinstance(reply, Failure):
        return [{"error": reply.error.message}]
    assert isinstance(reply, HintReply)
    return [
        asdict(reply)
        | asdict(move)
        | {"rank": rank, "pv": " ".join(map(str, move.pv)), "reasons": "; ".join(move.reasons or ())}
        for rank, move in enumerate(reply.moves, 1)
    ]


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts as a formula does. An apostrophe before it keeps it text."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
