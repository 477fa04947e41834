"""The file that keeps a player's drills between runs."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
from msgspec.structs import replace

from azul_core import AzulError, Game
from azul_core.errors import located
from azul_core.machine.files import decode, read_bytes, write_atomically
from azul_core.machine.locks import InUse, lock_file
from azul_search.cli.many_games import Found
from azul_search.review import Deck, Review, add_mistakes
from azul_search.review.players import game_key, seats_of

deck_option = click.option("--deck", metavar="FILE", help="Keep the drills here, not in your settings folder.")


class DeckFile:
    def __init__(self, path: str) -> None:
        self.path = path
        try:
            self.deck = Deck.from_dict(_fields(path))
        except FileNotFoundError:
            self.keep(Deck())  # a path that cannot be written fails before any work is done
        except AzulError as error:
            raise AzulError(error.code, "", located(error, path).message) from None

    def keep(self, deck: Deck) -> None:
        write_atomically(self.path, f"{json.dumps(deck.to_dict())}\n".encode())
        self.deck = deck

    def lacking(self, found: Sequence[Found], player: str, names: Sequence[str]) -> list[Found]:
        """The games whose mistakes are not in yet. Older decks know a game by the player's name, not their seats."""
        known = set(self.deck.games)

        def is_known(game: Game) -> bool:
            return not known.isdisjoint([game_key(game, seats_of(game, player)), *(game_key(game, n) for n in names)])

        return [each for each in found if not is_known(each.game)]

    def add(self, found: Found, review: Review, player: str) -> None:
        deck = add_mistakes(self.deck, [review], player, [found.title])
        key = game_key(found.game, seats_of(found.game, player))
        self.keep(replace(deck, games=tuple(dict.fromkeys((*deck.games, key)))))


@contextmanager
def open_deck(path: str | None) -> Iterator[DeckFile]:
    """Holds the file's lock, so that two runs never undo each other's progress."""
    if path is None:
        os.makedirs(folder := click.get_app_dir("azul"), exist_ok=True)
        path = os.path.join(folder, "drills.json")
    with lock_file(path, InUse("", f"Another run is using the drills in {path}. End it, or give another --deck")):
        yield DeckFile(path)


def _fields(path: str) -> dict[str, object]:
    text = decode(read_bytes(path))
    try:
        return json.loads(text) if text.strip() else Deck().to_dict()
    except (ValueError, RecursionError) as error:
        raise AzulError("bad_json", "", f"This is no deck of drills, as it is not JSON: {error}") from None
