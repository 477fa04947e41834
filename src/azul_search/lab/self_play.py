"""Plays the engine against itself, in batches that are each one data file."""

import contextlib
import hashlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import asdict

from azul_core import Deal, Game, Move, Position
from azul_core.machine.files import write_atomically
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.evaluation.netfile import Network, read_network
from azul_search.lab.arrays import read_arrays
from azul_search.lab.data import FORMAT, VERSION, SelfPlayGame, games_to_bytes
from azul_search.lab.folders import claim_folder
from azul_search.limits import MAX_NODES, MAX_SEED, check_number
from azul_search.rollouts.game_loops import GameLoop, game_loop
from azul_search.workers import ordered_map
from azul_search.workers.processes import MAX_JOBS, Processes

BATCH_GAMES = 100
MAX_GAMES = 10**8
GAMES_AN_OPENING = 3  # which costs about as much as a late game does
MIXED_FACTORIES = 0  # in place of a count: mostly the usual one, and now and then any other
EXPLORATION = 0.05  # the search looks at poor moves too, so the network must know where they lead


class Setting(msgspec.Struct, frozen=True):
    """All that decides a run's games. The network itself travels with it, as a cluster has no shared disk."""

    players: int
    variant: str
    nodes: int
    seed: int
    network: Network | None  # None: the shipped one
    factory_count: int | None = None


class Batches(NamedTuple):
    """A kind of data file."""

    name: str
    games: int  # in each
    play: Callable[[tuple[Setting, range]], bytes]


def usual_nodes(players: int) -> int:
    """Many quick games teach more than a few careful ones. An MCTS playout costs dozens of alpha-beta nodes."""
    return 500 if players == 2 else 4


def unusual_factories(kind: Position) -> int | None:
    """None for the usual count, so that a run is the same whether or not that was spelled out."""
    count = len(kind.factories)
    return None if count == len(Position.new(kind.player_count, seed=0).factories) else count


def selfplay(
    folder: str | os.PathLike[str],
    games: int,
    *,
    players: int = 2,
    variant: str = "standard",
    factory_count: int | None = None,
    nodes: int | None = None,
    seed: int = 0,
    network: str | os.PathLike[str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[Path]:
    """Fills `folder` with data files and lists them. Files that are there already are kept, so a run resumes.

    `progress` is told the number of games in each file that is done.
    """
    games = check_number("games", games, 1, MAX_GAMES)
    seed = check_number("seed", seed, 0, MAX_SEED)
    check_number("jobs", jobs, 1, MAX_JOBS)
    first = Position.new(players, variant=variant, factory_count=factory_count, seed=0)
    nodes = usual_nodes(first.player_count) if nodes is None else nodes
    nodes = check_number("nodes", nodes, 1, MAX_NODES)
    own = None if network is None else read_network(network)
    Evaluators(own).get(first)  # refuses a network for another kind of game
    setting = Setting(first.player_count, first.variant, nodes, seed, own, unusual_factories(first))
    advance = (lambda _: None) if progress is None else progress
    settings = asdict(setting) | {"games": games, "network": own and own.checksum()}
    with claim_folder(Path(folder), settings):
        for path in Path(folder).glob(f"{GAMES.name}-*.npz"):
            read_arrays(path, FORMAT, VERSION)  # a damaged file must not count as saved
        return play_batches(Path(folder), GAMES, setting, games, jobs, scheduler, advance)


def data_files(path: Path) -> list[Path]:
    """The data files anywhere in a folder, or the file itself."""
    return sorted(path.rglob("games-*.npz")) if path.is_dir() else [path]


def play_batches(
    folder: Path,
    batches: Batches,
    setting: Setting,
    games: int,
    jobs: int,
    scheduler: str | None,
    advance: Callable[[int], object],
) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = {
        range(first, min(first + batches.games, games)): folder / f"{batches.name}-{first:08}.npz"
        for first in range(0, games, batches.games)
    }
    due = [(setting, numbers) for numbers, path in paths.items() if not path.exists()]
    advance(games - sum(len(numbers) for _, numbers in due))
    if due:
        with contextlib.closing(ordered_map(batches.play, due, Processes(jobs, scheduler))) as finished:
            for (_, numbers), content in finished:
                write_atomically(paths[numbers], content)
                advance(len(numbers))
    return list(paths.values())


def loop_for(setting: Setting) -> tuple[Evaluators, GameLoop, Clock]:
    """The clock ends a game only on Ctrl-C."""
    kind = Position.new(setting.players, variant=setting.variant, seed=0)
    evaluators, clock = Evaluators(setting.network), Clock()
    return evaluators, game_loop(evaluators.get(kind), clock), clock


def new_games(setting: Setting, numbers: range) -> Iterator[tuple[Position, int]]:
    """Each one's first position and its seed. The games of one file have one count of factories."""
    count = setting.factory_count
    if count == MIXED_FACTORIES:
        rng, fewer = Random(f"{setting.seed}/{numbers.start}"), max(2 * setting.players - 1, 5)
        (count,) = rng.choices([None, fewer, rng.randint(2, 9)], [8, 1, 1])
    for number in numbers:
        seed = int.from_bytes(hashlib.blake2b(f"{setting.seed}/{number}".encode(), digest_size=8).digest())
        yield Position.new(setting.players, variant=setting.variant, factory_count=count, seed=seed), seed


Opening = Callable[[Evaluators, GameLoop, Position, int], Position | None]  # plays a game up to where its record begins


def play_batch(task: tuple[Setting, range], opening: Opening | None = None) -> bytes:
    setting, numbers = task
    evaluators, loop, clock = loop_for(setting)
    games: list[SelfPlayGame] = []
    start: Position | None = None
    for first, seed in new_games(setting, numbers):
        if not opening or len(games) % GAMES_AN_OPENING == 0:
            start = opening(evaluators, loop, first, seed) if opening else first
        if start is None or (played := _play_game(loop, setting, start, seed)) is None:
            raise clock.error or KeyboardInterrupt
        games.append(played)
    return games_to_bytes(games)


GAMES = Batches("games", BATCH_GAMES, play_batch)


def _play_game(loop: GameLoop, setting: Setting, start: Position, seed: int) -> SelfPlayGame | None:
    recorded = loop.record_game(start, seed, setting.nodes, EXPLORATION)
    if recorded is None:
        return None
    steps = [step if isinstance(step, Move) else Deal(step.factories) for step in recorded[0]]
    rows = np.frombuffer(recorded[1], np.float32).reshape(-1, setting.players + 2)
    return SelfPlayGame(Game(start, steps, cut=True), rows[:, :-2], rows[:, -2], rows[:, -1] > 0)
