"""What is counted after each of two moves, and how surely the counts differ."""

from collections.abc import Iterator, Sequence
from math import hypot, sqrt
from operator import sub
from typing import Literal, NamedTuple

import msgspec

from azul_core.position import BONUSES
from azul_search.rollouts.pairs import LINES, STRENGTHS, Outcome
from azul_search.rollouts.points import COLUMNS, FULL_COLOURS, SPACES, RoundEnd, average, points_of

LEAST_AGREEMENT = 0.2  # the share of a difference that each player must show

What = Literal[
    "floor_now", "tiles_now", "line", "free", "waiting", "unfinished", "marker", "ends", "lead",  # at this round's end
    "floors", "tiles", "placed", "runs", "rows", "columns", "column", "colours", "colour",  # at the game's end
]  # fmt: skip
LATER_TOTALS: tuple[What, ...] = ("tiles", "floors")


class Figure(NamedTuple):
    what: What
    seat: int
    number: int = 0  # of a line, a column or a colour, from 1


class Scale(NamedTuple):
    points: float  # what one unit is worth to its seat; a rough guess for what is no score itself
    spread: float  # usual between two ends of a round
    bias: float  # how far quick players may move a difference


SCALES: dict[What, Scale] = {
    "floor_now": Scale(-1, 1.5, 0.2),
    "tiles_now": Scale(1, 2, 0.35),
    "line": Scale(1, 0.5, 0.1),
    "free": Scale(0, 0.5, 0.1),
    "waiting": Scale(0.5, 1.5, 0.3),
    "unfinished": Scale(-1, 0.7, 0.15),
    "lead": Scale(0, 3, 0.5),
    "marker": Scale(1, 0.5, 0.1),
    "ends": Scale(5, 0.5, 0.1),
    "floors": Scale(-1, 1.5, 0.15),
    "tiles": Scale(1, 3, 0.3),
    "placed": Scale(0, 0.7, 0.08),
    "runs": Scale(0, 0.3, 0.04),
    "rows": Scale(BONUSES["row"], 0.4, 0.05),
    "columns": Scale(BONUSES["column"], 0.3, 0.025),
    "column": Scale(BONUSES["column"], 0.25, 0.025),
    "colours": Scale(BONUSES["colour"], 0.2, 0.015),
    "colour": Scale(BONUSES["colour"], 0.15, 0.015),
}


class Gap(NamedTuple):
    """A figure's mean after each move."""

    better: float
    worse: float
    error: float  # of their difference
    is_steady: bool = True  # the players of every strength agree on its sign

    @property
    def size(self) -> float:
        return self.better - self.worse

    @property
    def errors(self) -> float:
        return abs(self.size) / self.error if self.is_steady else 0


class Difference(msgspec.Struct, frozen=True, kw_only=True):
    """One figure of one seat, as a mean after each of the two moves."""

    figure: What
    seat: int
    cause: What | None  # another figure that its sentence names
    number: int | None  # of the line, of the column, or of the colour in BYRKW
    better: float
    worse: float
    error: float  # of the gap between them
    for_better: bool  # false for the price of the better move


def gaps(better: Sequence[Outcome], worse: Sequence[Outcome]) -> dict[Figure, Gap]:
    """The games of one end of the round go together, so the error is taken between those ends."""
    ones, others = ([dict(_figures(outcome)) for outcome in outcomes] for outcomes in (better, worse))
    found, haste = {}, sqrt(max(LINES / len(ones), 1))  # a lower effort has weaker players too
    in_the_round = dict(_in_the_round(better[0].end))
    for figure in ones[0]:
        one, other, scale = [each[figure] for each in ones], [each[figure] for each in others], SCALES[figure.what]
        means = average(one), average(other)
        sizes, size = list(map(sub, one, other)), means[0] - means[1]
        squares = sum([(each - size) ** 2 for each in sizes])
        by_player = [average(sizes[first :: len(STRENGTHS)]) for first in range(min(len(STRENGTHS), len(sizes)))]
        is_steady = all(each * size > LEAST_AGREEMENT * size**2 for each in by_player)
        spread = scale.spread * (1 if figure in in_the_round else haste)  # and fewer games from each end
        noise = sqrt(squares + spread**2) / max(len(one) - 1, 1)
        found[figure] = Gap(*means, hypot(noise, haste * scale.bias), is_steady)
    return found


def gaps_in_the_round(better: RoundEnd, worse: RoundEnd) -> dict[Figure, Gap]:
    """Along one expected line for each move, with no game played."""
    one, other = dict(_in_the_round(better)), dict(_in_the_round(worse))
    return {figure: Gap(one[figure], other[figure], SCALES[figure.what].bias) for figure in one}


def _figures(outcome: Outcome) -> Iterator[tuple[Figure, float]]:
    yield from _in_the_round(outcome.end)
    for seat, ledger in enumerate(outcome.ledgers, 1):
        tally, wall = outcome.end.untiled.tally(seat), "".join(outcome.end.after.boards[seat - 1].wall)
        later = points_of(tally.score - tally.bonus * tally.ends_game, ledger, 0)
        placed = sum(ledger[SPACES]) - len(wall.replace(".", ""))
        yield Figure("placed", seat), placed
        yield Figure("runs", seat), later.tiles / max(placed, 1)
        yield Figure("colours", seat), later.colours / BONUSES["colour"]
        yield Figure("tiles", seat), later.tiles
        yield Figure("floors", seat), -later.floors
        yield Figure("rows", seat), later.rows / BONUSES["row"]
        yield Figure("columns", seat), later.columns / BONUSES["column"]
        for number, (column, colour) in enumerate(zip(ledger[COLUMNS], ledger[FULL_COLOURS], strict=True), 1):
            yield Figure("column", seat, number), column
            yield Figure("colour", seat, number), colour


def _in_the_round(end: RoundEnd) -> Iterator[tuple[Figure, float]]:
    goes_on, scores = end.after.phase != "over", end.after.scores
    for seat, (score, board) in enumerate(zip(end.scores, end.after.boards, strict=True), 1):
        yield Figure("floor_now", seat), score.floor
        yield Figure("tiles_now", seat), score.tiles
        for line, tiles in enumerate(board.lines, 1):
            yield Figure("free", seat, line), not (goes_on and 0 < len(tiles) < line / 2)
            yield Figure("line", seat, line), line in score.lines
        waiting = [len(tiles) for size, tiles in enumerate(board.lines, 1) if goes_on and 0 < len(tiles) < size]
        yield Figure("waiting", seat), sum(waiting)
        yield Figure("unfinished", seat), len(waiting)
        yield Figure("lead", seat), scores[seat - 1] - max(scores[: seat - 1] + scores[seat:])
        yield Figure("marker", seat), goes_on and end.untiled.marker == seat
        yield Figure("ends", seat), not goes_on
