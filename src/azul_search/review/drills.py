"""Drills: positions to try again, and when each comes back.

Times are the caller's, in seconds since 1970. A drill falls due by the day, as the local calendar has it.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Annotated, Any, Literal, Self, Unpack

import msgspec
from msgspec.structs import replace

from azul_core import AzulError, Move, Position
from azul_search.clock import Stop
from azul_search.comparison import as_you
from azul_search.engine import Engine
from azul_search.limits import Limits, NamedLimits, check_limits
from azul_search.reasons.differences import Comparison
from azul_search.request import move_key
from azul_search.review.analyst import Stopped, analyst_for
from azul_search.review.json_values import from_json_values, to_json_values
from azul_search.review.moves import judge_try
from azul_search.review.players import Player, named_move, names_in, under_one_name
from azul_search.review.profiles import kind_label, moves_of
from azul_search.review.results import JudgedMove, Review
from azul_search.review.wording import MARKS, cost, mid_sentence

VERSION = 1
_HOUR = 60 * 60
DAY = 24 * _HOUR
WAITS = (0, 1, 3, 7)  # in days: after a miss, and after each success in a row that follows it
OTHERS_BETWEEN = 3  # drills before a missed one comes back in the same sitting
CLEAR_MISTAKE_ERRORS = 2

Count = Annotated[int, msgspec.Meta(ge=0)]


class Drill(msgspec.Struct, frozen=True, kw_only=True):
    """A position with a better move to find. Its line tells it from the other drills."""

    position: str
    best: Move
    played: Move | None = None  # the mistake that was made here; None in a puzzle
    loss: float = 0.0  # of that mistake, or of a puzzle's second best move
    misses: Count = 0
    streak: Count = 0  # successes since the last miss
    due: float | None = 0.0  # None once it is learnt
    origin: str = ""  # the game and the move, in words
    names: tuple[str, ...] = ()  # of that game's players


class Deck(msgspec.Struct, frozen=True, kw_only=True):
    """A player's drills, and how far they have got with each."""

    format: Literal["azul-drills"] = "azul-drills"
    version: int = VERSION
    drills: tuple[Drill, ...] = ()
    games: tuple[str, ...] = ()  # the caller's keys of the games whose mistakes are in, so that none is reviewed twice

    def counts(self, now: float) -> dict[str, int]:
        """How many drills are `new`, `due` again, `waiting` for a later day, and `learnt`."""
        states = [_state(drill, now) for drill in self.drills]
        return {state: states.count(state) for state in ("new", "due", "waiting", "learnt")}

    def __repr__(self) -> str:
        return f"<Deck of {len(self.drills)} drills from {len(self.games)} games>"

    def to_dict(self) -> dict[str, Any]:
        return to_json_values(self)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        if not isinstance(fields, Mapping) or fields.get("format") != "azul-drills":
            raise AzulError("bad_request", "/format", 'This is no deck of drills: its format is not "azul-drills"')
        if fields.get("version") != VERSION:
            cause = f"These drills are of version {fields.get('version')!r:.20}, and this release reads {VERSION}"
            raise AzulError("bad_request", "/version", cause)
        deck = from_json_values(fields, cls, "deck of drills")
        for index, drill in enumerate(deck.drills):
            try:
                for move in filter(None, (drill.best, drill.played)):
                    Position.from_line(drill.position).play(move)
            except AzulError as error:
                raise AzulError(error.code, f"/drills/{index}", f"Drill {index + 1}: {error.message}") from None
        return deck


class Attempt(msgspec.Struct, frozen=True, kw_only=True):
    """A judged try, and the deck after it."""

    deck: Deck
    solved: bool
    judged: JudgedMove  # the move that was tried, or the drill's own if the player gave up
    text: str
    comparison: Comparison | None = None  # of the best move with a missed try, or else with the game's move


def add_mistakes(
    deck: Deck, reviews: Sequence[Review], player: Player | None = None, titles: Sequence[str] = ()
) -> Deck:
    """Adds the player's clear mistakes. A position that the deck has keeps its progress. `titles` name the games."""
    player, reviews = under_one_name(reviews, player)
    drills = []
    for review, title in zip(reviews, chain(titles, repeat("")), strict=False):
        names = tuple(names_in(review))
        game = " v ".join(names) + f" ({title})" * bool(title)
        for move in filter(is_clear_mistake, moves_of(review, player)):
            drill = Drill(position=move.position, best=move.best, played=move.move, loss=move.loss)
            drills.append(replace(drill, origin=f"{game}, round {move.round}", names=names))
    return with_drills(deck, drills)


def next_drill(deck: Deck, now: float, asked: Sequence[str] = ()) -> Drill | None:
    """A missed drill that is due, or else the costliest new one. `asked` are this sitting's positions, in order."""
    recent = asked[-OTHERS_BETWEEN:]
    ready = [each for each in deck.drills if _state(each, now) in ("new", "due") and each.position not in recent]
    return min(ready, key=lambda each: (not each.misses, each.due, -each.loss), default=None)


def try_drill(
    deck: Deck,
    position: Position | str,
    move: Move | str | None,
    now: float,
    limits: Limits | None = None,
    *,
    engine: Engine | None = None,
    stop: Stop | None = None,
    **named: Unpack[NamedLimits],
) -> Attempt | None:
    """Judges a move in the drill of that position, as a review would. None for the move gives the drill up.

    Any move that a review would leave unmarked solves it. The result is None only if `stop` was set.
    """
    limits, line = check_limits(limits, named), position.to_line() if isinstance(position, Position) else position
    drill = next((each for each in deck.drills if each.position == line), None)
    if drill is None:
        raise AzulError("bad_request", "/position", "The deck has no drill of this position")
    start, tried = Position.from_line(line), drill.best if move is None else move
    try:
        start.play(tried)
    except AzulError as error:
        raise error.under("/move") from None
    analyst, names = analyst_for(limits, engine, stop, 1, 0), names_at(drill)
    try:
        judged = judge_try(analyst, start, Move.parse(tried), [drill.best])
        comparison = judged.comparison
        if not comparison and drill.played and move_key(start, drill.played) != move_key(start, judged.best):
            comparison = analyst.why_better(start, judged.best, drill.played)
    except Stopped:
        return None
    solved = move is not None and judged.verdict not in MARKS
    after = _after_success(drill, now) if solved else replace(drill, misses=drill.misses + 1, streak=0, due=now)
    outcome = f"The best move is to {_in_words(judged.best_text, judged.best)}." if move is None else _outcome(judged)
    return Attempt(
        deck=replace(deck, drills=tuple(after if each is drill else each for each in deck.drills)),
        solved=solved,
        judged=named_move(judged, names),
        comparison=comparison and comparison.with_names(names),
        text=f"{outcome} {_return(after, now)}".strip(),
    )


def names_at(drill: Drill) -> list[str]:
    """The one who is asked is "You"."""
    usual = as_you(Position.from_line(drill.position))
    given = drill.names if len(drill.names) == len(usual) else usual
    return [name if name == "You" else own for name, own in zip(usual, given, strict=True)]


def is_clear_mistake(move: JudgedMove) -> bool:
    losses = (move.loss, move.loss_error), (move.points_lost, move.points_lost_error)
    is_sure = any(lost > CLEAR_MISTAKE_ERRORS * error for lost, error in losses)
    return bool(move.position) and move.verdict in ("mistake", "blunder") and is_sure


def with_drills(deck: Deck, drills: Iterable[Drill]) -> Deck:
    by_position: dict[str, Drill] = {}
    for drill in (*deck.drills, *drills):
        kept = by_position.setdefault(drill.position, drill)
        if drill.origin:
            by_position[drill.position] = replace(kept, origin=drill.origin, names=drill.names)
    return replace(deck, drills=tuple(by_position.values()))


def _midnight(now: float, days: int) -> float:
    """The start of the day that is so many days on."""
    today = time.localtime(now)
    return time.mktime((today.tm_year, today.tm_mon, today.tm_mday + days, 0, 0, 0, 0, 0, -1))


def _state(drill: Drill, now: float) -> str:
    if drill.due is None:
        return "learnt"
    return "new" if not drill.misses else "due" if drill.due < _midnight(now, 1) or not drill.streak else "waiting"


def _after_success(drill: Drill, now: float) -> Drill:
    if _state(drill, now) == "waiting":
        return drill  # a success counts only after its wait
    streak = drill.streak + 1
    return replace(
        drill, streak=streak, due=_midnight(now, WAITS[streak]) if drill.misses and streak < len(WAITS) else None
    )


def _outcome(judged: JudgedMove) -> str:
    best = _in_words(judged.best_text, judged.best)
    if judged.verdict == "best":
        return "Solved! That is the best move."
    if judged.verdict == "good":
        return f"Solved! That is about as good as the best move, which is to {best}."
    return f"Missed{kind_label(judged)}: that gives away {cost(judged)}. It is better to {best}."


def _in_words(text: str, move: Move) -> str:
    return f"{mid_sentence(text)} ({move})"


def _return(drill: Drill, now: float) -> str:
    if drill.due is None:
        return "This one is learnt." if drill.misses else ""
    days = int((drill.due - _midnight(now, 0) + _HOUR) // DAY)  # summer time takes an hour from one day
    return f"It comes back {'soon' if days < 1 else 'in a day' if days == 1 else f'in {days} days'}."
