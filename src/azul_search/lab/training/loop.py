"""The loop: play a generation of games with the latest network, then train on the latest generations."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from azul_core import AzulError
from azul_core.machine.files import printable, write_atomically
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import Network, read_network
from azul_search.lab.arrays import damaged
from azul_search.lab.data import read_selfplay
from azul_search.lab.folders import claim_folder
from azul_search.lab.progress import bar
from azul_search.lab.self_play import BATCH_GAMES, GAMES, LAST_ROUNDS, Batches, Setting, data_files, play_batches
from azul_search.lab.training.choices import choices_of
from azul_search.lab.training.round_ends import ROUND_ENDS, read_round_ends
from azul_search.lab.training.samples import STRIDE, Samples, joined, samples_of
from azul_search.limits import MAX_NODES

if TYPE_CHECKING:
    from azul_search.lab.training.learner import Learner

NETWORK_NAME = "network.aznet"
USUAL_WIDTH = 128
BATCH = 2048
FEWEST_STEPS = 100  # a small run takes smaller batches instead: more passes would only learn its games by heart
LEAST_BATCH = 128
CLOSING_RATE = 0.6  # of the last rate, for the long last generation
# The policy learns from a few careful games in each generation, since it should know what a shallow search misses.
CAREFUL = "-careful"  # ends the name of their folder
CAREFUL_NODES = 10  # times the usual
GAMES_A_CAREFUL_GAME = 50
LAST_ROUND_NODES = 2  # times the usual
POLICY_FILES = 20  # of the latest, that it learns from. Other games make up for too few.


class Schedule(msgspec.Struct, frozen=True):
    """All that decides a trained network, but for the one that it starts from."""

    variant: str
    players: tuple[int, ...]
    generations: int
    games: int  # in each generation, for each number of players
    nodes: int
    rates: tuple[float, float] = (0.002, 0.0008)  # of learning, in the first and in the last generation
    window: int = 16  # generations that are trained on, at most
    passes: float = 4  # how often a position is trained on, on average
    width: int = USUAL_WIDTH
    seed: int = 0
    rollouts: int = 0  # quick games beside them, whose round ends are rolled out
    last_rounds: int = 0  # and more games, that begin where a round may be the last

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
    read: Callable[[Sequence[Path]], Iterable[Samples]]


def _kinds_of_game(schedule: Schedule, network: Network) -> list[_Kind]:
    read, nodes = partial(_read, network=network), schedule.nodes
    kinds = (
        _Kind("", GAMES, schedule.games, nodes, read),
        _Kind(CAREFUL, GAMES, schedule.careful_games, CAREFUL_NODES * nodes, read),
        _Kind("-rollouts", ROUND_ENDS, schedule.rollouts, nodes, partial(map, read_round_ends)),
        _Kind("-last-rounds", LAST_ROUNDS, schedule.last_rounds, LAST_ROUND_NODES * nodes, partial(read, stride=1)),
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
    given = _read(data, learner.network(schedule.variant, schedule.player_range))
    extras = {
        "parent": parent and parent.checksum(),
        "data": [path.name for path in data],
        "data_digest": _digest(data),
    }
    settings = msgspec.structs.asdict(schedule) | extras
    del settings["generations"]  # a finished run may be asked for more
    settings |= {name: settings[name] or None for name in ("rollouts", "last_rounds")}  # an older run has neither
    with claim_folder(folder, settings):
        return _run_generations(folder, schedule, learner, data, given, parent is not None, jobs, scheduler)


def _run_generations(
    folder: Path,
    schedule: Schedule,
    learner: "Learner",
    data: Sequence[Path],
    given: list[Samples],
    has_parent: bool,
    jobs: int,
    scheduler: str | None,
) -> Network:
    players = schedule.player_range
    if (folder / "checkpoint.npz").exists():
        learner.restore(folder / "checkpoint.npz")

    def title(generation: int) -> str:
        return f"{printable(folder.name)} {generation + 1}/{schedule.generations}"

    def generation_samples(generation: int) -> list[Samples]:
        home = _home(folder, generation)
        if not (home / "player.aznet").exists():
            home.mkdir(exist_ok=True)
            write_atomically(home / "player.aznet", learner.network(schedule.variant, players).to_bytes())
        network = read_network(home / "player.aznet")
        parts: list[Samples] = []
        kinds = _kinds_of_game(schedule, network)
        with bar(f"{title(generation)}: games", sum(kind.games for kind in kinds) * len(players)) as advance:
            for count, kind in product(players, kinds):
                name = f"{schedule.seed}/{generation}/{count}{kind.ending}"
                seed = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8])
                setting = Setting(count, schedule.variant, min(kind.nodes, MAX_NODES), seed, network)
                place = home / f"{count}-players{kind.ending}"
                parts += kind.read(play_batches(place, kind.batches, setting, kind.games, jobs, scheduler, advance))
        return _by_players(parts)

    window: deque[tuple[int, list[Samples]]] = deque()
    for generation in range(learner.generations, schedule.generations):
        # A network made from nothing soon outgrows its first games.
        oldest = max(0, generation + 1 - schedule.window, 0 if has_parent else generation // 2)
        while window and window[0][0] < oldest:
            window.popleft()
        window += [(g, generation_samples(g)) for g in range(oldest + len(window), generation + 1)]
        pools = _by_players([*given, *(part for _, parts in window for part in parts)])
        first, last = schedule.rates
        if generation + 1 < schedule.generations:
            seen = schedule.passes * (_size(window[-1][1]) + _size(given) / schedule.generations)
            rate = first * (last / first) ** (generation / (schedule.generations - 1))
        else:  # the latest games have had few passes so far
            seen, rate = schedule.passes * _size(pools) / 2, last * CLOSING_RATE
        steps = max(round(seen / BATCH), min(FEWEST_STEPS, _size(pools) // 32), 1)
        batch = BATCH if steps > FEWEST_STEPS else min(BATCH, max(LEAST_BATCH, round(seen / steps)))
        with bar(f"{title(generation)}: steps", steps) as advance:
            learner.fit(pools, steps, batch, rate, schedule.seed, advance)
        del pools  # else it would still hold gigabytes while the next ones are joined
        played = [path for each, _ in window for path in data_files(_home(folder, each))]
        played.sort(key=lambda path: (path.parent.name.endswith(CAREFUL), path.parent.name.endswith("-players")))
        evaluator = Evaluator(learner.network(schedule.variant, players).weights())
        games = (read_selfplay(path) for path in [*data, *played][-POLICY_FILES:])
        learner.fit_policy([batch for each in games for batch in choices_of(each, evaluator)], schedule.seed)
        write_atomically(folder / NETWORK_NAME, learner.network(schedule.variant, players).to_bytes())
        learner.save(folder / "checkpoint.npz")
    return learner.network(schedule.variant, players)


def _home(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation + 1:03}"


def _digest(paths: Sequence[Path]) -> str | None:
    """Every folder of self-play names its files alike, so only their content tells two apart."""
    digests = [hashlib.sha256(path.read_bytes()).digest() for path in paths]
    return hashlib.sha256(b"".join(digests)).hexdigest() if paths else None


def _read(paths: Sequence[Path], network: Network, stride: int = STRIDE) -> list[Samples]:
    evaluator, parts = Evaluator(network.weights()), []
    for path in paths:
        games = read_selfplay(path)
        kinds = {(played.game.start.variant, played.game.start.player_count) for played in games}
        if len(kinds) != 1 or not network.plays(*kinds.pop()):
            raise damaged(path, "its games are for another wall or number of players than the network")
        parts.append(samples_of(games, evaluator, stride))
    return _by_players(parts)


def _size(parts: list[Samples]) -> int:
    return sum(len(part.leads) for part in parts)


def _by_players(parts: list[Samples]) -> list[Samples]:
    counts = sorted({part.leads.shape[1] for part in parts})
    return [joined([part for part in parts if part.leads.shape[1] == count]) for count in counts]
