"""One search, as the engine hands it to an algorithm."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import msgspec

from azul_core import AzulError, Move, Position, WrongPhase
from azul_core.machine.resources import start_thread
from azul_search.clock import Clock, Stop
from azul_search.limits import MAX_SEED, MAX_THREADS, MAX_TIME_MS, MAX_TOP, Limits, check_number
from azul_search.results import Hint, Interrupted


class SearchRequest(msgspec.Struct, frozen=True):
    """Every field is checked, and the position has a legal move."""

    position: Position
    clock: Clock  # the algorithm sets clock.best_so_far as soon as it has a move
    only: list[Move] | None = None  # legal, and no two differ only by identical factories
    top: int = 1
    nodes: int | None = None
    depth: int | None = None
    threads: int = 1
    seed: int = 0
    infinite: bool = False
    saves_time: bool = False  # on a game clock: it may end once the moves are chosen, with their values still rough


Search = Callable[[SearchRequest], Hint]


def checked_request(
    position: Position | str,
    limits: Limits,
    top: int,
    only: Iterable[Move | str] | None,
    exclude: Iterable[Move | str] | None,
    threads: int,
    seed: int,
    stop: Stop | None,
    progress: Callable[[Hint], object] | None,
    progress_ms: float,
) -> SearchRequest:
    """Checks what a hint and a rollout share, and starts the clock."""
    position = Position.parse(position)
    progress_ms = 0 if progress is None else check_number("progress_ms", progress_ms, 1, MAX_TIME_MS, whole=False)
    clock = Clock(limits.time_ms, stop, progress, progress_ms)
    top = check_number("top", top, 1, MAX_TOP)
    threads = check_number("threads", threads, 1, MAX_THREADS)
    if limits.time_ms is not None or limits.clock_ms is not None:
        threads = min(threads, _cores())  # any more would only wait for a core, and keep the answer waiting too
    seed = check_number("seed", seed, 0, MAX_SEED)
    if position.phase in ("deal", "over"):
        why = "the game is over" if position.phase == "over" else "the factories must be dealt first"
        raise WrongPhase("/position", f"There is no move to make: {why}")
    moves = None if only is exclude is None else _moves_to_search(position, only, exclude)
    return SearchRequest(position, clock, moves, top, limits.nodes, limits.depth, threads, seed, limits.infinite)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _moves_to_search(
    position: Position, only: Iterable[Move | str] | None, exclude: Iterable[Move | str] | None
) -> list[Move] | None:
    """None for all."""
    excluded = {} if exclude is None else _legal(position, exclude, "/exclude")
    if only is not None and excluded:
        raise AzulError("bad_request", "/exclude", "Give 'only' or 'exclude', not both")
    if only is not None:
        if moves := list(_legal(position, only, "/only").values()):
            return moves
        raise AzulError("bad_request", "/only", "only must list at least one move")
    if not excluded:
        return None
    if moves := [move for key, move in _legal(position, position.legal_moves(), "").items() if key not in excluded]:
        return moves
    raise AzulError("bad_request", "/exclude", "'exclude' leaves no move to search")


def _legal(position: Position, listed: Iterable[Move | str], field: str) -> dict[object, Move]:
    """By their keys."""
    moves: dict[object, Move] = {}
    for index, given in enumerate([listed] if isinstance(listed, str | Move) else listed):
        try:
            move = given if isinstance(given, Move) else Move.parse(given)
            position.play(given)
        except AzulError as error:
            raise error.under(f"{field}/{index}") from None
        moves.setdefault(move_key(position, move), move)
    return moves


def move_key(position: Position, move: Move) -> object:
    """Equal for two moves that differ only by identical factories."""
    source = position.factories[move.source - 1] if isinstance(move.source, int) else move.source
    return source, move.colour, move.line, move.column


@contextmanager
def raising_errors(clock: Clock) -> Iterator[None]:
    """Around a search. Compiled code cannot raise an error, so it leaves it with the clock, and this raises it.
    Ctrl-C becomes `Interrupted`, which carries the best moves so far."""
    try:
        yield
        if clock.error is not None:
            raise clock.error
    except KeyboardInterrupt:
        if clock.best_so_far is None:
            raise
        raise Interrupted(clock.best_so_far()) from None
    finally:
        clock.best_so_far = None  # it refers back to the clock


def run_threads(threads: int, clock: Clock, work: Callable[[int], object]) -> None:
    """Runs work(0) here and work(1), work(2)... beside it. When work(0) returns, the clock halts the others."""

    def assist(index: int) -> None:
        try:
            work(index)
        except BaseException as error:
            clock.fail(error)

    helpers = []
    try:
        for index in range(1, threads):
            helpers.append(start_thread(assist, index))
        work(0)
    finally:
        clock.halt()
        for helper in helpers:
            helper.join()
        clock.resume()
