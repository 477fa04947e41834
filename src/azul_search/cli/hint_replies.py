"""Hints and rollouts for programs: each position's reply, as a line of JSON or as rows of a table."""

import io
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import click
from msgspec import Struct, to_builtins

from azul_core import AzulError, Move, Position
from azul_core.machine.files import printable
from azul_core.notation import json_text
from azul_core.notation.position_files import Entry
from azul_search import Hint, Interrupted, Stop
from azul_search.cli.hint_table import Table, columns_field
from azul_search.cli.many_positions import answer_each, workers_for
from azul_search.cli.sources import load_entries, read_moves
from azul_search.limits import MAX_TOP
from azul_search.protocol import wire
from azul_search.protocol.answer import failure
from azul_search.protocol.replies import HintReply, Reply

Search = Callable[..., Hint]

_LONGEST_QUOTE = 200  # of a bad line


class Output(Struct):
    """Where the replies go, and in what form. `settings` are all else that decides them."""

    as_table: bool
    out: str | None
    settings: dict[str, Any]
    extra_columns: Sequence[str]


def chosen_output(
    as_json: bool, as_csv: bool, out: str | None, settings: dict[str, Any], *extra_columns: str
) -> Output | None:
    """None if the answers are to be drawn."""
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    if out is not None and not (as_json or as_csv):
        as_csv = not out.lower().endswith((".json", ".jsonl", ".ndjson"))
    if out is not None and out.lower().endswith((".tsv", ".xls", ".xlsx", ".ods")):
        raise click.UsageError("A table is written as CSV, so end the name of --out in .csv.")
    return Output(as_csv, out, settings, extra_columns) if as_json or as_csv or out is not None else None


def search_until_interrupted(search: Search, position: Position, top: int, only: Sequence[Move], stop: Stop) -> Hint:
    try:
        return search(position, top=min(top, MAX_TOP), only=only or None, stop=stop)
    except Interrupted as interruption:
        stop.set()
        return interruption.hint


def print_replies(
    source: str,
    search: Search,
    output: Output,
    *,
    move: int | None,
    top: int | None,
    only: Sequence[str],
    reasons: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    watched: Search | None = None,
) -> bool:
    """Whether every position was answered. `search` must pickle. `watched` stands in for it on a lone position."""
    try:
        entries, asked = list(load_entries(source, move)), read_moves(only)
    except AzulError as error:
        if output.as_table or output.out is not None:
            raise  # their rows are positions, and this error is of none
        print(wire.encode(failure(error)).decode(), flush=True)
        return False
    top = top or len(asked) or 1
    table = Table(entries[0].columns, [*output.extra_columns, *["reasons"] * reasons])
    text_of = table.text if output.as_table else partial(_json_line, len(entries) > 1 or bool(entries[0].columns))

    def show(entry: Entry, answer: Reply | Exception) -> None:
        reply = failure(answer) if isinstance(answer, Exception) else answer
        reply.id = _writable(entry.identity)
        text = text_of(entry, _text(entry), reply)
        if file:
            file.add(entry, text, isinstance(answer, Exception), is_final=not workers.halt.is_set())
        else:
            print(text, end="", flush=True)

    with ExitStack() as stack:
        file, due, failed = None, entries, 0
        if output.out is not None:
            from azul_search.cli.answer_file import open_answers

            settings = {"csv": output.as_table, "top": top, "only": asked, "reasons": reasons} | output.settings
            file = stack.enter_context(open_answers(output.out, entries, settings))
            due, failed = entries[file.done :], file.failed
            if file.done:
                print(f"{printable(output.out)} has {file.done:,} of the {len(entries):,} answers", file=sys.stderr)
        elif output.as_table and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)  # what pandas reads, on any system
        workers = workers_for(due, jobs, scheduler)
        reply_to = partial(
            _reply, watched if watched and len(due) == 1 and not scheduler else search, top, asked, reasons
        )
        failed += answer_each(due, workers, reply_to, show, on_stdout=file is None)
    if failed and (output.as_table or file):
        where = "column" if output.as_table else "field"
        print(f"No answer for {failed:,} of {len(entries):,}: see the {where} 'error'", file=sys.stderr)
    return not failed


def _reply(search: Search, top: int, asked: Sequence[Move], reasons: bool, position: Position, stop: Stop) -> Reply:
    return HintReply.of(position, search_until_interrupted(search, position, top, asked, stop), reasons)


def _json_line(is_numbered: bool, entry: Entry, position: str, reply: Reply) -> str:
    whose = {"id": reply.id, "number": entry.number, "position": position, **columns_field(entry)}
    return wire.encode(whose | to_builtins(reply, enc_hook=str) if is_numbered else reply).decode() + "\n"


def _writable(identity: Any) -> Any:
    """An `id`, unless it is text that cannot be written."""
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
