"""The reference set: positions whose best moves have been played out and counted. label.py makes it."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, variance

import msgspec

from azul_core import Move, Position
from azul_core.machine.files import write_atomically
from azul_search import Candidate
from azul_search.request import move_key

FILE = Path(__file__).with_name("reference.jsonl.gz")
HELD_OUT_EVERY = 3


class PlayedOut(msgspec.Struct):
    """How each game ended for the player who made this move. Game n has the same deals for every move."""

    move: str
    twelfths: list[int]  # of the win
    margins: list[int]

    @property
    def wins(self) -> list[float]:
        return [each / 12 for each in self.twelfths]


class Entry(msgspec.Struct):
    number: int
    position: str
    played_by: str  # the engine or a level, in the game that it is from
    moves: list[PlayedOut]

    @property
    def is_held_out(self) -> bool:
        """Nothing is fitted on such a position."""
        return self.number % HELD_OUT_EVERY == 0

    def games_of(self, listed: Sequence[Candidate]) -> list[tuple[Candidate, PlayedOut]]:
        """For those of an engine's moves that were played out."""
        position = Position.from_line(self.position)
        known = {move_key(position, Move.parse(each.move)): each for each in self.moves}
        return [(each, known[key]) for each in listed if (key := move_key(position, each.move)) in known]


class Miss(msgspec.Struct):
    """What was said, less what the games gave."""

    size: float
    noise: float  # the variance that the games' own luck gives it


def miss_of_win(said: float, games: PlayedOut) -> Miss:
    """The noise goes by what was said too, since games that all end alike would show none."""
    won = fmean(games.wins)
    chance = (said + won) / 2
    return Miss(said - won, chance * (1 - chance) / len(games.twelfths))


def miss_of_mean(said: float, results: Sequence[float]) -> Miss:
    return Miss(said - fmean(results), variance(results) / len(results))


def gaps(first: Sequence[float], second: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(first, second, strict=True)]


def load(path: Path = FILE) -> list[Entry]:
    return msgspec.json.Decoder(Entry).decode_lines(gzip.decompress(path.read_bytes()))


def save(entries: Sequence[Entry], path: Path = FILE) -> None:
    write_atomically(path, gzip.compress(msgspec.json.Encoder().encode_lines(entries), mtime=0))
