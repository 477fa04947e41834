"""Adds up the sets of a match."""

from collections.abc import Sequence
from typing import Any

import msgspec

from azul_core import AzulError
from azul_core.machine.files import printable
from azul_search.lab.matches.rating import LLR_BOUND, LuckWeight, Sample, elo_of, expected_score
from azul_search.lab.matches.referee import Fault, Outcome, Terms
from azul_search.tables import row_of


class SprtReport(msgspec.Struct, frozen=True):
    elo0: float
    elo1: float
    llr: float
    bound: float
    verdict: str  # "pass", "fail" or "open"


class PlayedGame(msgspec.Struct, frozen=True):
    """One game, seen from A."""

    game: int
    set: int
    seat: int
    share: float  # of the win
    lead: int | None
    luck: float
    cut: bool
    fault: str | None  # its kind
    fault_side: str | None


class MatchReport(msgspec.Struct, frozen=True):
    """A match so far, seen from A. Intervals are at 95%. An Elo of None has no bound."""

    a: str
    b: str
    players: int
    variant: str
    seed: int
    games: int
    wins: int
    shared: int
    losses: int
    score: float
    score_interval: tuple[float, float]
    elo: float | None
    elo_interval: tuple[float | None, float | None]
    lead: float | None
    ms_a_move: tuple[float | None, float | None]
    cut: int
    faults: tuple[Fault, ...]
    sprt: SprtReport | None
    # Old pickles have none of these.
    score_without_luck: float | None = None
    score_without_luck_interval: tuple[float, float] | None = None
    score_by_seat: tuple[float, ...] = ()
    score_by_seat_intervals: tuple[tuple[float, float], ...] = ()
    played: tuple[PlayedGame, ...] | msgspec.UnsetType = msgspec.UNSET  # only in the report that a match returns
    factory_count: int | None = None  # None for the usual count

    def rows(self) -> list[dict[str, Any]]:
        """A row for each game, as in `pandas.DataFrame(report.rows())`."""
        if self.played is msgspec.UNSET:
            raise AzulError("bad_request", "", "Only the report that `match` returns lists its games")
        return list(map(row_of, self.played))

    def __repr__(self) -> str:
        low, high = self.score_interval
        score = f"{self.score:.1%} (95% interval {low:.1%} to {high:.1%})"
        forfeits = f", {len(self.faults)} of them forfeited" if self.faults else ""
        return f"<Match: {self.a} scores {score} against {self.b} in {self.games} games{forfeits}>"


class Standings:
    def __init__(self, terms: Terms, sprt: tuple[float, float] | None) -> None:
        self._terms, self._sprt = terms, sprt
        self._sample, self._without_luck, self._luck_weight = Sample(), Sample(), LuckWeight()
        self._seats = [Sample() for _ in range(terms.players)]
        self._wins = self._losses = self._cut = self._lead = 0
        self._timed, self._seconds = [0, 0], [0.0, 0.0]
        self._faults: list[Fault] = []
        self.played: list[PlayedGame] = []

    def add(self, outcomes: Sequence[Outcome]) -> None:
        """The games of a set, in the order of A's seats."""
        share = sum(outcome.share for outcome in outcomes) / len(outcomes)
        luck = sum(outcome.luck for outcome in outcomes) / len(outcomes)
        self._without_luck.add(share - self._luck_weight.value * luck)
        if self._sample.count:
            self._luck_weight.add(luck, share - self._sample.mean)
        self._sample.add(share)
        for seat, outcome in enumerate(outcomes, 1):
            self._seats[seat - 1].add(outcome.share)
            fault = (outcome.fault.kind, outcome.fault.side) if outcome.fault else (None, None)
            whose = len(self.played) + 1, self._sample.count, seat
            self.played.append(PlayedGame(*whose, outcome.share, outcome.lead, outcome.luck, outcome.cut, *fault))
            self._wins += outcome.share == 1
            self._losses += outcome.share == 0
            self._cut += outcome.cut
            self._lead += outcome.lead or 0
            if outcome.fault:
                self._faults.append(outcome.fault)
            for side in range(2):
                self._timed[side] += outcome.timed[side]
                self._seconds[side] += outcome.seconds[side]

    def report(self) -> MatchReport:
        terms, score, (low, high) = self._terms, self._sample.mean, self._sample.interval()
        games = self._sample.count * terms.players
        return MatchReport(
            a=printable(str(terms.a)),
            b=printable(str(terms.b)),
            players=terms.players,
            variant=terms.variant,
            seed=terms.seed,
            games=games,
            wins=self._wins,
            shared=games - self._wins - self._losses,
            losses=self._losses,
            score=round(score, 4),
            score_interval=_interval(self._sample),
            elo=self._elo(score),
            elo_interval=(self._elo(low), self._elo(high)),
            lead=_average(self._lead, games - len(self._faults)),
            ms_a_move=(self._ms_a_move(0), self._ms_a_move(1)),
            cut=self._cut,
            faults=tuple(self._faults),
            sprt=self._test(*self._sprt) if self._sprt else None,
            score_without_luck=round(self._without_luck.mean, 4),
            score_without_luck_interval=_interval(self._without_luck),
            score_by_seat=tuple(round(seat.mean, 4) for seat in self._seats),
            score_by_seat_intervals=tuple(map(_interval, self._seats)),
            factory_count=terms.factory_count,
        )

    def _elo(self, score: float) -> float | None:
        elo = elo_of(score, self._terms.players)
        return None if elo is None else round(elo, 1) + 0.0  # never -0.0

    def _ms_a_move(self, side: int) -> float | None:
        return _average(1000 * self._seconds[side], self._timed[side])

    def _test(self, elo0: float, elo1: float) -> SprtReport:
        llr = self._sample.llr(*(expected_score(elo, self._terms.players) for elo in (elo0, elo1)))
        verdict = "pass" if llr >= LLR_BOUND else "fail" if llr <= -LLR_BOUND else "open"
        return SprtReport(elo0, elo1, round(llr, 3), round(LLR_BOUND, 3), verdict)


def _interval(sample: Sample) -> tuple[float, float]:
    low, high = sample.interval()
    return round(low, 4), round(high, 4)


def _average(total: float, count: int) -> float | None:
    return round(total / count, 2) if count else None
