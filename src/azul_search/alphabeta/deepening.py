"""The first phase: iterative deepening for the best n moves."""

from functools import partial
from typing import NamedTuple

from azul_search.alphabeta.compiled import INSIDE_THE_ROUND, Ranked, Searcher
from azul_search.alphabeta.root import Root


class Iteration(NamedTuple):
    best: list[Ranked]
    depth: int
    rests_on: int


def iterate(root: Root, depth: int) -> Iteration | None:
    """None if a limit cut it short."""
    full = root.leader.full_depth()
    if not root.helpers_deepen or depth == full:
        root.assign(partial(_deepen, root, depth))
        root.helpers_deepen = True
    rests_on = root.search(depth, root.leader)
    if rests_on is None:
        # A move that has beaten the best one at the new depth counts. Several would not be comparable.
        if root.top == 1:
            root.best = [root.leader.ranked(0)]
        return None
    # A jump to the full depth is reported as the least depth that has room for every line.
    return Iteration(root.ranked(root.leader), max(root.depth, root.ample_depth) if depth == full else depth, rests_on)


def _deepen(root: Root, first: int, helper: Searcher) -> None:
    for depth in range(first, helper.full_depth() + 1):
        if not (root.search(depth, helper) or 0) & INSIDE_THE_ROUND:
            return
