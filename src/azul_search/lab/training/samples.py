"""Turns self-play games into the network's inputs and its targets."""

from typing import NamedTuple

import numpy as np

from azul_core import Move
from azul_search.evaluation.batches import Floats, Inputs, Replay, Shorts, lessons_of
from azul_search.evaluation.evaluator import Evaluator
from azul_search.lab.data import SelfPlayGame

# Described in targets.pxd. A round's end passes on mostly its value, which is far steadier than its target.
TRACES = {"within_round": 0.75, "between_rounds": 0.3, "deals": 2}
# Positions of one round are much alike, so a replay takes only one in so many: in full, and in brief (inputs.pxd).
STRIDES = (15, 2)


class Samples(NamedTuple):
    """A row a position. Leads and targets are by role."""

    leads: Shorts
    boards: Shorts
    tables: Shorts
    wins: Floats
    margins: Floats
    weights: Floats


def replay_of(played: SelfPlayGame) -> Replay:
    """A tenth of the game's size in memory."""
    start, *later = played.game.positions()
    steps = [step if isinstance(step, Move) else after for step, after in zip(played.game.steps, later, strict=True)]
    return start, tuple(steps), played.explored.tobytes()


def samples_of(
    games: list[Replay], evaluator: Evaluator, seed: int = 0, strides: tuple[int, int] = STRIDES
) -> list[Samples]:
    """The round ends, then other positions in full and in brief, for games with one number of players.

    The targets lean on the evaluator's values, so they improve with it.
    """
    return [labelled(*each) for each in lessons_of(evaluator, games, TRACES, strides, seed)]


def labelled(inputs: Inputs, targets: Floats, weight: float = 1) -> Samples:
    """`targets` is [position][win or margin][seat]."""
    players = targets.shape[2]
    seats = (inputs.first_seats[:, None] + np.arange(players)) % players
    wins, margins = (np.take_along_axis(targets[:, half], seats, 1) for half in (0, 1))
    return Samples(inputs.leads, inputs.boards, inputs.tables, wins, margins, np.full(len(wins), weight, np.float32))


def rows_of(samples: Samples, rows: np.ndarray) -> Samples:
    return Samples._make(column[rows] for column in samples)


def joined(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))
