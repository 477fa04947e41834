"""One player's games. A game may come renamed or cut shorter, and a person may play under several names."""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from azul_core import AzulError, Game, Move
from azul_core.errors import warn
from azul_search.reasons.names import named
from azul_search.review.results import JudgedMove, Review
from azul_search.review.wording import seat_names

Played = TypeVar("Played", Game, Review)
Player = str | Sequence[str]  # a name, or all the names of one person

_NAMES_LISTED = 10


def own_games(games: Sequence[Played], player: Player | None = None) -> dict[int, Played]:
    """The player's games, or else everyone's, by their index. They may be records or reviews.

    Of the copies of one game only the longest stays, and its nameless seats take their names from the others. In each
    game the player has their first name.
    """
    fullest = fullest_copies(games)
    given: dict[tuple[int, int], str] = {}
    for index, game in enumerate(games):
        for seat, name in enumerate(names_in(game), 1):
            if name != f"Player {seat}":
                given.setdefault((fullest[index], seat), name)

    def with_given_names(game: Played, copy: int) -> Played:
        seats = enumerate(names_in(game), 1)
        return _renamed(game, [given.get((copy, seat), n) if n == f"Player {seat}" else n for seat, n in seats])

    filled = list(map(with_given_names, games, fullest))
    name, filled = ("", filled) if player is None else under_one_name(filled, player)
    kept: dict[Hashable, int] = {}
    for index in _longest_first(games):
        if (seats := seats_of(filled[index], name)) or player is None:
            kept.setdefault((fullest[index], seats), index)  # a match may repeat a game with the seats swapped
    return {index: filled[index] for index in sorted(kept.values())}


def fullest_copies(games: Sequence[Played]) -> list[int]:
    """For each game, the index of the longest one that holds all its moves, whatever the names. It may be its own."""
    plies = list(map(_plies, games))
    places: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)  # of each ply: a game, and its moves up to there
    fullest = list(range(len(games)))
    for index in _longest_first(games):
        own = plies[index]
        holders = (game for game, end in places[own[-1]] if plies[game][max(end - len(own), 0) : end] == own)
        fullest[index] = next(holders, index)
        if fullest[index] == index:
            for end, ply in enumerate(own, 1):
                places[ply].append((index, end))
    return fullest


def under_one_name(games: Sequence[Played], player: Player | None) -> tuple[str, list[Played]]:
    """The player's first name as the games spell it, and the games with that name in place of their others.

    The player is by default the one who is in most games.
    """
    present = by_frequency(list(map(names_in, games)))
    if not present:
        raise AzulError("bad_request", "/reviews", "There is no game to learn from")
    spellings = {name_key(name): name for name in present}
    wanted = names_of(player) or [next(iter(present))]
    own = [spellings[key] for key in map(name_key, wanted) if key in spellings]
    for name in wanted:
        if name_key(name) not in spellings:
            listed = ", ".join(list(present)[:_NAMES_LISTED]) + ", ..." * (len(present) > _NAMES_LISTED)
            message = f"No player is named {name!r:.60}. The games have {listed}"
            if not own:
                raise AzulError("bad_request", "/player", message)
            warn("/player", message)
    others = set(map(name_key, own)) - {name_key(own[0])}
    return own[0], [_renamed(game, [own[0] if name_key(n) in others else n for n in names_in(game)]) for game in games]


def by_frequency(seatings: Sequence[Sequence[str]]) -> dict[str, int]:
    """In how many games each name is, the most frequent first."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for names in seatings:
        counts.update(list(dict.fromkeys(spellings.setdefault(name_key(name), name) for name in names)))
    return dict(counts.most_common())


def name_key(name: str) -> str:
    """Equal for one name in other capitals, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def names_of(player: Player | None) -> list[str]:
    return [player] if isinstance(player, str) else list(player or ())


def names_in(game: Game | Review) -> list[str]:
    return seat_names(game) if isinstance(game, Game) else [each.name for each in game.players]


def seats_of(game: Game | Review, name: str) -> tuple[int, ...]:
    return tuple(seat for seat, each in enumerate(names_in(game), 1) if name_key(each) == name_key(name))


def game_key(game: Game, whose: str | Sequence[int] = "") -> str:
    """The same for one game in any file or form. Decks store it, with the player's seats or with their name."""
    words = [name_key(whose) if isinstance(whose, str) else list(whose), game.start.to_line(), *map(ascii, game.steps)]
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:16]


def with_names(review: Review, names: Sequence[str]) -> Review:
    players = (replace(each, name=name) for each, name in zip(review.players, names, strict=True))
    moves = (named_move(move, names, names_in(review)) for move in review.moves)
    return replace(review, players=tuple(players), moves=tuple(moves))


def named_move(move: JudgedMove, names: Sequence[str], old_names: Sequence[str] = ()) -> JudgedMove:
    return replace(
        move,
        reasons=named(move.reasons, names, old_names),
        best_reasons=named(move.best_reasons, names, old_names),
        comparison=move.comparison and move.comparison.with_names(names, old_names),
    )


def _renamed(game: Played, names: list[str]) -> Played:
    if names == names_in(game):
        return game
    renamed: Any = (
        with_names(game, names) if isinstance(game, Review) else Game.parse(game.to_dict() | {"names": names})
    )
    return renamed  # type: ignore[no-any-return]


def _plies(game: Game | Review) -> list[Hashable]:
    """Each move with its position, in which the deals show."""
    if isinstance(game, Review):
        return [(each.position, each.move) for each in game.moves] or [None]
    return [ply for ply in zip(game.positions(), game.steps, strict=False) if isinstance(ply[1], Move)] or [game.start]


def _longest_first(games: Sequence[Game | Review]) -> list[int]:
    """Of two as long, one with a result goes first."""
    sizes = [(len(g.steps), g.result is not None) if isinstance(g, Game) else (len(g.moves), g.complete) for g in games]
    return sorted(range(len(games)), key=sizes.__getitem__, reverse=True)
