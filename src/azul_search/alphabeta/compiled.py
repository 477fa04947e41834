"""The compiled search, as built for this processor."""

from typing import TYPE_CHECKING

from azul_core.machine.paths import load

if TYPE_CHECKING:
    from azul_search.alphabeta import _root
else:
    _root = load("azul_search.alphabeta._root")

Searcher = _root.Searcher
INSIDE_THE_ROUND = _root.INSIDE_THE_ROUND
shifted = _root.shifted
win_and_margin = _root.win_and_margin

Ranked = tuple[int, list[int]]  # a move's value, and its line as packed moves
