"""Compares the ends of close moves' lines on the same deals, and corrects their values by what comes of them."""

import itertools
from operator import mul
from typing import NamedTuple

from azul_core import Position
from azul_search.alphabeta.compiled import Ranked, Searcher, shifted

NOISE = 5.5  # the standard deviation, in points, of the difference between two ends on one deal
SURE_ERRORS = 2.0  # a move is dropped once it has fallen this many of its remaining errors behind
DEALS_A_BATCH = 4
MOST_BATCHES = 500


class Contender(NamedTuple):
    rank: int
    end: Position
    margin: float  # by the evaluation
    trust: float


class Contest:
    """`margins` holds each end's results by batch, and gains the new ones. Any number of threads may sample."""

    def __init__(
        self,
        ranked: list[Ranked],
        contenders: list[Contender],
        margins: dict[Position, dict[int, float]],
        error: float,
        depth: int,
        seed: int,
    ) -> None:
        self._ranked, self._contenders, self._margins = ranked, contenders, margins
        self._error, self._depth, self._seed = error, depth, seed
        self._batches = itertools.count()

    def sample(self, searcher: Searcher) -> None:
        """Goes on until a limit, or until the best move is clear."""
        ends = self._open_ends()
        while len(ends) > 1 and (batch := next(self._batches)) < MOST_BATCHES:
            first = (self._seed * MOST_BATCHES + batch) * DEALS_A_BATCH % 2**64
            due = [end for end in ends if batch not in self._margins[end]]
            for end in due:
                margin = searcher.margin_after_deals(end, first, DEALS_A_BATCH, self._depth)
                if searcher.stopped:
                    return
                self._margins[end][batch] = margin
            if due:
                ends = self._open_ends()

    def corrected(self) -> list[Ranked]:
        """All the ranked moves, best first."""
        ranked = list(self._ranked)
        for each, (value, _) in zip(self._contenders, self._standings(), strict=True):
            ranked[each.rank] = (value, ranked[each.rank][1])
        return sorted(ranked, reverse=True)

    def _open_ends(self) -> list[Position]:
        standings = self._standings()
        best = max((value for value, _ in standings), default=0)
        hopes = (shifted(value, SURE_ERRORS * error) for value, error in standings)
        return list({each.end: None for each, hope in zip(self._contenders, hopes, strict=True) if hope >= best})

    def _standings(self) -> list[tuple[int, float]]:
        """For each contender: its corrected value, and the error that is left in it."""
        sampled = [self._margins[each.end].copy() for each in self._contenders]
        # Each is measured against the most sampled end on the same deals, which takes out their luck.
        base = max(sampled, key=len, default={})
        surprises, shares = [], []
        for each, margins in zip(self._contenders, sampled, strict=True):
            leads = [margin - base[batch] for batch, margin in margins.items() if batch in base]
            deals = len(leads) * DEALS_A_BATCH
            surprises.append(sum(leads) / max(len(leads), 1) - each.margin)
            shares.append(deals / (deals + (NOISE / self._error) ** 2))
        common = sum(map(mul, shares, surprises)) / (sum(shares) or 1)
        return [
            (
                shifted(self._ranked[each.rank][0], each.trust * share * (surprise - common)),
                each.trust * self._error * (1 - share) ** 0.5,
            )
            for each, surprise, share in zip(self._contenders, surprises, shares, strict=True)
        ]
