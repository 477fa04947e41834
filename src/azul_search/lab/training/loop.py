"""The loop: play a generation of games with the latest network, then train on the latest generations."""

import hashlib
from collections import deque
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from azul_core import AzulError
from azul_core.machine.files import printable, write_atomically
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import Network, read_network
from azul_search.lab.arrays import damaged
from azul_search.lab.data import read_selfplay
from azul_search.lab.folders import claim_folder
from azul_search.lab.progress import bar
from azul_search.lab.self_play import Setting, play_batches
from azul_search.lab.training.samples import Samples, joined, samples_of

if TYPE_CHECKING:
    from azul_search.lab.training.learner import Learner

NETWORK_NAME = "network.aznet"
USUAL_WIDTH = 128
BATCH = 2048
FEWEST_STEPS = 100  # a small run takes smaller batches instead: more passes would only learn its games by heart
LEAST_BATCH = 128
CLOSING_RATE = 0.6  # of the last rate, for the long last generation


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

    @property
    def player_range(self) -> range:
        return range(min(self.players), max(self.players) + 1)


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
    with claim_folder(folder, settings):
        return _run_generations(folder, schedule, learner, given, parent is not None, jobs, scheduler)


def _run_generations(
    folder: Path,
    schedule: Schedule,
    learner: "Learner",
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
        home = folder / f"generation-{generation + 1:03}"
        if not (home / "player.aznet").exists():
            home.mkdir(exist_ok=True)
            write_atomically(home / "player.aznet", learner.network(schedule.variant, players).to_bytes())
        network, paths = read_network(home / "player.aznet"), []
        with bar(f"{title(generation)}: games", schedule.games * len(players)) as advance:
            for count in players:
                seed = int.from_bytes(hashlib.sha256(f"{schedule.seed}/{generation}/{count}".encode()).digest()[:8])
                setting = Setting(count, schedule.variant, schedule.nodes, seed, network)
                paths += play_batches(home / f"{count}-players", setting, schedule.games, jobs, scheduler, advance)
        return _read(paths, network)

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
        write_atomically(folder / NETWORK_NAME, learner.network(schedule.variant, players).to_bytes())
        learner.save(folder / "checkpoint.npz")
    return learner.network(schedule.variant, players)


def _digest(paths: Sequence[Path]) -> str | None:
    """Every folder of self-play names its files alike, so only their content tells two apart."""
    digests = [hashlib.sha256(path.read_bytes()).digest() for path in paths]
    return hashlib.sha256(b"".join(digests)).hexdigest() if paths else None


def _read(paths: Sequence[Path], network: Network) -> list[Samples]:
    evaluator, parts = Evaluator(network.weights()), []
    for path in paths:
        games = read_selfplay(path)
        kinds = {(played.game.start.variant, played.game.start.player_count) for played in games}
        if len(kinds) != 1 or not network.plays(*kinds.pop()):
            raise damaged(path, "its games are for another wall or number of players than the network")
        parts.append(samples_of(games, evaluator))
    return _by_players(parts)


def _size(parts: list[Samples]) -> int:
    return sum(len(part.leads) for part in parts)


def _by_players(parts: list[Samples]) -> list[Samples]:
    counts = sorted({part.leads.shape[1] for part in parts})
    return [joined([part for part in parts if part.leads.shape[1] == count]) for count in counts]
