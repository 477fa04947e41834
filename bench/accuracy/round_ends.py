"""Measures the evaluation's error at the ends of rounds 1 to 4, against games that are played on and counted.

It prints a JSON object for each round: the root mean square of the misses in win chance, in points, with the games' own
noise taken out. The shipped network plays all the games, and each --network is judged by the same ones.
"""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from math import sqrt
from random import Random
from typing import NamedTuple

import click
import numpy as np

from azul_core import Move, Position
from azul_search.cli.options import worker_options
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.lab.progress import bar
from azul_search.rollouts.game_loops import GameLoop, game_loop
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes
from bench.accuracy.own_games import engine_for

ROUNDS = (1, 2, 3, 4)
OPEN = 0.85  # no seat's win chance is higher


class Terms(NamedTuple):
    players: int
    variant: str
    nodes: int
    games: int
    seed: int


class Counted(NamedTuple):
    end: Position
    wins: np.ndarray  # [game][seat]


def ends_of_game(loop: GameLoop, start: Position, nodes: int, rng: Random) -> Iterator[Position]:
    """The end of each round, and last the end of the game."""
    recorded = loop.record_game(start, rng.getrandbits(62), nodes, 0)
    if recorded is None:
        raise KeyboardInterrupt
    position = start
    for step in recorded[0]:
        position = position.play(step) if isinstance(step, Move) else step
        if position.phase in ("deal", "over"):
            yield position


def counted(terms: Terms, task: tuple[int, int]) -> Counted:
    """`task` is the round, and the position's number."""
    rng = Random(f"round ends/{terms.seed}/{task}")
    loop = game_loop(Evaluators().get(Position.new(terms.players, variant=terms.variant, seed=0)), Clock())
    while True:
        start = Position.new(terms.players, variant=terms.variant, seed=rng.getrandbits(48))
        end = list(ends_of_game(loop, start, terms.nodes, rng))[task[0] - 1]
        if max(engine_for().evaluate(end).wins) < OPEN:
            break
    wins = np.zeros((terms.games, terms.players))
    for shares in wins:
        *_, last = ends_of_game(loop, end, terms.nodes, rng)
        winners = (last.result or last.adjudicate()).winners
        shares[np.subtract(winners, 1)] = 1 / len(winners)
    return Counted(end, wins)


def error_of(said: np.ndarray, wins: np.ndarray) -> float:
    """`said` is [position][seat], and `wins` [position][game][seat]."""
    noise = wins.var(1, ddof=1) / wins.shape[1]
    return 100 * sqrt(max(np.mean((said - wins.mean(1)) ** 2 - noise), 0))


@click.command(help=__doc__)
@click.option("--players", type=click.IntRange(2, 4), default=2, show_default=True)
@click.option("--variant", type=click.Choice(["standard", "gray"]), default="standard", show_default=True)
@click.option("--round", "rounds", type=click.IntRange(1, 4), multiple=True, default=ROUNDS, help="Only these.")
@click.option("--count", type=click.IntRange(1), default=100, show_default=True, help="Positions for each round.")
@click.option("--games", type=click.IntRange(2), default=100, show_default=True, help="From each position.")
@click.option("--nodes", type=click.IntRange(1), help="Of each move.  [default: 1,000, or 40 playouts]")
@click.option("--seed", default=0)
@click.option("--network", "others", type=click.Path(exists=True, dir_okay=False), multiple=True, help="Judge it too.")
@worker_options
def main(
    players: int,
    variant: str,
    rounds: tuple[int, ...],
    count: int,
    games: int,
    nodes: int | None,
    seed: int,
    others: tuple[str, ...],
    jobs: int,
    scheduler: str | None,
) -> None:
    terms = Terms(players, variant, nodes or (1000 if players == 2 else 40), games, seed)
    for number in rounds:
        played = ordered_map(partial(counted, terms), [(number, at) for at in range(count)], Processes(jobs, scheduler))
        ends = []
        with closing(played), bar(f"Round {number}", count) as advance:
            for _, each in played:
                ends.append(each)
                advance(1)
        wins, errors = np.array([each.wins for each in ends]), {}
        for network in (None, *others):
            said = np.array([engine_for(network).evaluate(each.end).wins for each in ends])
            errors[network or "shipped"] = round(error_of(said, wins), 1)
        click.echo(json.dumps({"round": number, **errors}))


if __name__ == "__main__":
    main()
