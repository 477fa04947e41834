"""The compiled search, as built for this processor."""

from typing import TYPE_CHECKING

from azul_core.machine.paths import load

if TYPE_CHECKING:
    from azul_search.alphabeta import _node
else:
    _node = load("azul_search.alphabeta._node")

Searcher = _node.Searcher
INSIDE_THE_ROUND = _node.INSIDE_THE_ROUND
shifted = _node.shifted
win_and_margin = _node.win_and_margin

Ranked = tuple[int, list[int]]  # a move's value, and its line as packed moves
