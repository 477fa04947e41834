"""The routes that learn from many games. The page keeps the reviews and the decks, and sends them each time."""

import secrets
import time
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from azul_core import Position
from azul_search import Engine, Stop
from azul_search.review import Deck, JudgedMove, Review, add_mistakes, add_puzzle, next_drill, profile, try_drill
from azul_search.review.json_values import to_json_values
from azul_search.review.players import name_key, names_in
from azul_search.review.profiles import costliest, kind_of
from azul_search.web import figures
from azul_search.web.figures import Reply
from azul_search.web.searches import TRY_LIMITS, Job, Partial

_LISTED = ("step", "round", "verdict", "text", "best_text", "loss", "points_lost")


class Reviewed(Struct):
    review: dict[str, Any]
    names: list[str] | None = None  # as they are now: a player may have been renamed since the review
    title: str = ""


class Profile(Struct):
    games: list[Reviewed]  # the oldest first
    decks: dict[str, Any]  # by the `owner` of an earlier reply
    player: str | None = None


class Next(Struct):
    deck: Any
    asked: list[str]


class Try(Struct):
    deck: Any
    position: str
    move: str | None  # None gives up


class Join(Struct):
    deck: Any
    added: Any


def _deck(fields: Any) -> Deck:
    return Deck() if fields is None else Deck.from_dict(fields)


def _with_counts(deck: Deck) -> Reply:
    return {"deck": deck.to_dict(), "counts": deck.counts(time.time())}


def _renamed(review: Review, game: Reviewed) -> Review:
    names = dict(enumerate(game.names or (), 1))
    players = [replace(each, name=names.get(each.seat) or f"Player {each.seat}") for each in review.players]
    return replace(review, players=tuple(players))


def _why(move: JudgedMove, stored: Review, renamed: Review) -> list[str]:
    """What speaks for the better move, said to the one who missed it."""
    if not move.comparison:
        return []
    names = ["You" if each.seat == move.seat else each.name for each in renamed.players]
    told = move.comparison.with_names(names, names_in(stored))
    return [sentence for sentence, each in zip(told.sentences, told.differences, strict=False) if each.for_better]


def sum_up(request: Profile) -> Reply:
    """A player's profile, and their deck with its new mistakes. One who is in no game gives way to the usual one."""
    stored = [Review.from_dict(game.review) for game in request.games]
    reviews = list(map(_renamed, stored, request.games))
    present = {name_key(each.name) for review in reviews for each in review.players}
    found = profile(reviews, request.player if request.player and name_key(request.player) in present else None)
    owner = name_key(found.player)
    deck = add_mistakes(_deck(request.decks.get(owner)), reviews, found.player, [game.title for game in request.games])
    marked = [
        {"game": index, "kind": kind_of(move) or "other", "why": _why(move, stored[index], reviews[index])}
        | {name: getattr(move, name) for name in _LISTED}
        for index, _, move in costliest(reviews, found.player)
    ]
    return {"profile": found.to_dict(), "marked": marked, "owner": owner, **_with_counts(deck)}


def join(request: Join) -> Reply:
    deck = _deck(request.deck)
    present = {each.position for each in deck.drills}
    added = (each for each in _deck(request.added).drills if each.position not in present)
    return {"deck": replace(deck, drills=(*deck.drills, *added)).to_dict()}


def drill(request: Next) -> Job:
    """The drill that is due, or else a new puzzle."""
    given = _deck(request.deck)

    def job(engine: Engine, stop: Stop, _: Partial) -> Reply:
        deck, due = given, next_drill(given, time.time(), request.asked)
        if due is None:
            deck = add_puzzle(deck, secrets.randbits(32), engine=engine, stop=stop)
            if stop.is_set():
                return {"interrupted": True}
            due = deck.drills[-1]
        played = due.played and Position.from_line(due.position).describe(due.played)
        task = {"position": due.position, "played": played, "misses": due.misses, "origin": due.origin}
        return {**task, "names": due.names, **_with_counts(deck)}

    return job


def attempt(request: Try) -> Job:
    deck = _deck(request.deck)

    def job(engine: Engine, stop: Stop, _: Partial) -> Reply:
        tried = try_drill(deck, request.position, request.move, time.time(), TRY_LIMITS, engine=engine, stop=stop)
        if tried is None:
            return {"interrupted": True}
        judged, comparison = figures.of_move(tried.judged), tried.comparison and to_json_values(tried.comparison)
        outcome = {"solved": tried.solved, "text": tried.text, "judged": judged, "comparison": comparison}
        return {**outcome, **_with_counts(tried.deck)}

    return job
