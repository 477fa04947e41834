"""How the shipped networks are made."""

from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from azul_core.machine.files import write_atomically
from azul_search.evaluation import shipped_name
from azul_search.evaluation.netfile import Network, read_network
from azul_search.lab.folders import lock_run
from azul_search.lab.self_play import MIXED_FACTORIES
from azul_search.lab.training.loop import Schedule, training_loop


class Stage(NamedTuple):
    name: str
    parent: str | None  # the file of an earlier stage that this one starts from
    schedule: Schedule


def _stage(name: str, parent: str | None, generations: int, games: int, seed: int, **changes: Any) -> Stage:
    variant, players = name.partition("-")[0], (2,) if "-2" in name else (3, 4)
    settings = {"rates": (0.003, 0.0008), "window": 12, "passes": 6, "late_games": 3 * games // 2} | changes
    nodes = 100 if players == (2,) else 6
    schedule = Schedule(
        variant, players, generations, games, nodes, seed=seed, factory_count=MIXED_FACTORIES, **settings
    )
    return Stage(name, parent, schedule)


# The last stage for each kind of game is the one that ships.
STAGES = (
    _stage("standard-3-4-first", None, 10, 600, 1, rates=(0.004, 0.003)),
    _stage("standard-3-4", "standard-3-4-first/network.aznet", 19, 5000, 2),
    _stage("standard-2", "standard-3-4/generation-005/player.aznet", 22, 8000, 3),
    _stage("gray-3-4", "standard-3-4/network.aznet", 19, 5000, 4),
    _stage("gray-2", "standard-2/network.aznet", 22, 8000, 5),
)
# What makes each network's win chances true of careful play, as bench/accuracy/calibration.py shows.
CONFIDENCE = {"standard-2": 1.35, "gray-2": 1.3, "standard-3-4": 0.92, "gray-3-4": 0.9}


def train_shipped(folder: Path, jobs: int, scheduler: str | None) -> list[Path]:
    """Runs every stage in a folder of its own, and lists the finished networks."""
    finished: dict[Path, Network] = {}
    with lock_run(folder):
        for name, parent, schedule in STAGES:
            start = read_network(folder / parent) if parent else None
            made = training_loop(folder / name, schedule, start, (), jobs, scheduler)
            finished[folder / shipped_name(schedule.variant, schedule.players[0])] = made
        for path, network in finished.items():
            write_atomically(path, replace(network, confidence=CONFIDENCE[path.stem]).to_bytes())
    return list(finished)
