"""The third phase: once the search sees the round's end, spare time goes to the deals that may follow."""

from azul_search.alphabeta.compiled import INSIDE_THE_ROUND, Ranked, Searcher
from azul_search.alphabeta.contest import Contest
from azul_search.alphabeta.deepening import Iteration
from azul_search.alphabeta.lookahead import Lookahead
from azul_search.alphabeta.proving import can_solve
from azul_search.alphabeta.root import Root


class Sampling:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._lookahead: Lookahead | None = None
        self._contest: Contest | None = None

    def best(self) -> list[Ranked]:
        return self._contest.corrected()[: self._root.top] if self._contest else self._root.best

    def follow(self, found: Iteration) -> None:
        """Takes a finished depth for the answer, and samples deals if it is time to."""
        root = self._root
        if not self._contest:
            root.best, root.depth, root.rests_on = found
            if not self._is_due():
                return
        contest = self._close_moves(found) if found.rests_on else None
        if root.leader.stopped:
            return  # an earlier depth's corrected values are better than this one's bare ones
        (root.best, root.depth, root.rests_on), self._contest = found, contest
        if contest:
            root.assign(contest.sample)
            contest.sample(root.leader)

    def _is_due(self) -> bool:
        root = self._root
        if root.request.depth is not None or not root.rests_on:
            return False
        if (spare := root.spare_nodes()) < root.tuning.sampling_nodes:
            return False
        if not root.rests_on & INSIDE_THE_ROUND or spare < root.tuning.sampling_factor * root.nodes():
            return True
        return root.depth >= root.ample_depth and not can_solve(root)

    def _close_moves(self, found: Iteration) -> Contest | None:
        root = self._root
        self._lookahead = lookahead = self._lookahead or Lookahead(root.request, root.spare_nodes())
        depth = found.depth if found.rests_on & INSIDE_THE_ROUND else root.leader.full_depth()

        def assist(helper: Searcher) -> None:
            if root.search(depth, helper) is not None:
                lookahead.close_moves(helper, depth, root.ranked(helper))

        root.assign(assist)
        return lookahead.close_moves(root.leader, depth, found.best)
