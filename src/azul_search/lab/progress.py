"""The progress bar of long jobs. It goes to stderr, so that stdout holds results alone."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def bar(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives `advance(n)`. A terminal shows a bar; a log gets one plain line for each tenth."""
    with (_drawn if sys.stderr and sys.stderr.isatty() else _logged)(description, total) as advance:
        yield advance


@contextlib.contextmanager
def _drawn(description: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), refresh_per_second=2, redirect_stdout=False
    ) as shown:
        task = shown.add_task(description, total=total)
        yield lambda count: shown.advance(task, count)


@contextlib.contextmanager
def _logged(description: str, total: int) -> Iterator[Callable[[int], None]]:
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        before, done = done, done + count
        if sys.stderr and total and 10 * done // total > 10 * before // total:
            with contextlib.suppress(OSError):  # only the progress is lost
                print(f"{description}: {done}/{total}", file=sys.stderr, flush=True)

    yield advance
