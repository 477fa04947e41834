"""Runs a match: hands out its sets, counts them in order, and stops when the test has an answer."""

import contextlib
import functools
import math
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Unpack

from msgspec.structs import replace

from azul_core import AzulError, Position
from azul_search.lab.matches import lineups
from azul_search.lab.matches.journal import open_journal
from azul_search.lab.matches.players import make_player
from azul_search.lab.matches.referee import SIDES, Outcome, Table, Terms
from azul_search.lab.matches.report import MatchReport, Standings
from azul_search.lab.matches.sides import parse_side
from azul_search.lab.matches.starts import Starts, digest, read_starts
from azul_search.lab.self_play import unusual_factories
from azul_search.limits import MAX_SEED, Limits, NamedLimits, check_limits, check_number
from azul_search.play.policies import Policy
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes

DEFAULT_GAMES = 100
DEFAULT_SPRT_GAMES = 100_000
DEFAULT_TIMEOUT = 30.0
MAX_GAMES = 100_000_000
MAX_TIMEOUT = 86_400
MAX_ELO = 2000
MAX_ABSENCES = 3  # sets in a row without a legal move, from a side that has played before


class _PlayedSet(NamedTuple):
    outcomes: list[Outcome]
    records: list[str]
    moved: set[str]  # the sides that made a legal move


class _Attendance:
    """Ends a match in which a side does not play: its forfeits would pass for a measure of strength."""

    def __init__(self) -> None:
        self._absences_left = dict.fromkeys(SIDES, 1)

    def note(self, played: _PlayedSet) -> None:
        self._absences_left |= dict.fromkeys(played.moved, MAX_ABSENCES)
        faults = {game.fault.side: game.fault for game in played.outcomes if game.fault}
        for side in sorted(faults.keys() - played.moved):
            self._absences_left[side] -= 1
            if not self._absences_left[side]:
                cause = f"{faults[side].kind}: {faults[side].detail}"
                message = f"Side {side.upper()} makes no legal move, so there is no result ({cause})"
                raise AzulError("bad_request", f"/{side}", message)


def match(
    a: str | Policy,
    b: str | Policy,
    limits: Limits | None = None,
    *,
    games: int | None = None,
    players: int | None = None,
    variant: str | None = None,
    factory_count: int | None = None,
    seed: int = 0,
    sprt: tuple[float, float] | None = None,
    out: str | os.PathLike[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[MatchReport], None] | None = None,
    positions: Starts | None = None,
    **named: Unpack[NamedLimits],
) -> MatchReport:
    """Plays side `a` against side `b`, each written as for `azul match`, or a function from a position to a move.
    `limits` serves a side that names none.

    `sprt=(elo0, elo1)` stops as soon as A's lead is shown to be nearer one than the other. `out` is a folder for the
    records, from which the same call resumes. `progress` gets the report after each set. `positions`, a file or a list,
    are where the sets start, in turn. They decide the kind of game, which is else 2 players on the standard wall.
    """
    seed = check_number("seed", seed, 0, MAX_SEED)
    timeout = check_number("timeout", timeout, 0, MAX_TIMEOUT, whole=False)
    if not timeout:
        raise AzulError("bad_request", "/timeout", "timeout must be more than 0")
    sprt = _checked_sprt(sprt)
    starts = [] if positions is None else read_starts(positions)
    kind = kind_of_game(players, variant, factory_count, starts)
    players = kind.player_count
    limits = check_limits(limits, named)
    if limits.infinite:
        raise AzulError("bad_request", "/limits", "A match's searches cannot be infinite")
    with _blaming("a"):
        side_a = parse_side(a, limits)
    with _blaming("b"):
        side_b = parse_side(b, limits)
    terms = Terms(
        side_a, side_b, players, kind.variant, seed, digest(starts) if starts else None, unusual_factories(kind)
    )
    start = terms.start(1)
    sets = planned_games(games, players, sprt, len(starts)) // players
    policies = a if callable(a) else None, b if callable(b) else None
    for name, side, policy in zip(SIDES, (side_a, side_b), policies, strict=True):
        with _blaming(name):
            make_player(side, timeout, policy).check(start)
            if policy is not None and jobs != 1 and scheduler is None:
                _check_importable(policy)

    with contextlib.ExitStack() as stack:
        functions = [policy for policy in policies if policy is not None]
        journal = None if out is None else stack.enter_context(open_journal(Path(out), terms, functions))
        finished = journal.sets if journal else {}
        known = frozenset(finished)
        match_id = uuid.uuid4().hex
        stack.callback(lineups.dismiss, match_id)
        play = functools.partial(_play, match_id, terms, timeout, policies, journal is not None)
        missing = (
            (number, starts[(number - 1) % len(starts)] if starts else terms.start(number))
            for number in range(1, sets + 1)
            if number not in known
        )
        arrivals = stack.enter_context(contextlib.closing(ordered_map(play, missing, Processes(jobs, scheduler))))
        standings, attendance = Standings(terms, sprt), _Attendance()
        # Sets count in order, not as they finish: quick games would else sway the test, and jobs change its answer.
        for number in range(1, sets + 1):
            if number not in finished:
                _, played = next(arrivals)
                attendance.note(played)
                finished[number] = played.outcomes
                if journal:
                    journal.add(number, played.outcomes, played.records)
            standings.add(finished.pop(number))
            report = standings.report()
            if progress is not None:
                progress(report)
            if report.sprt and report.sprt.verdict != "open":
                break
    return replace(report, played=tuple(standings.played))


def kind_of_game(
    players: int | None, variant: str | None, factory_count: int | None, starts: list[Position]
) -> Position:
    """A first position with the players and the wall of a match, and with its factories if no starts decide those."""
    usual = (starts[0].player_count, starts[0].variant) if starts else (2, "standard")
    players, variant = usual[0] if players is None else players, usual[1] if variant is None else variant
    asked = Position.new(players, variant=variant, factory_count=factory_count, seed=0)
    for start in starts:
        found = {"players": start.player_count, "variant": start.variant, "factory_count": len(start.factories)}
        wanted = {"players": asked.player_count, "variant": asked.variant, "factory_count": factory_count}
        for name, value in wanted.items():
            if value not in (None, found[name]):
                raise AzulError(
                    "bad_request", f"/{name}", f"{name} is {value}, but in the positions it is {found[name]}"
                )
    return Position.new(players, variant=variant, seed=0) if starts else asked


def planned_games(games: int | None, players: int, sprt: tuple[float, float] | None, starts: int) -> int:
    """The most games that a match will play: whole sets. By default, each of its `starts` equally often."""
    if games is None:
        one_pass = players * max(starts, 1)
        games = math.ceil((DEFAULT_SPRT_GAMES if sprt else DEFAULT_GAMES) / one_pass) * one_pass
    games = check_number("games", games, 1, MAX_GAMES)
    return math.ceil(games / players) * players


def _play(
    match_id: str, terms: Terms, timeout: float, policies: lineups.Policies, recorded: bool, task: tuple[int, Position]
) -> _PlayedSet:
    number, start = task
    with lineups.borrow(match_id, terms, timeout, policies) as (players, judge):
        tables = [Table(terms, number, seat, start, players, judge) for seat in range(1, terms.players + 1)]
        outcomes = [table.play() for table in tables]
    records = [table.record().to_json() for table in tables if recorded]
    return _PlayedSet(outcomes, records, {side for table in tables for side in table.moved})


@contextlib.contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except AzulError as error:
        raise AzulError(error.code, f"/{name}{error.field}", f"Side {name.upper()}: {error.message}") from None


def _check_importable(policy: Policy) -> None:
    """Another process finds a function by its name."""
    with contextlib.suppress(pickle.PicklingError, AttributeError, TypeError):
        if b"__main__" not in pickle.dumps(policy) or hasattr(sys.modules["__main__"], "__file__"):
            return
    cause = "With several jobs a function must stand at the top level of a file. A lambda or a notebook's does not"
    raise AzulError("bad_request", "", f"{cause}. Import it, or give jobs=1")


def _checked_sprt(sprt: tuple[float, float] | None) -> tuple[float, float] | None:
    if sprt is None:
        return None
    elos = [check_number("sprt", elo, -MAX_ELO, MAX_ELO, whole=False) for elo in sprt]
    if len(sprt) != 2 or sprt[0] >= sprt[1]:
        raise AzulError("bad_request", "/sprt", f"sprt must be a lower and a higher Elo, such as 0 and 10, not {sprt}")
    return elos[0], elos[1]
