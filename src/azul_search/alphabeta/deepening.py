"""Iterative deepening for the best n moves."""

from functools import partial

from azul_search.alphabeta.compiled import HORIZON, Searcher
from azul_search.alphabeta.root import Root


def deepen(root: Root, depth: int) -> None:
    """Searches to this depth, and takes what it finds for the root's best lines."""
    full = root.leader.full_depth()
    if not root.helpers_deepen or depth == full:
        root.assign(partial(_keep_deepening, root, depth))
        root.helpers_deepen = True
    ranks, rests_on = search_ranks(root.leader, depth, root.top)
    if ranks < root.top:
        # A move that has beaten the best one at the new depth counts. Several would not be comparable, unless proved.
        if root.top == 1 or (depth == full and not rests_on):
            done = root.lines(root.leader, max(ranks, 1))
            known = {line.moves[0] for line in done}
            root.best = [*done, *(line for line in root.best if line.moves[0] not in known)][: root.top]
        return
    root.best, root.rests_on = root.lines(root.leader, root.top), rests_on
    # A jump to the full depth is reported as the least depth that has room for every line.
    root.depth = max(root.depth, root.ample_depth) if depth == full else depth


def search_ranks(searcher: Searcher, depth: int, top: int) -> tuple[int, int]:
    """How many of the best moves were found before any limit, and what they rest on."""
    rests_on = 0
    for rank in range(top):
        if not searcher.search(searcher.moves, depth, rank):
            return rank, rests_on if rank else HORIZON
        rests_on |= searcher.moves.rests_on
    return top, rests_on


def _keep_deepening(root: Root, first: int, helper: Searcher) -> None:
    for depth in range(first, helper.full_depth() + 1):
        ranks, rests_on = search_ranks(helper, depth, root.top)
        if ranks < root.top or not rests_on & HORIZON:
            return
