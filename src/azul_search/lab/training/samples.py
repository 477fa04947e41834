"""Turns self-play games into the network's inputs and its targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azul_core import Deal, Position
from azul_search.clock import Clock
from azul_search.evaluation.batches import Shorts, inputs_of
from azul_search.evaluation.evaluator import Evaluator
from azul_search.lab.data import SelfPlayGame
from azul_search.rollouts.game_loops import GameLoop, game_loop
from azul_search.rollouts.luck import AverageDeal, deal_luck

LAMBDA = 0.8  # how much of a target comes from the next position's target, and not from this one's search
ROUND_END_WEIGHT = 1.5  # a search that sees to the round's end rests on these values alone
CARRIED = 0.3  # of a round end's target, into those of the round before. The rest is its value, which is far steadier.
AVERAGE_DEAL = AverageDeal(depth=0, deals=16)
STRIDE = 3  # positions of one round are much alike, so only every third is used

Floats = NDArray[np.float32]
Target = list[float]  # win chances by seat, then margins by seat


class Samples(NamedTuple):
    """A row a position. Leads and targets are by role."""

    leads: Shorts
    boards: Shorts
    tables: Shorts
    wins: Floats
    margins: Floats
    weights: Floats


def samples_of(games: list[SelfPlayGame], evaluator: Evaluator, stride: int = STRIDE) -> Samples:
    """For games with one number of players. `evaluator` is the network that played them, or one like it."""
    positions: list[Position] = []
    targets: list[Target] = []
    clock = Clock()
    loop = game_loop(evaluator, clock)
    for played in games:
        before = played.game.positions()[:-1]
        positions += before
        targets += _targets(played, list(before), loop, clock)
    phases = np.array([position.phase for position in positions])
    # An emptied gray table is valued as the round's end that the policy's placements lead to.
    ends = (phases == "deal") | ((phases == "tiling") & (np.roll(phases, 1) == "draft"))
    used = np.flatnonzero(ends | (np.arange(len(ends)) % stride == 0))
    weights = np.where(ends[used], ROUND_END_WEIGHT, 1).astype(np.float32)
    return labelled(evaluator, [positions[row] for row in used.tolist()], np.array(targets, np.float32)[used], weights)


def labelled(evaluator: Evaluator, positions: list[Position], targets: Floats, weights: Floats) -> Samples:
    """Each row of `targets` is a Target."""
    players = positions[0].player_count
    inputs = inputs_of(evaluator, positions, players)
    seats = (inputs.first_seats[:, None] + np.arange(players)) % players
    wins, margins = (np.take_along_axis(half, seats, 1) for half in np.hsplit(targets, 2))
    return Samples(inputs.leads, inputs.boards, inputs.tables, wins, margins, weights)


def _targets(played: SelfPlayGame, positions: list[Position], loop: GameLoop, clock: Clock) -> list[Target]:
    """TD(lambda) targets, worked back from the result."""
    searches = list(zip(played.wins.tolist(), played.margins.tolist(), played.explored.tolist(), strict=True))
    target, after = _result(played), played.game.final
    targets: list[Target] = []
    for position, step in zip(reversed(positions), reversed(played.game.steps), strict=True):
        if isinstance(step, Deal):
            # This deal's luck, as the network sees it, is 0 on average: taking it out removes noise only.
            luck = deal_luck([loop], clock, position, after, AVERAGE_DEAL, len(targets) + len(searches))
            target = [t - gained for t, gained in zip(target, luck.gained, strict=True)]
            targets.append(target)
            valued = loop.outlook(position)
            target = [CARRIED * t + (1 - CARRIED) * v for t, v in zip(target, valued, strict=True)]
        else:
            wins, margin, explored = searches.pop()
            players = len(wins)
            if players == 2:
                margins = [-margin] * 2
            else:  # the search gives the mover's margin only
                margins = list(loop.outlook(position)[players:]) if explored else target[players:]
            margins[position.to_move - 1] = margin
            kept = 0 if explored else LAMBDA  # what followed a random move says nothing of this position
            target = [kept * t + (1 - kept) * s for t, s in zip(target, wins + margins, strict=True)]
            targets.append(target)
        after = position
    return targets[::-1]


def _result(played: SelfPlayGame) -> Target:
    result = played.game.result
    assert result is not None
    scores, seats = result.scores, range(len(result.scores))
    wins = [(seat + 1 in result.winners) / len(result.winners) for seat in seats]
    return wins + [scores[seat] - max(scores[:seat] + scores[seat + 1 :]) for seat in seats]


def joined(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))
