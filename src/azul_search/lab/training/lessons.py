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


class Pool(NamedTuple):
    """For one number of players."""

    games: list[Replay]
    ends: list[Samples]

    @property
    def size(self) -> float:
        """About how many samples in full one pass gives."""
        moves = sum(len(explored) for *_, explored in self.games)
        ends = sum(len(steps) for _, steps, _ in self.games) - moves + sum(len(part.leads) for part in self.ends)
        return ends + moves / STRIDES[0]


def read_games(paths: Sequence[Path], network: Network) -> list[Replay]:
    games: list[Replay] = []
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
        full, brief = [rows_of(ends, numbers(len(ends.leads))) for ends in pool.ends], []
        if pool.games:
            games = [pool.games[at] for at in numbers(len(pool.games)).tolist()]
            *more, in_brief = samples_of(games, evaluator, int(rng.integers(1 << 62)))
            full, brief = full + more, [in_brief]
        parts = [joined(full), *brief]
        splits = [
            np.array_split(rng.permutation(len(each.leads)), max(len(parts[0].leads) // size, 1)) for each in parts
        ]
        drawn.append([list(zip(parts, rows, strict=True)) for rows in zip(*splits, strict=True)])
    batches = (batch for turn in zip_longest(*drawn) for batch in turn if batch)
    return ([rows_of(samples, rows) for samples, rows in batch if len(rows)] for batch in batches)
