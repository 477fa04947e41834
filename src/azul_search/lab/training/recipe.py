"""How the shipped networks are made."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from azul_core.machine.files import write_atomically
from azul_search.evaluation import shipped_name
from azul_search.evaluation.netfile import Network
from azul_search.lab.folders import lock_run
from azul_search.lab.training.loop import Schedule, training_loop


class Stage(NamedTuple):
    name: str
    parent: str | None  # the stage whose network this one starts from
    schedule: Schedule


# The last stage for each kind of game is the one that ships.
STAGES = (
    Stage("standard-2a", None, Schedule("standard", (2,), 14, 1000, 150, (0.003, 0.002), passes=8, seed=1)),
    Stage("standard-2b", "standard-2a", Schedule("standard", (2,), 25, 6000, 300, window=26, seed=2)),
    Stage("standard-2c", "standard-2b", Schedule("standard", (2,), 15, 50_000, 150, (0.0012, 0.0008), seed=6)),
    Stage("gray-2", "standard-2a", Schedule("gray", (2,), 16, 1500, 200, window=12, passes=5, seed=3)),
    Stage("gray-2b", "gray-2", Schedule("gray", (2,), 5, 12_000, 150, (0.001, 0.001), seed=8)),
    Stage("gray-2c", "gray-2b", Schedule("gray", (2,), 6, 25_000, 150, (0.001, 0.0008), seed=12)),
    Stage("standard-3-4", "standard-2a", Schedule("standard", (3, 4), 14, 600, 2, window=11, passes=5, seed=4)),
    Stage("standard-3-4b", "standard-3-4", Schedule("standard", (3, 4), 5, 7000, 4, (0.001, 0.001), seed=9)),
    Stage("standard-3-4c", "standard-3-4b", Schedule("standard", (3, 4), 10, 20_000, 4, (0.001, 0.0008), seed=11)),
    Stage("gray-3-4", "standard-3-4", Schedule("gray", (3, 4), 10, 500, 1, window=8, passes=5, seed=5)),
    Stage("gray-3-4b", "gray-3-4", Schedule("gray", (3, 4), 5, 4500, 2, (0.001, 0.001), seed=10)),
    Stage("gray-3-4c", "gray-3-4b", Schedule("gray", (3, 4), 6, 12_000, 2, (0.001, 0.0008), seed=13)),
    # These learn a policy, and leave the values as they are.
    Stage("standard-2d", "standard-2c", Schedule("standard", (2,), 2, 1500, 300, (1e-5, 1e-5), seed=14)),
    Stage("gray-2d", "gray-2c", Schedule("gray", (2,), 2, 1500, 300, (1e-5, 1e-5), seed=15)),
    Stage("standard-3-4d", "standard-3-4c", Schedule("standard", (3, 4), 2, 700, 6, (1e-5, 1e-5), seed=16)),
    Stage("gray-3-4d", "gray-3-4c", Schedule("gray", (3, 4), 2, 700, 6, (1e-5, 1e-5), seed=17)),
    Stage(
        "standard-2e",
        "standard-2d",
        Schedule("standard", (2,), 3, 15_000, 150, (0.0007, 0.00056), passes=3, seed=18, rollouts=100_000),
    ),
    Stage(
        "gray-2e",
        "gray-2d",
        Schedule("gray", (2,), 5, 10_000, 150, (0.001, 0.0006), passes=3, seed=19, rollouts=40_000),
    ),
    # With 3 or 4 players a rollout looks one move ahead, and networks that learned from those played no better.
    Stage(
        "standard-3-4e",
        "standard-3-4d",
        Schedule("standard", (3, 4), 3, 15_000, 8, (5e-4, 4e-4), passes=2, seed=20, last_rounds=30_000),
    ),
    Stage(
        "gray-3-4e",
        "gray-3-4d",
        Schedule("gray", (3, 4), 3, 7_000, 5, (6e-4, 5e-4), passes=2, seed=21, last_rounds=8_000),
    ),
    # With a quarter of these games beside the rollouts, the values inside a round got worse.
    Stage(
        "standard-2f",
        "standard-2e",
        Schedule("standard", (2,), 2, 60_000, 150, (7e-4, 5e-4), seed=22, rollouts=300_000),
    ),
    Stage("gray-2f", "gray-2e", Schedule("gray", (2,), 2, 40_000, 150, (8e-4, 6e-4), seed=23, rollouts=70_000)),
    Stage(
        "standard-3-4f",
        "standard-3-4e",
        Schedule("standard", (3, 4), 5, 26_000, 8, (8e-4, 4e-4), window=3, passes=3, seed=24, last_rounds=24_000),
    ),
    Stage(
        "gray-3-4f",
        "gray-3-4e",
        Schedule("gray", (3, 4), 3, 12_000, 5, (9e-4, 5e-4), passes=3, seed=25, last_rounds=10_000),
    ),
    # Many short generations carry new values back through the rounds, and a few long ones then steady them.
    Stage(
        "gray-2g",
        "gray-2f",
        Schedule("gray", (2,), 6, 14_000, 150, (1.2e-3, 5e-4), window=3, passes=3, seed=26, rollouts=25_000),
    ),
    Stage(
        "gray-2h", "gray-2g", Schedule("gray", (2,), 3, 32_000, 150, (9e-4, 5e-4), passes=3, seed=28, rollouts=70_000)
    ),
    Stage(
        "gray-2i", "gray-2h", Schedule("gray", (2,), 3, 32_000, 150, (7e-4, 3e-4), passes=3, seed=31, rollouts=70_000)
    ),
    Stage(
        "gray-3-4g",
        "gray-3-4f",
        Schedule("gray", (3, 4), 6, 13_000, 5, (1.2e-3, 5e-4), window=3, passes=3, seed=27, last_rounds=6_000),
    ),
)
# What makes each network's win chances true of careful play, as bench/accuracy/calibration.py shows.
CONFIDENCE = {"standard-2": 1.35, "gray-2": 1.3, "standard-3-4": 0.92, "gray-3-4": 0.9}


def train_shipped(folder: Path, jobs: int, scheduler: str | None) -> list[Path]:
    """Runs every stage in a folder of its own, and lists the finished networks."""
    networks: dict[str, Network] = {}
    finished: dict[Path, Network] = {}
    with lock_run(folder):
        for name, parent, schedule in STAGES:
            networks[name] = training_loop(folder / name, schedule, networks.get(parent or ""), (), jobs, scheduler)
            finished[folder / shipped_name(schedule.variant, schedule.players[0])] = networks[name]
        for path, network in finished.items():
            write_atomically(path, replace(network, confidence=CONFIDENCE[path.stem]).to_bytes())
    return list(finished)
