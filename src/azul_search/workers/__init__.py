"""Work over many positions or games: one ordered map, on threads, on processes or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice, takewhile
from typing import TYPE_CHECKING, TypeVar

from azul_search.clock import Stop

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Task = TypeVar("Task")
Result = TypeVar("Result")

ATTEMPTS = 5  # a task whose turn it is at this many deaths is taken to be their cause


class Workers:
    """Threads of this process. `stop` ends their work early. A long task watches `halt`, which an error sets too."""

    deaths: tuple[type[BaseException], ...] = ()  # what a task raises when its worker died

    def __init__(self, jobs: int, stop: Stop | None = None) -> None:
        self.jobs, self.stop, self.is_alone = jobs, stop or Stop(), jobs == 1
        self.halt = self.stop if self.is_alone else Stop()
        self.nap = 0.002 if stop else 1.0  # seconds between looks at the stop, and at a cluster's size

    def room(self) -> int:
        """How many tasks to hand out: enough that one slow task does not leave the other workers idle."""
        return 32 * self.jobs

    @contextmanager
    def open(self) -> Iterator[None]:
        from concurrent.futures import ThreadPoolExecutor  # a single hint starts sooner without it

        self._executor: Executor = ThreadPoolExecutor(self.jobs)
        try:
            yield
        finally:
            self.wind_down()
            self._executor.shutdown()

    def submit(self, function: Callable[[Task], Result], task: Task) -> "Future[Result]":
        try:
            return self._executor.submit(function, task)
        except RuntimeError:
            raise MemoryError("The system has no room for another thread") from None

    def wind_down(self) -> bool:
        """Begins no more tasks. Whether those under way now end soon, with a result."""
        self._executor.shutdown(wait=False, cancel_futures=True)
        self.halt.set()
        return True


def ordered_map(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: Workers
) -> Generator[tuple[Task, Result], None, None]:
    """Yields each task with its result, in order. `tasks` may be endless, and closing the generator ends the workers.

    After a stop or Ctrl-C, threads still yield the tasks that they had begun.
    """
    tasks = takewhile(lambda _: not workers.stop.is_set(), tasks)
    if workers.is_alone:
        yield from ((task, function(task)) for task in tasks)
        return
    queue: deque[tuple[Task, Future[Result]]] = deque()
    deaths = 0

    def begun() -> Iterator[tuple[Task, Result]]:
        if workers.wind_down():
            yield from ((task, future.result()) for task, future in queue if not future.cancelled())

    while deaths < ATTEMPTS:
        with workers.open():
            try:
                for index, (task, future) in enumerate(list(queue)):
                    if not future.done() or future.cancelled() or future.exception():
                        queue[index] = task, workers.submit(function, task)
                while not workers.stop.is_set():
                    room = max(0, workers.room() - len(queue))
                    queue.extend((task, workers.submit(function, task)) for task in islice(tasks, room))
                    if not queue:
                        return
                    task, future = queue[0]
                    with suppress(TimeoutError):
                        future.exception(workers.nap)
                    if future.done():
                        result, deaths = future.result(), 0
                        queue.popleft()
                        yield task, result
            except workers.deaths:
                deaths += 1
                continue
            except KeyboardInterrupt:
                yield from begun()
                raise
            yield from begun()
            return
    causes = 'They may be short of memory, or a script lacks its if __name__ == "__main__"'
    raise ChildProcessError(f"Workers died {ATTEMPTS} times on one task. {causes}.")
