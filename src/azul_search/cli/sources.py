"""Where a command's positions come from: a file, stdin, the argument itself, or a move of a game."""

import os
import re
import sys
from collections.abc import Iterable, Sequence

import click

import azul_core
from azul_core import AzulError, Move, Position
from azul_core.errors import located
from azul_core.machine.files import decode, printable, read_bytes
from azul_core.notation.position_files import Entry, entries, position_of

_LABELS_SHOWN = 6


def read_input(name: str) -> bytes:
    """The bytes of a file, or of stdin for `-`."""
    if name == "-":
        return read_bytes(sys.stdin.buffer) if sys.stdin else b""
    return read_bytes(name)


def load_entries(argument: str, move: int | None = None) -> Iterable[Entry]:
    """The items in a file, on stdin (`-`), or in the argument itself. With `move`, the file is a game."""
    if move is not None:
        return [Entry(1, _before_move(argument, move), argument)]
    if argument == "-" or os.path.exists(argument):
        return entries(read_input(argument))
    try:
        return [Entry(1, Position.parse(argument), argument)]
    except AzulError as error:
        if argument.lstrip().startswith("{"):
            raise
        missing = f"There is no file {argument!r}"
        if argument.count("_") < 3:  # too few parts to have been meant as a position
            form = "factories, center and each board, such as BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0"
            raise AzulError("bad_request", "", f"{missing}. Nor is it a one-line position: {form}") from None
        raise located(error, f"{missing}. As a one-line position") from None


def _before_move(argument: str, number: int) -> Position:
    """Every player's moves count, from 1, and deals do not. One past the last move is where the record ends."""
    game = azul_core.Game.parse(decode(read_input(argument)))
    before = [position for position, step in zip(game.positions(), game.steps, strict=False) if isinstance(step, Move)]
    if number > len(before) + 1:
        message = f"The record has {len(before)} moves. Give 1 to {len(before)}, or {len(before) + 1} for where it ends"
        raise AzulError("bad_request", "/move", message)
    return [*before, game.final][number - 1]


def load_positions(argument: str, move: int | None = None) -> list[Position]:
    """As `load_entries`, but the first error is raised."""
    return list(map(position_of, load_entries(argument, move)))


def load_position(argument: str, move: int | None = None) -> Position:
    """As `load_positions`, for a command that takes just one."""
    positions = load_positions(argument, move)
    if len(positions) != 1:
        raise AzulError("bad_request", "", f"This command takes one position, but the file holds {len(positions)}")
    return positions[0]


def read_moves(texts: Sequence[str], field: str = "/only") -> list[Move]:
    """Those of an option that may be repeated or hold a list."""
    try:
        return [Move.parse(part) for text in texts for part in re.split("[,;]", text)]
    except AzulError as error:
        raise error.under(field) from None


def read_excluded(exclude: Sequence[str], only: Sequence[str]) -> list[Move] | None:
    if exclude and only:
        raise click.UsageError("Give --only or --exclude, not both.")
    return read_moves(exclude, "/exclude") or None


def heading(entry: Entry, total: int) -> str:
    """What stands above a drawn position: its number among several, its `id`, and the other cells of its row."""
    labels = {"id": entry.identity} | entry.columns
    words = [f"{name} {value!s:.60}" for name, value in labels.items() if value not in (None, "")]
    number = [f"Position {entry.number} of {total}"] * (total > 1)
    return "\n" * (entry.number > 1) + printable(", ".join([*number, *words[:_LABELS_SHOWN]]))
