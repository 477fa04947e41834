"""What every call on many positions needs: their states, and threads to share the rows."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from azul_core import AzulError, Position
from azul_core.batch import Actions, Batch
from azul_core.batch.states import States, position_at, states_of
from azul_core.machine.vector_paths import load
from azul_search.clock import Stop
from azul_search.engine import Engine, shared_engine
from azul_search.workers import Workers, ordered_map

if TYPE_CHECKING:
    from azul_search.batch import _loops
else:
    _loops = load("azul_search.batch._loops")

loops = _loops
NO_MOVE = -1


class Positions:
    """A batch as it stands now, or a list of positions that share their rules."""

    def __init__(self, given: Batch | Iterable[Position | str]) -> None:
        if isinstance(given, Batch):
            self.states: States = given._states()
        elif isinstance(given, Iterable) and not isinstance(given, str | dict):
            self.states = states_of(list(given))
        else:
            message = f"positions must be a Batch or a list of positions, not {type(given).__name__}"
            raise AzulError("bad_request", "/positions", message)
        self.first = first = self[0]
        center = given.actions._center if isinstance(given, Batch) else "last"
        self._kind = first.player_count, first.variant, len(first.factories), center

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, index: int) -> Position:
        return position_at(self.states, index)

    def have_moves(self) -> NDArray[np.bool_]:
        out = np.empty(len(self), np.uint8)
        _loops.have_moves(self.states, out)
        return out.view(np.bool_)

    @property
    def action_count(self) -> int:
        return int(_by_code(*self._kind)[0].max()) + 1

    def actions(self, codes: NDArray[np.int16]) -> NDArray[np.int64]:
        return _by_code(*self._kind)[0][codes]

    def texts(self, codes: NDArray[np.int16]) -> NDArray[np.str_]:
        return _by_code(*self._kind)[1][codes]


@cache
def _by_code(players: int, variant: str, factories: int, center: str) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
    """Each packed move's action and text. The last entries are for NO_MOVE."""
    moves = Actions(players, variant=variant, factory_count=factories, center=center)._moves
    codes = [move._code for move in moves]
    actions, texts = np.full(max(codes) + 2, -1, np.int64), np.full(max(codes) + 2, "", "U3")
    actions[codes], texts[codes] = range(len(moves)), [str(move) for move in moves]
    return actions, texts


def engine_or_usual(engine: Engine | None) -> Engine:
    if engine is not None and not isinstance(engine, Engine):
        raise AzulError("bad_request", "/engine", f"engine must be an Engine, not {type(engine).__name__}")
    return shared_engine() if engine is None else engine


def share_out(
    count: int, size: int, threads: int, stop: Stop | None, work: Callable[[slice, int, Stop], object]
) -> None:
    """Calls work(rows, thread, stop) for up to `size` rows at a time. After a stop or an error no more are begun."""
    if stop is not None and not isinstance(stop, Stop):
        raise AzulError("bad_request", "/stop", f"stop must be a Stop, not {type(stop).__name__}")
    size = max(min(size, -(-count // threads)), size // 8, 1)  # even a short list is shared, where a thread pays
    workers = Workers(max(1, min(threads, -(-count // size))), stop)
    free = list(range(workers.jobs))

    def take_turn(start: int) -> None:
        thread = free.pop()
        try:
            work(slice(start, start + size), thread, workers.halt)
        finally:
            free.append(thread)

    for _ in ordered_map(take_turn, range(0, count, size), workers):
        pass
