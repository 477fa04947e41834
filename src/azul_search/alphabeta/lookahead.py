"""Spare time goes across the deal.

Once a round is searched out, the choice between close moves rests on the evaluation of where their lines end. Here
the next round is dealt and played from each of those ends, on the same deals, and the values are corrected by how much
better or worse than its evaluation each one turned out.
"""

import itertools
from typing import Self

from azul_core import Move, Position
from azul_search.alphabeta.compiled import Ranked, Searcher, shifted, win_and_margin
from azul_search.task import Task

CLOSE_POINTS = 2
MOST_MOVES = 4
TRUST = 0.6  # a line's end is only one of those that its move may lead to
HALF_TRUST_DEALS = 20
NOISE_POINTS = 6  # about the standard deviation, in one deal, of the difference between two lines
SURE_DEVIATIONS = 2.5
FEWEST_DEALS = 32
MOST_DEALS = 20_000


class Lookahead:
    def __init__(self, task: Task, ranked: list[Ranked], ends: dict[int, Position]) -> None:
        self._seed = task.seed
        self._ranked = ranked
        self._ends = ends  # by rank, for the moves that are sampled
        self._deals = itertools.count()
        self._margins: list[list[float]] = []  # by deal and end; threads only append

    @classmethod
    def of_close_moves(cls, task: Task, searcher: Searcher, best: list[Ranked]) -> Self | None:
        """`best` holds the searcher's first ranks. None if no second move is close."""
        ranked, floor = list(best), shifted(best[0][0], -CLOSE_POINTS)
        ends: dict[int, Position] = {}
        for rank in range(min(searcher.count, 2 * MOST_MOVES)):
            if rank == len(ranked):
                if not searcher.search(searcher.full_depth(), rank, floor):
                    break
                ranked.append(searcher.ranked(rank))
            end = task.position
            for code in ranked[rank][1]:
                end = end.play(Move._from_code(code))
            if ranked[rank][0] <= floor or end.phase != "deal" or len(ends) == MOST_MOVES:
                break
            ends[rank] = end
        return cls(task, ranked, ends) if len(set(ends.values())) > 1 else None

    def sample(self, searcher: Searcher) -> None:
        """Samples deals until a limit, or until the best move is clear. Any number of threads may run it."""
        while (deal := next(self._deals)) < MOST_DEALS and not (deal % 8 == 0 and self._is_clear()):
            seed = (self._seed * MOST_DEALS + deal) % 2**64
            margins = {end: searcher.margin_after_deal(end, seed) for end in dict.fromkeys(self._ends.values())}
            if searcher.stopped:
                return
            self._margins.append([margins[end] for end in self._ends.values()])

    def corrected(self) -> list[Ranked]:
        """All the ranked moves, best first."""
        deals = self._margins[:]
        if not deals:
            return self._ranked
        surprises = [
            sum(margins) / len(deals) - win_and_margin(self._ranked[rank][0])[1]
            for rank, margins in zip(self._ends, zip(*deals, strict=True), strict=True)
        ]
        # What the ends share is the luck of these deals.
        shared, trust = sum(surprises) / len(surprises), TRUST * len(deals) / (len(deals) + HALF_TRUST_DEALS)
        ranked = list(self._ranked)
        for rank, surprise in zip(self._ends, surprises, strict=True):
            ranked[rank] = (shifted(ranked[rank][0], trust * (surprise - shared)), ranked[rank][1])
        return sorted(ranked, reverse=True)

    def _is_clear(self) -> bool:
        deals = len(self._margins)
        if deals < FEWEST_DEALS:
            return False
        (first, _), (second, _), *_ = self.corrected()
        return first > shifted(second, SURE_DEVIATIONS * TRUST * NOISE_POINTS / deals**0.5)
