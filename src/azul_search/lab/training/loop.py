"""The loop: play a generation of games with the latest network, then train on the latest generations."""

import hashlib
from collections import deque
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import product
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from azul_core import AzulError
from azul_core.machine.files import printable, write_atomically
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import Network, read_network
from azul_search.lab.data import read_selfplay
from azul_search.lab.folders import claim_folder
from azul_search.lab.progress import bar
from azul_search.lab.self_play import BATCH_GAMES, GAMES, Batches, Setting, data_files, play_batches
from azul_search.lab.training.choices import choices_of
from azul_search.lab.training.late_games import LATE_GAMES
from azul_search.lab.training.lessons import Pool, batches_from, pools_of, read_games
from azul_search.lab.training.round_ends import ROUND_ENDS, read_round_ends
from azul_search.limits import MAX_NODES

if TYPE_CHECKING:
    from azul_search.lab.training.learner import Learner

NETWORK_NAME = "network.aznet"
BATCH = 512
FEWEST_STEPS = 100  # a small run takes smaller batches instead: more passes would only learn its games by heart
LEAST_BATCH = 128
SAMPLES_A_DRAW, FEWEST_DRAWS = 60_000, 4  # each draw gets its targets from the network as it then is
# The policy learns from a few careful games in each generation, since it should know what a shallow search misses.
CAREFUL = "-careful"  # ends the name of their folder
CAREFUL_NODES = 10  # times the usual
GAMES_A_CAREFUL_GAME = 50
LATE_NODES = 2  # times the usual
POLICY_FILES, CLOSING_POLICY_FILES = 4, 30  # of the latest, that it learns from. Other games make up for too few.


class Schedule(msgspec.Struct, frozen=True):
    """All that decides a trained network, but for the one that it starts from."""

    variant: str
    players: tuple[int, ...]
    generations: int
    games: int  # in each generation, for each number of players
    nodes: int
    rates: tuple[float, float] = (0.002, 0.0008)  # of learning, in the first and in the last generation
    window: int = 16  # generations that are trained on, at most
    passes: float = 4  # how often a game is replayed, on average
    width: int = 0  # of a board layer, if it is to have one
    seed: int = 0
    rollouts: int = 0  # quick games beside them, whose round ends are rolled out
    late_games: int = 0  # and more games, that begin in a later round
    factory_count: int | None = None

    @property
    def player_range(self) -> range:
        return range(min(self.players), max(self.players) + 1)

    @property
    def careful_games(self) -> int:
        return max(self.games // GAMES_A_CAREFUL_GAME, min(self.games // 5, BATCH_GAMES))


class _Kind(NamedTuple):
    ending: str  # of its folder's name
    batches: Batches
    games: int
    nodes: int


def _kinds_of_game(schedule: Schedule) -> list[_Kind]:
    kinds = (
        _Kind("", GAMES, schedule.games, schedule.nodes),
        _Kind(CAREFUL, GAMES, schedule.careful_games, CAREFUL_NODES * schedule.nodes),
        _Kind("-rollouts", ROUND_ENDS, schedule.rollouts, schedule.nodes),
        _Kind("-late", LATE_GAMES, schedule.late_games, LATE_NODES * schedule.nodes),
    )
    return [kind for kind in kinds if kind.games]


def training_loop(
    folder: Path,
    schedule: Schedule,
    parent: Network | None = None,
    data: Sequence[Path] = (),
    jobs: int = 1,
    scheduler: str | None = None,
) -> Network:
    """Leaves `network.aznet` in the folder after each generation. Run again, it goes on from the last of them."""
    if not find_spec("torch"):
        raise AzulError("bad_request", "", "Training needs PyTorch: in a clone, run pip install '.[train]'")
    from azul_search.lab.training.learner import Learner

    learner = Learner(parent, schedule.width, schedule.seed)
    given = Pool(read_games(data, learner.network(schedule.variant, schedule.player_range)), [])
    extras = {
        "parent": parent and parent.checksum(),
        "data": [path.name for path in data],
        "data_digest": _digest(data),
    }
    settings = msgspec.structs.asdict(schedule) | extras
    del settings["generations"]  # a finished run may be asked for more
    settings |= {name: settings[name] or None for name in ("rollouts", "late_games")}  # an older run has neither
    with claim_folder(folder, settings):
        return _run_generations(folder, schedule, learner, data, given, parent is not None, jobs, scheduler)


def _run_generations(
    folder: Path,
    schedule: Schedule,
    learner: "Learner",
    data: Sequence[Path],
    given: Pool,
    has_parent: bool,
    jobs: int,
    scheduler: str | None,
) -> Network:
    players = schedule.player_range
    if (folder / "checkpoint.npz").exists():
        learner.restore(folder / "checkpoint.npz")

    def title(generation: int) -> str:
        return f"{printable(folder.name)} {generation + 1}/{schedule.generations}"

    def generation_games(generation: int) -> Pool:
        home = _home(folder, generation)
        if not (home / "player.aznet").exists():
            home.mkdir(exist_ok=True)
            write_atomically(home / "player.aznet", learner.network(schedule.variant, players).to_bytes())
        network = read_network(home / "player.aznet")
        pool, kinds = Pool([], []), _kinds_of_game(schedule)
        with bar(f"{title(generation)}: games", sum(kind.games for kind in kinds) * len(players)) as advance:
            for count, kind in product(players, kinds):
                name = f"{schedule.seed}/{generation}/{count}{kind.ending}"
                seed = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8])
                nodes = min(kind.nodes, MAX_NODES)
                setting = Setting(count, schedule.variant, nodes, seed, network, schedule.factory_count)
                place = home / f"{count}-players{kind.ending}"
                paths = play_batches(place, kind.batches, setting, kind.games, jobs, scheduler, advance)
                if kind.batches is ROUND_ENDS:
                    pool.ends.extend(map(read_round_ends, paths))
                else:
                    pool.games.extend(read_games(paths, network))
        return pool

    window: deque[tuple[int, Pool]] = deque()
    for generation in range(learner.generations, schedule.generations):
        # A network made from nothing soon outgrows its first games.
        oldest = max(0, generation + 1 - schedule.window, 0 if has_parent else generation // 2)
        while window and window[0][0] < oldest:
            window.popleft()
        window += [(g, generation_games(g)) for g in range(oldest + len(window), generation + 1)]
        pools = pools_of([given, *(pool for _, pool in window)])
        _fit_values(learner, schedule, pools, window[-1][1].size + given.size / schedule.generations, title(generation))
        played = [path for each, _ in window for path in sorted(data_files(_home(folder, each)), key=lambda p: p.name)]
        played.sort(key=lambda path: (path.parent.name.endswith(CAREFUL), path.parent.name.endswith("-players")))
        evaluator = Evaluator(learner.network(schedule.variant, players).weights())
        files = CLOSING_POLICY_FILES if generation + 1 == schedule.generations else POLICY_FILES
        games = (read_selfplay(path) for path in [*data, *played][-files:])
        learner.fit_policy([batch for each in games for batch in choices_of(each, evaluator)], schedule.seed)
        write_atomically(folder / NETWORK_NAME, learner.network(schedule.variant, players).to_bytes())
        learner.save(folder / "checkpoint.npz")
    return learner.network(schedule.variant, players)


def _fit_values(learner: "Learner", schedule: Schedule, pools: list[Pool], new: float, title: str) -> None:
    """`new` is the size of one pass over what this generation has added."""
    (first, last), size = schedule.rates, sum(pool.size for pool in pools)
    closing = learner.generations + 1 == schedule.generations
    seen = schedule.passes * (max(size / 2, new) if closing else new)  # the latest games have had few passes so far
    rate = first * (last / first) ** (learner.generations / max(schedule.generations - 1, 1))
    batch = min(max(round(seen / FEWEST_STEPS), LEAST_BATCH), BATCH)
    draws = max(ceil(seen / SAMPLES_A_DRAW), FEWEST_DRAWS)
    rng = np.random.default_rng([schedule.seed, learner.generations])
    with bar(f"{title}: training", draws) as advance:
        for draw in range(draws):
            network = learner.network(schedule.variant, schedule.player_range)
            batches = batches_from(pools, seen / draws / size, batch, network, rng)
            learner.fit(batches, rate * (1 - closing * draw / draws))
            advance(1)
    learner.end_generation()


def _home(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation + 1:03}"


def _digest(paths: Sequence[Path]) -> str | None:
    """Every folder of self-play names its files alike, so only their content tells two apart."""
    digests = [hashlib.sha256(path.read_bytes()).digest() for path in paths]
    return hashlib.sha256(b"".join(digests)).hexdigest() if paths else None
