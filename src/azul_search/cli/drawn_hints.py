"""Hints and rollouts for people: each position of a file is drawn, and then its answer."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import click

from azul_core import Position
from azul_core.notation.position_files import Entry, position_of
from azul_search import Comparison, Hint, Stop
from azul_search.cli.many_positions import answer_each, workers_for
from azul_search.cli.messages import describe_error
from azul_search.cli.sources import heading


class Labelled(NamedTuple):
    hint: Hint
    labels: list[str] | None = None  # for each move
    comparisons: Sequence[Comparison] = ()


def draw_hints(
    entries: Sequence[Entry],
    search: Callable[[Position, Stop], Labelled],
    reasons: bool,
    jobs: int,
    scheduler: str | None,
) -> bool:
    """Whether every position was answered."""
    draw = partial(_draw_answer, reasons), partial(_draw_entry, len(entries))
    return not answer_each(entries, workers_for(entries, jobs, scheduler), search, *draw)


def _draw_entry(total: int, entry: Entry) -> None:
    from azul_search.cli.drawing.positions import console, draw_position

    screen = console()
    if words := heading(entry, total):
        screen.print(words)
    if isinstance(entry.found, Position):
        screen.print(draw_position(entry.found), "")


def _draw_answer(reasons: bool, entry: Entry, answer: Labelled | Exception) -> None:
    from azul_search.cli.drawing.positions import console, draw_comparison, draw_hint

    if isinstance(answer, Exception):
        typed = ["--only", "--exclude", "--algorithm"] if isinstance(entry.found, Position) else []
        click.ClickException(describe_error(answer, click.get_current_context().command, typed)).show()
    else:
        console().print(draw_hint(position_of(entry), answer.hint, reasons, answer.labels))
        for comparison in answer.comparisons:
            console().print("", draw_comparison(comparison))
