"""Spare time goes across the deal.

Once the search sees the round's end, the choice between close moves rests on the evaluation of where their lines end.
Here the next round is dealt and played from each of those ends, on the same deals, and the values are corrected by how
much better or worse than its evaluation each one turned out.
"""

from math import log

from azul_core import Move, Position
from azul_search.alphabeta.compiled import Ranked, Searcher, shifted, win_and_margin
from azul_search.alphabeta.contest import Contender, Contest
from azul_search.request import SearchRequest

USUAL_ERROR = 1.6  # the standard deviation, in points, of the evaluation's error in the difference between two ends
LAST_ERROR = 2.6  # the same before what may be the last round, whose bonuses hang on a tile or two
CLOSE_ERRORS = 1.2  # a move this many errors behind the best is not worth a look
MOST_MOVES = 8
NODES_A_MOVE = 5000  # fewer would not tell it from the others
LEAST_TRUST = 0.6  # the longer a line, the more other ends its move may lead to
DOUBT_A_MOVE = 0.06
DEPTH_2_NODES = 40_000  # with three times as many to spare, the next round is played one depth deeper
MOST_DEPTH = 9


class Lookahead:
    """Keeps what each end's deals gave, so that a deeper search pays only for new ends."""

    def __init__(self, request: SearchRequest, spare_nodes: float) -> None:
        self._request = request
        self._depth = max(1, int(min(MOST_DEPTH, 2 + log(max(spare_nodes, 1) / DEPTH_2_NODES, 3))))
        self._most_moves = int(min(MOST_MOVES, 1 + spare_nodes / NODES_A_MOVE))
        self._margins: dict[Position, dict[int, float]] = {}  # by end and batch

    def close_moves(self, searcher: Searcher, depth: int, best: list[Ranked]) -> Contest | None:
        """`best` holds the searcher's first ranks. None unless two close moves lead to different ends of the round."""
        first_end = _end_of(self._request.position, best[0])
        if first_end.phase != "deal":
            return None
        error = USUAL_ERROR if first_end.last_round is False else LAST_ERROR
        ranked, floor = list(best), shifted(best[0][0], -CLOSE_ERRORS * error)
        for rank in range(len(ranked), min(searcher.count, self._most_moves)):
            if ranked[-1][0] <= floor or not searcher.search(depth, rank, floor):
                break
            ranked.append(searcher.ranked(rank))
        contenders = []
        for rank, (value, line) in enumerate(ranked[: self._most_moves]):
            end = _end_of(self._request.position, ranked[rank])
            if value > floor and end.phase == "deal":
                trust = max(LEAST_TRUST, 1 - DOUBT_A_MOVE * (len(line) - 1))
                contenders.append(Contender(rank, end, win_and_margin(value)[1], trust))
        margins = {each.end: self._margins.setdefault(each.end, {}) for each in contenders}
        return (
            Contest(ranked, contenders, margins, error, self._depth, self._request.seed) if len(margins) > 1 else None
        )


def _end_of(position: Position, ranked: Ranked) -> Position:
    for code in ranked[1]:
        position = position.play(Move._from_code(code))
    return position
