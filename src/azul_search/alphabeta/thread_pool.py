"""The threads that help the first one. They do what it does, on the same table, until it turns to something else."""

import threading
from collections.abc import Callable

from azul_search.alphabeta.compiled import Searcher
from azul_search.clock import Clock

Job = Callable[[Searcher], object]

_PATIENCE = 0.05  # seconds between looks at the clock, in case the first thread was interrupted


class ThreadPool:
    def __init__(self, helpers: list[Searcher], clock: Clock) -> None:
        self._helpers = helpers
        self._clock = clock
        self._changed = threading.Condition()
        self._job: Job | None = None

    def assign(self, job: Job | None) -> None:
        """Breaks off the last job."""
        with self._changed:
            self._job = job
            for helper in self._helpers:
                helper.recall()
            self._changed.notify_all()

    def work(self, lead: Callable[[], object], thread: int) -> None:
        """The first thread leads, and the others serve it until it is done."""
        if thread:
            self._serve(self._helpers[thread - 1])
            return
        lead()
        self._clock.halt()
        self.assign(None)

    def _serve(self, helper: Searcher) -> None:
        done = None
        while True:
            with self._changed:
                if self._clock.is_up(False):
                    return
                job = self._job
                if job is None or job is done:
                    self._changed.wait(_PATIENCE)
                    continue
                helper.resume()
            job(helper)
            done = job
