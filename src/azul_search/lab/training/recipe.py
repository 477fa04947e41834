"""How the shipped networks are made."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from azul_core.machine.files import write_atomically
from azul_search.evaluation import shipped_name
from azul_search.evaluation.netfile import Network
from azul_search.lab.folders import lock_run
from azul_search.lab.self_play import MIXED_FACTORIES
from azul_search.lab.training.loop import Schedule, training_loop


class Stage(NamedTuple):
    name: str
    parent: str | None  # the stage whose network this one starts from
    schedule: Schedule


def _stages(variant: str, players: tuple[int, ...], parent: str | None, generations: int, seed: int) -> list[Stage]:
    """A few small generations, which the network soon outgrows, and then many large ones."""
    name = shipped_name(variant, players[0]).removesuffix(".aznet")
    games, nodes = (8000, 100) if players == (2,) else (5000, 6)
    large = Schedule(variant, players, generations, games, nodes, (0.003, 0.001), window=32, passes=3, seed=seed)
    large = replace(large, late_games=2 * games, factory_count=MIXED_FACTORIES)
    small = replace(large, generations=10, games=games // 8, late_games=games // 8, rates=(0.003, 0.003), seed=seed + 1)
    return [Stage(f"{name}-first", parent, small), Stage(name, f"{name}-first", large)]


# The last stage for each kind of game is the one that ships.
STAGES = (
    *_stages("standard", (2,), None, 32, 10),
    *_stages("standard", (3, 4), None, 52, 20),
    *_stages("gray", (2,), "standard-2", 20, 30),
    *_stages("gray", (3, 4), "standard-3-4", 14, 40),
)
# What makes each network's win chances true of careful play, as bench/fitting/confidence.py fits it.
CONFIDENCE = {"standard-2": 1.3, "gray-2": 1.52, "standard-3-4": 0.92, "gray-3-4": 0.89}


def train_shipped(folder: Path, jobs: int, scheduler: str | None) -> list[Path]:
    """Runs every stage in a folder of its own, and lists the finished networks."""
    networks: dict[str, Network] = {}
    finished: dict[Path, Network] = {}
    with lock_run(folder):
        for name, parent, schedule in STAGES:
            start = networks[parent] if parent else None
            networks[name] = training_loop(folder / name, schedule, start, (), jobs, scheduler)
            finished[folder / shipped_name(schedule.variant, schedule.players[0])] = networks[name]
        for path, network in finished.items():
            write_atomically(path, replace(network, confidence=CONFIDENCE[path.stem]).to_bytes())
    return list(finished)
