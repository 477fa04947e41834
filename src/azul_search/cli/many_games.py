"""Finds a player's games in files and folders, and reviews them."""

import hashlib
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import click

from azul_core import AzulError, Game
from azul_core.errors import warn, within
from azul_search.cli.messages import describe_error
from azul_search.lab.progress import bar
from azul_search.play.session import HUMAN, Session
from azul_search.review import Review
from azul_search.review.profiles import choose_player, name_key
from azul_search.review.wording import seat_names
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes

player_option = click.option("--player", metavar="NAME", help="Whose moves count. By default, who is in most games.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 1024), default=1, metavar="N", help="Review this many games at a time."
)


class Found(NamedTuple):
    file: str
    number: int | None  # in its file, if that holds several
    game: Game

    @property
    def title(self) -> str:
        return os.path.basename(self.place)

    @property
    def place(self) -> str:
        return f"{self.file}{f' #{self.number}' if self.number else ''}"

    def key(self, player: str = "") -> str:
        """The same for one game in any file or form."""
        words = [name_key(player), self.game.start.to_line(), *map(ascii, self.game.steps)]
        return hashlib.sha256(ascii(words).encode()).hexdigest()[:16]


def is_one_file(paths: Sequence[str]) -> bool:
    return len(paths) == 1 and (paths[0] == "-" or not os.path.isdir(paths[0]))


def find_games(paths: Sequence[str], output: str | None = None) -> tuple[list[Found], list[str]]:
    """Each game once, and the files that could not be read. `output` is a file that a folder may hold as no game."""
    if is_one_file(paths):
        return _without_repeats(_read(paths[0])), []
    found: list[Found] = []
    bad: list[str] = []
    for path in paths:
        try:
            files = _files_in(path) if path != "-" and os.path.isdir(path) else [path]
        except OSError:
            files = [path]  # reading it names the cause
        for file in files:
            try:
                with within(place=file):
                    found += _read(file)
            except (AzulError, OSError) as error:
                if file == path or output is None or os.path.realpath(file) != os.path.realpath(output):
                    warn("", f"Left out: {describe_error(error)}")
                    bad.append(file)
    if not found:
        message = f"There is no game to review in {', '.join(paths):.200}"
        if inner := [folder for path in paths if os.path.isdir(folder := os.path.join(path, "games"))]:
            message += f". Inner folders are passed over: for a match's games, give {inner[0]}"
        raise AzulError("bad_request", "", message)
    return _without_repeats(found), bad


def likely_players(found: Sequence[Found]) -> list[str]:
    """Those who are in most games. The engine's seats in games of `azul play` count only if no person played."""
    seatings = [_people(each.game) for each in found]
    if not any(seatings):
        seatings = [seat_names(each.game) for each in found]
    counts = Counter(key for names in seatings for key in dict.fromkeys(map(name_key, names)))
    return [choose_player(seatings, key) for key, count in counts.items() if count == max(counts.values())]


def sole_player(found: Sequence[Found]) -> str:
    """For drills, where a wrong guess would stay in the deck."""
    names = likely_players(found)
    if len(names) > 1:
        raise click.UsageError(f"Say with --player whose mistakes to drill: {' or '.join(names[:10])}.")
    return names[0]


def games_of(found: Sequence[Found], player: str) -> list[Found]:
    player = choose_player([seat_names(each.game) for each in found], player)
    own = [each for each in found if name_key(player) in map(name_key, seat_names(each.game))]
    if len(own) < len(found):
        warn("", f"{player} is in {len(own)} of the {len(found)} games. The others are left out")
    return own


def review_games(found: Sequence[Found], judge: Callable[[Game], Review], jobs: int) -> Iterator[tuple[Found, Review]]:
    """In order. `judge` must pickle."""
    by_game = {each.game: each for each in found}
    tasks = ordered_map(judge, by_game, Processes(max(1, min(jobs, len(found)))))
    with closing(tasks), bar("Reviewing games", len(found)) as advance:
        for game, review in tasks:
            yield by_game[game], review
            advance(1)


def _read(file: str) -> list[Found]:
    games = Game.load_all(sys.stdin.buffer if file == "-" else file)
    return [Found(file, number if len(games) > 1 else None, game) for number, game in enumerate(games, 1)]


def _files_in(folder: str) -> list[str]:
    """By name, with numbers in their order: game-9 is before game-10."""

    def order(name: str) -> list[str | int]:
        return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split("([0-9]+)", name))]

    paths = (os.path.join(folder, name) for name in sorted(sorted(os.listdir(folder)), key=order) if name[0] != ".")
    return [path for path in paths if os.path.isfile(path)]


def _without_repeats(found: Sequence[Found]) -> list[Found]:
    first: dict[str, Found] = {}
    for each in found:
        if (earlier := first.setdefault(each.key(), each)) is not each:
            warn("", f"Left out: {each.place} is the same game as {earlier.place}")
    return list(first.values())


def _people(game: Game) -> list[str]:
    try:
        session = Session.resume(game)
    except AzulError:  # a source that only looks like ours
        session = None
    names = seat_names(game)
    return [name for name, player in zip(names, session.players, strict=True) if player == HUMAN] if session else names
