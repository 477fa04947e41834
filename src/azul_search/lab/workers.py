"""Runs tasks in this process, in local processes or on a Dask cluster, and survives the death of a worker."""

import atexit
import contextlib
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from azul_core import AzulError
from azul_search.limits import check_number

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
ATTEMPTS = 5  # a task that is under way at this many deaths is taken to be their cause
CONNECT_SECONDS = 10
_TASKS_A_WORKER = 2  # one running and one waiting, so that no worker idles

_cleanups: list[Callable[[], None]] = []


@dataclass(frozen=True)
class _Pool:
    executor: Executor
    size: Callable[[], int]
    deaths: tuple[type[BaseException], ...]  # what a future raises when its worker died


def run_tasks(
    function: Callable[[Task], Result], tasks: Iterable[Task], *, jobs: int, scheduler: str | None = None
) -> Generator[tuple[Task, Result], None, None]:
    """Yields each task once with its result, in the order in which they finish.

    A task whose worker dies is run again, so `function` must be free of side effects. It and the tasks must pickle.
    `tasks` is read lazily and may be endless. Closing the generator ends the local workers.
    """
    jobs = check_number("jobs", jobs, 1, MAX_JOBS)
    if jobs == 1 and scheduler is None:
        yield from ((task, function(task)) for task in tasks)
        return
    fresh = ((task, 0) for task in tasks)
    lost: deque[tuple[Task, int]] = deque()
    while True:
        with _local(jobs) if scheduler is None else _cluster(scheduler) as pool:
            yield from _run_until_a_death(pool, function, fresh, lost)
        if not lost:
            return
        if max(deaths for _, deaths in lost) >= ATTEMPTS:
            raise ChildProcessError(f"Workers died {ATTEMPTS} times on one task. They may be short of memory.")


def on_exit(cleanup: Callable[[], None]) -> None:
    """Calls `cleanup` when this process ends. Unlike `atexit`, it also holds for a local worker that is cut short."""
    _cleanups.append(cleanup)
    atexit.register(cleanup)


def _run_until_a_death(
    pool: _Pool, function: Callable[[Task], Result], fresh: Iterator[tuple[Task, int]], lost: deque[tuple[Task, int]]
) -> Iterator[tuple[Task, Result]]:
    """Takes tasks from `lost`, then from `fresh`. If a worker dies, what was under way goes to `lost`."""
    running: dict[Future[Result], tuple[Task, int]] = {}
    while True:
        room = max(0, _TASKS_A_WORKER * pool.size() - len(running))
        lost.extend(islice(fresh, max(0, room - len(lost))))
        try:
            for _ in range(min(room, len(lost))):
                with _interrupts_held():
                    future = pool.executor.submit(function, lost[0][0])
                running[future] = lost.popleft()
        except BrokenExecutor:
            break
        if not running:
            return
        done, _ = wait(running, timeout=1, return_when=FIRST_COMPLETED)  # wakes to see whether a cluster has grown
        died = {future for future in done if isinstance(future.exception(), pool.deaths)}
        for future in done - died:
            yield running.pop(future)[0], future.result()
        if died:
            break
    lost.extend((task, deaths + 1) for task, deaths in running.values())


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


@contextlib.contextmanager
def _local(jobs: int) -> Iterator[_Pool]:
    if sys.platform == "win32":
        jobs = min(jobs, 61)  # the most that ProcessPoolExecutor takes there
    context = multiprocessing.get_context("spawn")  # a fork would copy locks that other threads hold
    lifeline, held_end = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, initializer=_start_worker, initargs=(lifeline,))
    try:
        yield _Pool(executor, lambda: jobs, (BrokenExecutor,))
    finally:
        held_end.close()
        executor.shutdown()
        lifeline.close()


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
def _cluster(scheduler: str) -> Iterator[_Pool]:
    try:
        import distributed
    except ImportError:
        message = "A cluster needs Dask: pip install 'dask[distributed]'"
        raise AzulError("bad_request", "/scheduler", message) from None
    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AzulError("bad_request", "/scheduler", f"No Dask scheduler answers at {scheduler}: {error}") from None
    # Dask logs a lost scheduler in tracebacks, and raises one of many errors, by where it notices first.
    with _muted("distributed.client", "distributed.batched", "tornado.application", "asyncio"), client:
        try:
            # The scheduler itself moves a dead worker's tasks, and raises KilledWorker only once it gives one up.
            executor = client.get_executor(pure=False)
            yield _Pool(executor, lambda: sum(client.nthreads().values()) or 1, (dask.KilledWorker,))
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | dask.comm.CommClosedError):
                raise
            message = f"The Dask scheduler at {scheduler} has gone. What was saved is kept: the same command resumes."
            raise ConnectionError(message) from None


@contextlib.contextmanager
def _muted(*names: str) -> Iterator[None]:
    before = {logger: logger.disabled for logger in map(logging.getLogger, names)}
    for logger in before:
        logger.disabled = True
    try:
        yield
    finally:
        for logger, disabled in before.items():
            logger.disabled = disabled
