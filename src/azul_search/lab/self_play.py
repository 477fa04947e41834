"""Plays the engine against itself, in batches that are each one data file."""

import contextlib
import os
import random
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from azul_core import ROUND_LIMIT, Deal, Game, Move, Position
from azul_core.machine.files import write_atomically
from azul_search.engine import Engine, engine_with
from azul_search.evaluation.netfile import Network, read_network
from azul_search.lab.data import SelfPlayGame, games_to_bytes
from azul_search.lab.folders import claim_folder
from azul_search.lab.workers import MAX_JOBS, run_tasks
from azul_search.limits import MAX_NODES, MAX_SEED, Limits, check_number

BATCH_GAMES = 100
MAX_GAMES = 10**8
EXPLORATION = 0.05  # the search looks at poor moves too, so the network must know where they lead
_HASH_MB = 16


class Setting(msgspec.Struct, frozen=True):
    """All that decides a run's games. The network itself travels with it, as a cluster has no shared disk."""

    players: int
    variant: str
    nodes: int
    seed: int
    network: Network | None  # None: the shipped one


def usual_nodes(players: int) -> int:
    """Many quick games teach more than a few careful ones. An MCTS playout costs dozens of alpha-beta nodes."""
    return 500 if players == 2 else 4


def selfplay(
    folder: str | os.PathLike[str],
    games: int,
    *,
    players: int = 2,
    variant: str = "standard",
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
    first = Position.new(players, variant=variant, seed=0)
    nodes = usual_nodes(first.player_count) if nodes is None else nodes
    nodes = check_number("nodes", nodes, 1, MAX_NODES)
    own = None if network is None else read_network(network)
    engine_with(own, _HASH_MB).evaluate(first)  # refuses a network for another kind of game
    setting = Setting(first.player_count, first.variant, nodes, seed, own)
    advance = (lambda _: None) if progress is None else progress
    settings = msgspec.structs.asdict(setting) | {"games": games, "network": own and own.checksum()}
    with claim_folder(Path(folder), settings):
        return play_batches(Path(folder), setting, games, jobs, scheduler, advance)


def data_files(path: Path) -> list[Path]:
    """The data files anywhere in a folder, or the file itself."""
    return sorted(path.rglob("games-*.npz")) if path.is_dir() else [path]


def play_batches(
    folder: Path, setting: Setting, games: int, jobs: int, scheduler: str | None, advance: Callable[[int], object]
) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    batches = {
        range(first, min(first + BATCH_GAMES, games)): folder / f"games-{first:08}.npz"
        for first in range(0, games, BATCH_GAMES)
    }
    due = [(setting, numbers) for numbers, path in batches.items() if not path.exists()]
    advance(games - sum(len(numbers) for _, numbers in due))
    if due:
        with contextlib.closing(run_tasks(_play_batch, due, jobs=jobs, scheduler=scheduler)) as finished:
            for (_, numbers), content in finished:
                write_atomically(batches[numbers], content)
                advance(len(numbers))
    return list(batches.values())


def _play_batch(task: tuple[Setting, range]) -> bytes:
    setting, numbers = task
    engine = engine_with(setting.network, _HASH_MB)
    return games_to_bytes([_play_game(engine, setting, number) for number in numbers])


def _play_game(engine: Engine, setting: Setting, number: int) -> SelfPlayGame:
    rng = random.Random(f"{setting.seed}/{number}")
    deal_seed, search_seed = rng.getrandbits(64), rng.getrandbits(64)
    limits = Limits(nodes=setting.nodes)
    position = start = Position.new(setting.players, variant=setting.variant, seed=deal_seed)
    steps: list[Move | Deal] = []
    wins, margins, explored = [], [], []
    while (phase := position.phase) != "over" and position.round <= ROUND_LIMIT:
        if phase == "deal":
            position = position.deal(seed=deal_seed)
            steps.append(Deal(position.factories))
            continue
        best = engine.hint(position, limits, seed=search_seed).moves[0]
        move = rng.choice(position.legal_moves()) if rng.random() < EXPLORATION else best.move
        wins.append(best.wins)
        margins.append(best.margin)
        explored.append(move != best.move)
        steps.append(move)
        position = position.play(move)
    game = Game(start, steps, cut=phase != "over")
    return SelfPlayGame(game, np.array(wins, np.float32), np.array(margins, np.float32), np.array(explored))
