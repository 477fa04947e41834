"""Finds a player's games in files and folders."""

import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

import click

from azul_core import AzulError, Game
from azul_core.errors import warn, warnings_to, within
from azul_search.cli.messages import describe_error
from azul_search.play.session import HUMAN, Session
from azul_search.reasons.plies import counted
from azul_search.review.players import by_frequency, fullest_copies, own_games, under_one_name
from azul_search.review.wording import seat_names

player_option = click.option(
    "--player",
    "names",
    multiple=True,
    metavar="NAME",
    help="Whose moves count. Repeat it for one person's other names. By default, who is in most games.",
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


def is_one_file(paths: Sequence[str]) -> bool:
    return len(paths) == 1 and (paths[0] == "-" or not os.path.isdir(paths[0]))


def find_games(paths: Sequence[str], output: str | None = None) -> tuple[list[Found], list[str]]:
    """The games, and the files that could not be read. `output` is a file that a folder may hold as no game."""
    if is_one_file(paths):
        return _read(paths[0]), []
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
    return found, bad


def report_unread(files: Sequence[str]) -> None:
    if files:
        raise click.ClickException(f"{counted(len(files), 'file')} could not be read, such as {files[0]}")


def likely_players(found: Sequence[Found]) -> list[str]:
    """Those who are in most games. The engine's seats in games of `azul play` count only if no person played."""
    games = own_games([each.game for each in found]).values()
    seatings = list(map(_people, games))
    counts = by_frequency(seatings if any(seatings) else list(map(seat_names, games)))
    most = max(counts.values())
    return [name for name, count in counts.items() if count == most]


def sole_player(found: Sequence[Found]) -> str:
    """For drills, where a wrong guess would stay in the deck."""
    names = likely_players(found)
    if len(names) > 1:
        raise click.UsageError(f"Say with --player whose mistakes to drill: {' or '.join(names[:10])}.")
    return names[0]


def games_of(found: Sequence[Found], names: Sequence[str]) -> tuple[str, list[Found]]:
    """The player's one name, and each of their games once. It warns of those that it leaves out."""
    games = [each.game for each in found]
    own, fullest = own_games(games, names), fullest_copies(games)
    kept = {fullest[index]: found[index] for index in own}
    for index, each in enumerate(found):
        if index not in own and fullest[index] in kept:
            warn("", f"Left out: {each.place} is the same game as {kept[fullest[index]].place}")
    with warnings_to(lambda _: None):  # of the names that no game has, once more
        player, _ = under_one_name(list(own.values()), names)
    if len(kept) < len(set(fullest)):
        warn("", f"{player} is in {len(kept)} of the {len(set(fullest))} games. The others are left out")
    return player, [found[index]._replace(game=game) for index, game in own.items()]


def _read(file: str) -> list[Found]:
    games = Game.load_all(sys.stdin.buffer if file == "-" else file)
    return [Found(file, number if len(games) > 1 else None, game) for number, game in enumerate(games, 1)]


def _files_in(folder: str) -> list[str]:
    """By name, with numbers in their order: game-9 is before game-10."""

    def order(name: str) -> list[str | int]:
        return [int(part) if index % 2 else part.casefold() for index, part in enumerate(re.split("([0-9]+)", name))]

    paths = (os.path.join(folder, name) for name in sorted(sorted(os.listdir(folder)), key=order) if name[0] != ".")
    return [path for path in paths if os.path.isfile(path)]


def _people(game: Game) -> list[str]:
    try:
        session = Session.resume(game)
    except AzulError:  # a source that only looks like ours
        session = None
    names = seat_names(game)
    return [name for name, player in zip(names, session.players, strict=True) if player == HUMAN] if session else names
