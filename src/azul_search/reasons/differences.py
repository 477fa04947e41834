"""Picks the few figures that tell why one move beats another."""

from collections.abc import Mapping, Sequence
from math import copysign, exp
from typing import Self

import msgspec
from msgspec.structs import replace

from azul_core import Move, Position
from azul_search.reasons.figures import LATER_TOTALS, SCALES, Difference, Figure, Gap, What, gaps, gaps_in_the_round
from azul_search.reasons.kinds import Kind
from azul_search.reasons.names import named
from azul_search.reasons.sentences import NOTHING_CLEAR, sentence
from azul_search.results import Reached
from azul_search.rollouts.pairs import Outcome, mean_of
from azul_search.rollouts.points import SCORE, reached_of, round_end

# Some 20 figures are tried for each seat, so two errors would let noise through in most comparisons.
CLEAR_ERRORS = 3.0
LEAST_POINTS = 0.6
MOST_GAMES = 0.65
MOST_FOR, MOST_AGAINST = 3, 1
PLAINER = 1.6  # a point counts this much more in this round, and again on the mover's own board: both are easier to see
RIVALS_REACH = 10  # an opponent who ends this many points behind the best one matters about a third as much

_KINDS: dict[What, Kind] = {
    "floor_now": "floor",
    "floors": "floor",
    "tiles_now": "open_line",
    "waiting": "open_line",
    "unfinished": "open_line",
    "tiles": "wall",
    "rows": "bonus",
    "columns": "bonus",
    "column": "bonus",
    "colour": "bonus",
    "marker": "marker",
    "ends": "ending",
}
_LATER: tuple[What, ...] = ("tiles", "floors", "rows", "columns", "colours")
# What may explain a difference, the plainest first.
_CAUSES: dict[What, tuple[What, ...]] = {
    "tiles_now": ("line",),
    "tiles": ("free", "placed", "runs"),
    "floors": ("free",),
    "unfinished": ("free",),
}
_TOTALS: dict[What, What] = {"column": "columns", "colour": "colours"}


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """Why one move beats another."""

    better: Move
    worse: Move
    games: int  # for each move; 0 if it was stopped
    sentences: tuple[str, ...]  # one for each difference, or else one that says that nothing is clear
    differences: tuple[Difference, ...] = ()  # the one to lead with first; none if nothing clear speaks for `better`
    kind: Kind | None = None  # of the mistake that the worse move is
    better_reached: tuple[Reached, ...] = ()  # by seat
    worse_reached: tuple[Reached, ...] = ()

    def with_names(self, names: Sequence[str], old_names: Sequence[str] = ()) -> Self:
        return replace(self, sentences=named(self.sentences, names, old_names))


def compared(position: Position, moves: Sequence[Move], outcomes: Sequence[Sequence[Outcome]]) -> Comparison:
    """The better move comes first in both."""
    ledgers = list(map(mean_of, outcomes))
    finals = [(one[SCORE] + other[SCORE]) / 2 for one, other in zip(*ledgers, strict=True)]
    differences = _Choice(position.to_move, gaps(*outcomes), finals).differences()
    better_reached, worse_reached = (
        tuple([reached_of([round(mean, 2) for mean in ledger]) for ledger in seats]) for seats in ledgers
    )
    return Comparison(
        better=moves[0],
        worse=moves[1],
        games=min(sum(each.games for each in own) for own in outcomes),
        sentences=tuple(map(sentence, differences)) or (NOTHING_CLEAR,),
        differences=differences,
        kind=_kind(differences, position.to_move),
        better_reached=better_reached,
        worse_reached=worse_reached,
    )


def kind_by_lines(position: Position, better_line: Sequence[Move], worse_line: Sequence[Move]) -> Kind | None:
    """For a move that was never played out: by the figures of the two expected lines."""
    ends = round_end(position, better_line), round_end(position, worse_line)
    choice = _Choice(position.to_move, gaps_in_the_round(*ends), ends[0].after.projected())
    return _kind(choice.differences(), position.to_move)


def _kind(differences: Sequence[Difference], mover: int) -> Kind | None:
    if not differences:
        return None
    return _KINDS[differences[0].figure] if differences[0].seat == mover else "denial"


def _is_vague(difference: Difference) -> bool:
    """A total of later rounds with no cause gives a player nothing to look at."""
    return difference.figure in LATER_TOTALS and not difference.cause


class _Choice:
    def __init__(self, mover: int, found: Mapping[Figure, Gap], finals: Sequence[float]) -> None:
        self._mover, self._gaps = mover, found
        rival = max(score for seat, score in enumerate(finals, 1) if seat != mover)
        self._weights = {seat: -exp((score - rival) / RIVALS_REACH) for seat, score in enumerate(finals, 1)}
        self._weights[mover] = 1

    def differences(self) -> tuple[Difference, ...]:
        clear = [each for each in self._gaps if self._is_clear(each) and self._stands_alone(each)]
        clear.sort(key=self._rank)
        gains = [each for each in clear if self._points(each) > 0][:MOST_FOR]
        prices = [each for each in clear if self._points(each) < 0][:MOST_AGAINST]
        told = sorted(map(self._difference, gains), key=_is_vague)
        return (*told, *map(self._difference, prices)) if gains else ()

    def _rank(self, figure: Figure) -> float:
        return -abs(self._points(figure)) * PLAINER ** (figure.what.endswith("_now") + (figure.seat == self._mover))

    def _points(self, figure: Figure) -> float:
        """What the difference is worth to the mover. To end the game is worth something only to one who leads."""
        gap = self._gaps.get(figure)
        if gap is None:
            return 0
        points = gap.size * SCALES[figure.what].points * self._weights[figure.seat]
        if figure.what in _TOTALS:  # one bonus in place of another is no gain
            total = self._points(Figure(_TOTALS[figure.what], figure.seat))
            return min(points, total, key=abs) if points * total > 0 else 0
        if figure.what == "ends":
            lead = self._gaps[Figure("lead", self._mover)]
            return points if (lead.better if gap.size > 0 else lead.worse) > 0 else -points
        return points

    def _is_clear(self, figure: Figure) -> bool:
        return self._gaps[figure].errors >= CLEAR_ERRORS and abs(self._points(figure)) >= LEAST_POINTS

    def _stands_alone(self, figure: Figure) -> bool:
        """False for what another figure says better, and for a gain that later rounds do not bear out."""
        what, seat, _ = figure
        points, is_played_on = self._points(figure), Figure("tiles", seat) in self._gaps
        match what:
            case "line" | "colours":
                return False
            case "marker" | "ends":
                return seat == self._mover
            case "columns":
                return not any(
                    each.what == "column" and each.seat == seat and self._is_clear(each) for each in self._gaps
                )
            case "waiting" | "unfinished":
                return is_played_on and points * sum(self._points(Figure(each, seat)) for each in _LATER) > 0
        return True

    def _difference(self, figure: Figure) -> Difference:
        gap, cause = self._gaps[figure], self._cause(figure)
        return Difference(
            figure=figure.what,
            seat=figure.seat,
            cause=cause.what if cause else None,
            number=(cause or figure).number or None,
            better=round(gap.better, 3),
            worse=round(gap.worse, 3),
            error=round(gap.error, 3),
            for_better=self._points(figure) > 0,
        )

    def _cause(self, figure: Figure) -> Figure | None:
        """One that goes the same way for that seat. What is said of a line must hold in most games."""
        sign = copysign(1, self._gaps[figure].size * SCALES[figure.what].points)
        for what in _CAUSES.get(figure.what, ()):
            sizes = {
                each: sign * gap.size
                for each, gap in self._gaps.items()
                if each[:2] == (what, figure.seat) and gap.errors >= CLEAR_ERRORS
            }
            if causes := [each for each, size in sizes.items() if size > MOST_GAMES * bool(each.number)]:
                return max(causes, key=sizes.__getitem__)
        return None
