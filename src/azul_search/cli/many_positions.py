"""Answers each position of a file, in order, several at a time."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Generic, TypeVar

from azul_core import AzulError, Position
from azul_core.notation.position_files import Entry, position_of
from azul_search import Stop

Answer = TypeVar("Answer")

_QUEUED_A_JOB = 32  # enough that one slow search does not leave the other jobs idle
_LEAST_TO_LOG = 10  # a log gets a line for each tenth


class Run(Generic[Answer]):
    """`search` gets a position and a stop. If Ctrl-C gives it an answer so far, it sets the stop and returns that.
    `introduce` gets an entry when its turn comes, and `show` once its answer has come too."""

    def __init__(
        self,
        search: Callable[[Position, Stop], Answer],
        show: Callable[[Entry, Answer | Exception], object],
        introduce: Callable[[Entry], object] = lambda _: None,
    ) -> None:
        self._search, self._show, self._introduce = search, show, introduce
        self._introduced: Entry | None = None
        self._stop = Stop()
        self._advance: Callable[[int], object] = lambda _: None
        self._finished = self.failed = 0

    def answer(self, entries: Sequence[Entry], jobs: int) -> bool:
        """Whether all were answered. Ctrl-C shows what has been started, and is raised unless that was the only one."""
        try:
            self._answer(entries, jobs)
        except KeyboardInterrupt:
            print(f"Stopped after {self._finished:,} of {len(entries):,} positions", file=sys.stderr)
            raise
        return not self.failed

    def _answer(self, entries: Sequence[Entry], jobs: int) -> None:
        with _progress(len(entries)) as self._advance:
            if jobs > 1 and len(entries) > 1:
                self._in_threads(iter(entries), jobs)
            else:
                for entry in entries:
                    self._begin(entry)
                    self._finish(entry, self._attempt(entry))
                    if self._stop.is_set() and len(entries) > 1:
                        raise KeyboardInterrupt

    def _begin(self, entry: Entry) -> None:
        if entry is not self._introduced:
            self._introduced = entry
            self._introduce(entry)

    def _attempt(self, entry: Entry) -> Answer | Exception:
        try:
            return self._search(position_of(entry), self._stop)
        except (AzulError, MemoryError) as error:
            return error

    def _finish(self, entry: Entry, answer: Answer | Exception) -> None:
        self._show(entry, answer)
        self._finished += 1
        self.failed += isinstance(answer, Exception)
        self._advance(1)

    def _in_threads(self, entries: Iterator[Entry], jobs: int) -> None:
        from concurrent.futures import Future, ThreadPoolExecutor

        pool = ThreadPoolExecutor(jobs)
        queued: deque[tuple[Entry, Future[Answer | Exception]]] = deque()

        def finish_first() -> None:
            self._begin(queued[0][0])
            answer = queued[0][1].result()  # it stays queued while Ctrl-C may end the wait
            self._finish(queued.popleft()[0], answer)

        try:
            for entry in entries:
                try:
                    queued.append((entry, pool.submit(self._attempt, entry)))
                except RuntimeError:
                    raise MemoryError("The system has no room for another thread") from None
                while queued and (len(queued) > _QUEUED_A_JOB * jobs or queued[0][1].done()):
                    finish_first()
            while queued:
                finish_first()
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            self._stop.set()
            while queued and not queued[0][1].cancelled():
                finish_first()
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            self._stop.set()


def _progress(total: int) -> AbstractContextManager[Callable[[int], object]]:
    """Answers that go to a terminal are numbered, and a bar would be drawn over them."""
    if total < (2 if sys.stderr.isatty() else _LEAST_TO_LOG) or (sys.stdout.isatty() and sys.stderr.isatty()):
        return nullcontext(lambda _: None)
    from azul_search.lab.progress import bar

    return bar("Positions", total)
