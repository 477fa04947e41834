"""How the shipped networks are made."""

from pathlib import Path
from typing import NamedTuple

from azul_core.files import write_atomically
from azul_search.evaluation import shipped_name
from azul_search.evaluation.netfile import Network
from azul_search.lab.self_play import data_files
from azul_search.lab.training.course import Course, run_course


class Stage(NamedTuple):
    name: str
    parent: str | None  # the stage whose network this one starts from
    course: Course
    inherits_games: bool = False  # it also trains on its parent's games


# The last stage for each kind of game is the one that ships.
STAGES = (
    Stage("standard-2a", None, Course("standard", (2,), 16, 600, 600, (0.003, 0.001), 16, 6)),
    Stage("standard-2b", "standard-2a", Course("standard", (2,), 16, 1500, 1500, (0.0012, 0.0005), 12, 5, seed=2)),
    Stage("standard-2c", "standard-2b", Course("standard", (2,), 24, 3500, 700, (0.002, 0.0004), 24, 3, seed=5), True),
    Stage("gray-2a", "standard-2a", Course("gray", (2,), 14, 500, 800, (0.002, 0.0007), 6, 6, seed=3)),
    Stage("standard-3-4a", "standard-2a", Course("standard", (3, 4), 10, 200, 6, (0.002, 0.0007), 5, 5, seed=4)),
    Stage("gray-3-4a", "standard-3-4a", Course("gray", (3, 4), 10, 300, 1, (0.002, 0.001), 5, 4, seed=6)),
)


def train_shipped(folder: Path, jobs: int, scheduler: str | None) -> list[Path]:
    """Runs every stage in a folder of its own, and lists the finished networks."""
    networks: dict[str, Network] = {}
    finished: dict[Path, Network] = {}
    for name, parent, course, inherits_games in STAGES:
        games = data_files(folder / parent) if parent and inherits_games else []
        networks[name] = run_course(folder / name, course, networks.get(parent or ""), games, jobs, scheduler)
        finished[folder / shipped_name(course.variant, course.players[0])] = networks[name]
    for path, network in finished.items():
        write_atomically(path, network.to_bytes())
    return list(finished)
