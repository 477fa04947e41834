"""Turns self-play games into the policy's inputs and its targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azul_core import Move
from azul_search.evaluation.batches import Shorts, moves_of
from azul_search.evaluation.evaluator import Evaluator
from azul_search.lab.data import SelfPlayGame

GAMES_A_BATCH = 12
PLAYED_SHARE = (
    0.6  # of a target. The rest follows the moves' estimates, which also rank the moves that were not played.
)
TEMPERATURE = 0.7  # in points


class Choices(NamedTuple):
    """A row for each move of several positions."""

    features: Shorts
    targets: NDArray[np.float32]  # they add up to 1 in each position
    positions: NDArray[np.int32]  # the position's number, from 0


def choices_of(games: list[SelfPlayGame], evaluator: Evaluator) -> list[Choices]:
    """In batches for training."""
    batches = [games[first : first + GAMES_A_BATCH] for first in range(0, len(games), GAMES_A_BATCH)]
    return [_batch_of(each, evaluator) for each in batches if not all(played.explored.all() for played in each)]


def _batch_of(games: list[SelfPlayGame], evaluator: Evaluator) -> Choices:
    searched = []
    for played in games:
        steps = zip(played.game.positions(), played.game.steps, strict=False)
        moves = [(position, step) for position, step in steps if isinstance(step, Move)]
        searched += [each for each, explored in zip(moves, played.explored.tolist(), strict=True) if not explored]
    features, targets = [], []
    for position, best in searched:
        distinct, margins, rows = moves_of(evaluator, position)
        shares = np.exp((np.array(margins, np.float32) - max(margins)) / TEMPERATURE)
        if best in distinct:
            shares *= (1 - PLAYED_SHARE) / shares.sum()
            shares[distinct.index(best)] += PLAYED_SHARE
        features.append(rows)
        targets.append(shares / shares.sum())
    positions = np.repeat(np.arange(len(targets), dtype=np.int32), [len(shares) for shares in targets])
    return Choices(np.concatenate(features), np.concatenate(targets), positions)
