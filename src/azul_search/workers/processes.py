"""Workers outside this process. A task whose worker dies is run again, so it must be free of side effects."""

import atexit
import contextlib
import importlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from typing import Any

from azul_core import AzulError
from azul_search.limits import check_number
from azul_search.workers import Result, Task, Workers

MAX_JOBS = 1024
CONNECT_SECONDS = 10
_TASKS_A_WORKER = 8  # fewer than a thread gets, since each may carry a network

_cleanups: list[Callable[[], None]] = []


class Processes(Workers):
    """Local ones, or those of the Dask cluster at `scheduler`. The function and the tasks must pickle."""

    def __init__(self, jobs: int, scheduler: str | None = None) -> None:
        super().__init__(check_number("jobs", jobs, 1, MAX_JOBS))
        self._scheduler, self.is_alone = scheduler, self.is_alone and scheduler is None

    def room(self) -> int:
        size = self.jobs if self._scheduler is None else sum(self._client.nthreads().values())
        return _TASKS_A_WORKER * max(size, 1)

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        with self._local() if self._scheduler is None else self._cluster():
            yield

    @contextlib.contextmanager
    def _local(self) -> Iterator[None]:
        jobs = min(self.jobs, 61) if sys.platform == "win32" else self.jobs  # the most that Python takes there
        context = multiprocessing.get_context("spawn")  # a fork would copy locks that other threads hold
        lifeline, held_end = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(lifeline,))
        self.deaths = (BrokenExecutor,)
        with lifeline, self._executor, held_end:
            yield

    @contextlib.contextmanager
    def _cluster(self) -> Iterator[None]:
        try:
            dask = importlib.import_module("distributed")
            self._client = client = dask.Client(self._scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except ImportError:
            message = "A cluster needs Dask: pip install 'dask[distributed]'"
            raise AzulError("bad_request", "/scheduler", message) from None
        except (OSError, ValueError) as error:
            message = f"No Dask scheduler answers at {self._scheduler}: {error}"
            raise AzulError("bad_request", "/scheduler", message) from None
        # The scheduler itself moves a dead worker's tasks, and raises KilledWorker only once it gives one up.
        self._executor, self.deaths = client.get_executor(pure=False), (dask.KilledWorker,)
        # Dask logs a lost scheduler in tracebacks, and raises one of many errors, by where it notices first.
        with _muted("distributed.client", "distributed.batched", "tornado.application", "asyncio"), client:
            try:
                yield
            except Exception as error:
                if client.status == "running" and not isinstance(error, CancelledError | dask.comm.CommClosedError):
                    raise
                kept = "What was saved is kept: the same command resumes."
                raise ConnectionError(f"The Dask scheduler at {self._scheduler} has gone. {kept}") from None

    def submit(self, function: Callable[[Task], Result], task: Task) -> Future[Result]:
        try:
            with _interrupts_held():
                return self._executor.submit(function, task)
        except BrokenExecutor as death:
            (lost := Future[Result]()).set_exception(death)
            return lost

    def wind_down(self) -> bool:
        return False


def on_exit(cleanup: Callable[[], None]) -> None:
    """Calls `cleanup` when this process ends. Unlike `atexit`, it also holds for a local worker that is cut short."""
    _cleanups.append(cleanup)
    atexit.register(cleanup)


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in here inherits the block, so Ctrl-C cannot hit it while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Any) -> None:
    """The parent alone answers Ctrl-C. A worker leaves when the lifeline closes, as it does however the parent ends."""

    def leave(*_: object) -> None:
        try:
            for cleanup in _cleanups:
                cleanup()
        finally:
            os._exit(0)

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv()
        leave()

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _muted(*names: str) -> Iterator[None]:
    with contextlib.ExitStack() as restoring:
        for logger in map(logging.getLogger, names):
            restoring.callback(setattr, logger, "disabled", logger.disabled)
            logger.disabled = True
        yield
