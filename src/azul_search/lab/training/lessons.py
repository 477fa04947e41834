"""What a generation is trained on: games that are replayed for fresh targets, and round ends that were rolled out."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from azul_search.evaluation.batches import Replay
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import Network
from azul_search.lab.arrays import damaged
from azul_search.lab.data import read_selfplay
from azul_search.lab.training.samples import STRIDES, Samples, joined, replay_of, rows_of, samples_of

END_REPEATS = 4  # the walls are learnt mostly from round ends, and to use one again is cheaper than to replay a game


class Pool(NamedTuple):
    """For one number of players."""

    games: list[Replay]
    ends: list[Samples]

    @property
    def size(self) -> float:
        """About how many samples in full one pass gives."""
        moves = sum(len(explored) for *_, explored in self.games)
        ends = sum(len(steps) for _, steps, _ in self.games) - moves + sum(len(part.leads) for part in self.ends)
        return END_REPEATS * ends + moves / STRIDES[0]


def read_games(paths: Sequence[Path], network: Network) -> list[Replay]:
    games = []
    for path in paths:
        played = read_selfplay(path)
        kinds = {(each.game.start.variant, each.game.start.player_count) for each in played}
        if len(kinds) != 1 or not network.plays(*kinds.pop()):
            raise damaged(path, "its games are for another wall or number of players than the network")
        games += map(replay_of, played)
    return games


def pools_of(parts: Sequence[Pool]) -> list[Pool]:
    """Parts of any games, sorted by their number of players."""
    pools = [
        Pool(
            [game for part in parts for game in part.games if game[0].player_count == players],
            [ends for part in parts for ends in part.ends if ends.leads.shape[1] == players],
        )
        for players in (2, 3, 4)
    ]
    return [Pool(games, ends and [joined(ends)]) for games, ends in pools if games or ends]


def batches_from(
    pools: Sequence[Pool], share: float, size: int, network: Network, rng: np.random.Generator
) -> Iterator[list[Samples]]:
    """Draws that share of each pool, with targets by this network, and takes batches from the pools in turn. A batch
    has so many samples in full, and its share of the brief ones."""
    evaluator, drawn = Evaluator(network.weights()), []

    def numbers(count: int) -> np.ndarray:
        return rng.integers(count, size=max(round(share * count), 1))

    for pool in pools:
        ends, inside, brief = [rows_of(part, numbers(len(part.leads))) for part in pool.ends], [], []
        if pool.games:
            games = [pool.games[at] for at in numbers(len(pool.games)).tolist()]
            replayed = samples_of(games, evaluator, int(rng.integers(1 << 62)))
            ends, inside, brief = [*ends, replayed[0]], replayed[1:2], replayed[2:]
        full, repeated = joined(ends + inside), sum(len(part.leads) for part in ends)
        orders = [np.append(np.tile(np.arange(repeated), END_REPEATS - 1), np.arange(len(full.leads)))]
        orders += [np.arange(len(part.leads)) for part in brief]
        splits = [np.array_split(rng.permutation(order), max(len(orders[0]) // size, 1)) for order in orders]
        drawn.append([list(zip([full, *brief], rows, strict=True)) for rows in zip(*splits, strict=True)])
    batches = (batch for turn in zip_longest(*drawn) for batch in turn if batch)
    return ([rows_of(samples, rows) for samples, rows in batch if len(rows)] for batch in batches)
