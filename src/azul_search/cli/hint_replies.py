"""`azul hint` for programs: each position's reply, as a line of JSON or as rows of a table."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import to_builtins

from azul_core import AzulError, Move, Position
from azul_core.machine.files import printable
from azul_core.notation import json_text
from azul_core.notation.position_files import Entry
from azul_search import Hint, Interrupted, Stop
from azul_search.cli.many_positions import answer_each
from azul_search.cli.sources import load_entries, read_moves
from azul_search.limits import MAX_TOP
from azul_search.protocol import wire
from azul_search.protocol.answer import failure
from azul_search.protocol.replies import HintReply, Reply
from azul_search.workers import Workers

Search = Callable[..., Hint]
# Gets a reply, and its position's number and text. A file's only position has no number.
Write = Callable[[Reply, int | None, str], None]

_LONGEST_QUOTE = 200  # of a bad line


def search_until_interrupted(search: Search, position: Position, top: int, only: Sequence[Move], stop: Stop) -> Hint:
    try:
        return search(position, top=min(top, MAX_TOP), only=only or None, stop=stop)
    except Interrupted as interruption:
        stop.set()
        return interruption.hint


def write_json(reply: Reply, number: int | None, position: str) -> None:
    whose = {"id": reply.id, "number": number, "position": position}
    print(wire.encode(reply if number is None else whose | to_builtins(reply, enc_hook=str)).decode(), flush=True)


def print_replies(
    source: str,
    search: Search,
    write: Write = write_json,
    *,
    move: int | None = None,
    top: int | None = None,
    only: Sequence[str] = (),
    reasons: bool = False,
    jobs: int = 1,
) -> bool:
    """Whether every position was answered."""
    as_table = write is not write_json
    try:
        entries, asked = list(load_entries(source, move)), read_moves(only)
    except AzulError as error:
        if as_table:
            raise  # a table's rows are positions, and this error is of none
        write(failure(error), None, "")
        return False

    def reply_to(position: Position, stop: Stop) -> Reply:
        hint = search_until_interrupted(search, position, top or len(asked) or 1, asked, stop)
        return HintReply.of(position, hint, reasons)

    def show(entry: Entry, answer: Reply | Exception) -> None:
        reply = failure(answer) if isinstance(answer, Exception) else answer
        reply.id = _identity(entry.given)
        write(reply, entry.number if len(entries) > 1 else None, _text(entry))

    failed = answer_each(entries, Workers(min(jobs, len(entries))), reply_to, show)
    if as_table and failed:
        print(f"No answer for {failed:,} of {len(entries):,}: see the column 'error'", file=sys.stderr)
    return not failed


def _identity(given: Any) -> Any:
    """A request's `id`, unless it is text that cannot be written."""
    identity = given.get("id") if isinstance(given, dict) else None
    try:
        wire.encode(identity)
    except (UnicodeError, RecursionError):
        return None
    return identity


def _text(entry: Entry) -> str:
    """The one-line form, or the start of what stood in its place."""
    if isinstance(entry.found, Position):
        return entry.found.to_line()
    return printable((entry.given if isinstance(entry.given, str) else json_text.dumps(entry.given))[:_LONGEST_QUOTE])
