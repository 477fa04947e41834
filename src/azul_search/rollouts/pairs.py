"""A quick rollout of two moves on the same deals, which keeps where each game's points came from."""

from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

from azul_core import ROUND_LIMIT, Move, Position
from azul_search.limits import MAX_NODES
from azul_search.rollouts.game_loops import GameLoop, Method
from azul_search.rollouts.near_best import Effort, NearBest, SearchTop
from azul_search.rollouts.points import RoundEnd, average, mean_ledgers, round_end

# All at an effort of 1: with 2 players, and with more.
LINES = 24
ROUNDS_A_LINE = (54, 45)  # shared among its games, so that an early position takes no longer
THIS_ROUND = (Effort(24_000, 500, 50_000), Effort(400, 12, 0))
STRENGTHS = (2.5, 1, 5, 0.4)  # of the players who take turns at the lines: what one search does is often its own whim
LATER_ROUNDS = Method(depth=1, rounds=ROUND_LIMIT, deals=1)._asdict()  # more games tell more than better ones


class Outcome(NamedTuple):
    """One way for the round to end, and the mean of the games that were played on from there."""

    end: RoundEnd
    games: int
    ledgers: list[list[float]]  # by seat


def play_out(
    position: Position, move: Move, search: SearchTop, loop: GameLoop, effort: float, seed: int
) -> list[Outcome] | None:
    """Outcome n has the same deals after any move. None if the loop's clock is stopped."""
    many = position.player_count > 2
    players = [NearBest(search, _scaled(THIS_ROUND[many], effort, strength), [1]) for strength in STRENGTHS]
    lines = max(round(LINES * (effort if effort > 1 else effort**0.5)), 2)
    rounds_left = max(5 - position._longest_row, 3)
    games = max(round(ROUNDS_A_LINE[many] / rounds_left * min(effort, 1) ** 0.5), 1)
    outcomes = []
    for line in range(lines):
        player = players[line % len(players)]
        end = round_end(position, [move, *player.line(position.play(move), Random(f"{seed}/{line}"))])
        numbers = range(line * games, line * games + (1 if end.after.phase == "over" else games))
        played = [each for game in numbers if (each := loop.play(end.after, seed, game, LATER_ROUNDS, MAX_NODES))]
        if len(played) < len(numbers):
            return None
        outcomes.append(Outcome(end, len(played), mean_ledgers([each[3] for each in played], position.player_count)))
    return outcomes


def _scaled(usual: Effort, effort: float, strength: float) -> Effort:
    first, proof = (ceil(nodes * effort * strength) for nodes in (usual.first, usual.proof))
    return Effort(first, max(ceil(usual.least * min(effort, 1)), 1), proof)


def mean_of(outcomes: Sequence[Outcome]) -> list[list[float]]:
    """Of their ledgers, by seat."""
    seats = zip(*[each.ledgers for each in outcomes], strict=True)
    return [list(map(average, zip(*ledgers, strict=True))) for ledgers in seats]
