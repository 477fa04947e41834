"""Answers each position of a file, in order, several at a time."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from typing import TypeVar

from azul_core import AzulError, Position
from azul_core.notation.position_files import Entry
from azul_search import Stop
from azul_search.workers import Workers, ordered_map

Answer = TypeVar("Answer")

_LEAST_TO_LOG = 10  # a log gets a line for each tenth


def workers_for(entries: Sequence[Entry], jobs: int, scheduler: str | None) -> Workers:
    if scheduler is None:
        return Workers(max(1, min(jobs, len(entries))))
    from azul_search.workers.processes import Processes

    return Processes(1, scheduler)


def answer_each(
    entries: Sequence[Entry],
    workers: Workers,
    search: Callable[[Position, Stop], Answer],
    show: Callable[[Entry, Answer | Exception], object],
    introduce: Callable[[Entry], object] = lambda _: None,
    on_stdout: bool = True,
) -> int:
    """How many have no answer. `introduce` gets an entry when its turn comes, and `show` once its answer has come too.

    If Ctrl-C gives `search` an answer so far, it sets its stop and returns that. Ctrl-C is then raised, unless that
    position was the only one.
    """
    finished = failed = 0
    stop = workers.halt if type(workers) is Workers else None  # none reaches another process
    answers = ordered_map(partial(_attempt, search, stop), (each.found for each in entries), workers)
    try:
        with closing(answers), _progress(len(entries), on_stdout) as advance:
            for entry in entries:
                if not (was_halted := workers.halt.is_set()):
                    introduce(entry)
                _, answer = next(answers)
                if was_halted:  # only now is it known that its search had begun
                    introduce(entry)
                show(entry, answer)
                finished, failed = finished + 1, failed + isinstance(answer, Exception)
                advance(1)
                if workers.halt.is_set() and len(entries) > 1 and (workers.is_alone or entry is entries[-1]):
                    raise KeyboardInterrupt
    except KeyboardInterrupt:
        print(f"Stopped after {finished:,} of {len(entries):,} positions", file=sys.stderr)
        raise
    return failed


def _attempt(
    search: Callable[[Position, Stop], Answer], stop: Stop | None, found: Position | AzulError
) -> Answer | Exception:
    try:
        return found if isinstance(found, AzulError) else search(found, stop or Stop())
    except (AzulError, MemoryError) as error:
        return error


def _progress(total: int, on_stdout: bool) -> AbstractContextManager[Callable[[int], object]]:
    """Answers that go to a terminal are numbered, and a bar would be drawn over them."""
    if total < (2 if sys.stderr.isatty() else _LEAST_TO_LOG) or (
        on_stdout and sys.stdout.isatty() and sys.stderr.isatty()
    ):
        return nullcontext(lambda _: None)
    from azul_search.lab.progress import bar

    return bar("Positions", total)
