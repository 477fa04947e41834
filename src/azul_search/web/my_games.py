"""The routes about My games as a whole: which of them are copies, and whose drills they hold."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from azul_core import AzulError, Game, Move, Position
from azul_search.review import Deck, Drill, own_games
from azul_search.review.drills import with_drills
from azul_search.review.players import name_key, names_in
from azul_search.web.figures import Reply
from azul_search.web.games import with_fitted_lid


class Games(Struct):
    records: list[Any]  # of two copies that are as long, the first one counts


class Decks(Games):
    decks: dict[str, Any]
    erased: list[Any] = []


def distinct(request: Games) -> Reply:
    """The index and the names of each game that is no copy. One that cannot be read is left to its review to report."""
    games = _readable(request.records)
    indices = list(games)
    kept = {indices[index]: names_in(game) for index, game in own_games(list(games.values())).items()}
    found = (index for index in range(len(request.records)) if index in kept or index not in games)
    return {"games": [{"index": index, "names": kept.get(index)} for index in found]}


def sort_decks(request: Decks) -> Reply:
    """Each drill goes, with its progress, to whoever now has that move in a game. An erased game's are dropped."""
    owners: dict[Hashable, list[str]] = {}
    for game in own_games(list(_readable(request.records).values())).values():
        for key, owner in _moves(game):
            owners.setdefault(key, []).append(owner)
    erased = {key for game in _readable(request.erased).values() for key, _ in _moves(game)}
    decks = {owner: Deck.from_dict(fields) for owner, fields in request.decks.items()}
    homes: dict[str, list[Drill]] = {owner: [] for owner in decks}
    for owner, deck in decks.items():
        for drill in deck.drills:
            key = _key(Position.from_line(drill.position), drill.played)
            if key in owners or key not in erased:
                rightful = owners.get(key, [owner])
                homes.setdefault(owner if owner in rightful else rightful[0], []).append(drill)
    emptied = {owner: replace(decks.get(owner, Deck()), drills=()) for owner in homes}
    return {"decks": {owner: with_drills(emptied[owner], drills).to_dict() for owner, drills in homes.items()}}


def _readable(records: Sequence[Any]) -> dict[int, Game]:
    games = {}
    for index, record in enumerate(records):
        with suppress(AzulError):
            games[index] = Game.parse(with_fitted_lid(record))
    return games


def _moves(game: Game) -> Iterator[tuple[Hashable, str]]:
    owners = list(map(name_key, names_in(game)))
    for position, step in zip(game.positions(), game.steps, strict=False):
        if isinstance(step, Move):
            yield _key(position, step), owners[position.to_move - 1]


def _key(position: Position, move: Move | None) -> Hashable:
    """Without the lid, whose estimate changes as a game goes on."""
    return position.factories, position.center, position.boards, position.to_move, move
