"""The compiled search, as built for this processor."""

from typing import TYPE_CHECKING, NamedTuple

from azul_core import Move
from azul_core.machine.vector_paths import load

if TYPE_CHECKING:
    from azul_search.alphabeta import _root
else:
    _root = load("azul_search.alphabeta._root")

RootMoves = _root.RootMoves
Searcher = _root.Searcher
HORIZON = _root.HORIZON
outcome = _root.outcome
shifted = _root.shifted
win_and_margin = _root.win_and_margin


class Line(NamedTuple):
    """A move of the root, the play that is expected after it, and its value for the root's player."""

    value: int  # see values.pxd
    moves: tuple[Move, ...]
    rests_on: int


def line_at(moves: RootMoves, rank: int) -> Line:
    return Line(*moves.ranked(rank))


def by_value(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: -line.value)
