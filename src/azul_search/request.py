"""One search, as the engine hands it to an algorithm."""

from collections.abc import Callable

import msgspec

from azul_core import Move, Position
from azul_core.machine.resources import start_thread
from azul_search.clock import Clock


class SearchRequest(msgspec.Struct):
    """Every field is checked, and the position has a legal move."""

    position: Position
    only: list[Move] | None  # legal, and no two differ only by identical factories
    top: int
    nodes: int | None
    depth: int | None
    threads: int
    seed: int
    clock: Clock  # the algorithm sets clock.best_so_far as soon as it has a move
    confidence: float = 1  # for the win chances of the answer, not for the search
    infinite: bool = False
    saves_time: bool = False  # on a game clock: it may end once the moves are chosen, with their values still rough


def effect(position: Position, move: Move) -> object:
    """Equal for two moves that differ only by identical factories."""
    source = position.factories[move.source - 1] if isinstance(move.source, int) else move.source
    return source, move.colour, move.line, move.column


def run_threads(request: SearchRequest, work: Callable[[int], object]) -> None:
    """Runs work(0) here and work(1), work(2)... beside it. When work(0) returns, the clock halts the others."""

    def assist(index: int) -> None:
        try:
            work(index)
        except BaseException as error:
            request.clock.fail(error)

    helpers = []
    try:
        for index in range(1, request.threads):
            helpers.append(start_thread(assist, index))
        work(0)
    finally:
        request.clock.halt()
        for helper in helpers:
            helper.join()
