"""Trains networks on self-play games. Only this package needs PyTorch, and only once training starts."""

import os
from collections.abc import Iterable
from pathlib import Path

from azul_core import AzulError, Position
from azul_search.evaluation.batches import kernels
from azul_search.evaluation.netfile import read_network
from azul_search.lab.folders import stored_setting
from azul_search.lab.self_play import MAX_GAMES, data_files, unusual_factories, usual_nodes
from azul_search.lab.training.loop import NETWORK_NAME, Schedule, training_loop
from azul_search.limits import MAX_NODES, MAX_SEED, check_number
from azul_search.workers.processes import MAX_JOBS

MAX_GENERATIONS = 100_000


def train(
    folder: str | os.PathLike[str],
    *,
    players: int = 2,
    variant: str = "standard",
    factory_count: int | None = None,
    generations: int = 20,
    games: int = 1000,
    nodes: int | None = None,
    parent: str | os.PathLike[str] | None = None,
    rollouts: int = 0,
    data: Iterable[str | os.PathLike[str]] = (),
    width: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Path:
    """Trains a network and returns its file. `data` lists more self-play files or folders to train on.

    `rollouts` is a number of quick games more in each generation, whose round ends are rolled out.
    With `games=0` it trains on `data` alone. Called again on the same folder, it resumes.
    """
    kind = Position.new(players, variant=variant, factory_count=factory_count, seed=0)
    files = [file for path in data for file in data_files(Path(path))]
    try:
        start = None if parent is None else read_network(parent)
    except AzulError as error:
        raise AzulError(error.code, "/parent", error.message) from None
    if start and width not in (None, start.width):
        raise AzulError("bad_request", "/width", f"width must be that of the network to start from, {start.width}")
    if width is None:
        width = start.width if start else stored_setting(Path(folder), "width") or 0
    nodes = usual_nodes(kind.player_count) if nodes is None else nodes
    generations = check_number("generations", generations, 1, MAX_GENERATIONS)
    games = check_number("games", games, 0, MAX_GAMES)
    if not games and not files:
        raise AzulError("bad_request", "/games", "games can be 0 only if there is data to train on")
    rollouts = check_number("rollouts", rollouts, 0, MAX_GAMES)
    nodes = check_number("nodes", nodes, 1, MAX_NODES)
    seed = check_number("seed", seed, 0, MAX_SEED)
    width = check_number("width", width, 0, kernels.MAX_WIDTH)
    check_number("jobs", jobs, 1, MAX_JOBS)
    if width % kernels.BLOCK:
        raise AzulError("bad_request", "/width", f"width must be a multiple of {kernels.BLOCK}, not {width}")
    schedule = Schedule(
        kind.variant,
        (kind.player_count,),
        generations,
        games,
        nodes,
        width=width,
        seed=seed,
        rollouts=rollouts,
        factory_count=unusual_factories(kind),
    )
    training_loop(Path(folder), schedule, start, files, jobs, scheduler)
    return Path(folder, NETWORK_NAME)
