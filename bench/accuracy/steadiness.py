"""Checks how far a review changes with its seed or its effort."""

import time
from itertools import combinations
from statistics import fmean, stdev

import click

from azul_core import Deal, Game, Position
from azul_search import Limits
from azul_search.play.games import play_game
from azul_search.review import review
from azul_search.review.wording import MARKS
from bench.accuracy.trust import ENGINE, report


def fresh_game(players: int, seed: int, level: str) -> Game:
    return play_game(
        Position.new(players, seed=seed), lambda each: ENGINE.hint(each, level=level, seed=seed).best, seed
    )


@click.group()
def main() -> None:
    """Each measure prints one JSON object."""


@main.command()
@click.option("--games", default=4, show_default=True)
@click.option("--players", type=click.IntRange(2, 4), default=2)
@click.option("--seed", default=0, help="Of the fresh games.")
def luck(games: int, players: int, seed: int) -> None:
    """How far a deal's luck differs between reviews at 2,000, 20,000 and 150,000 nodes, each with a seed of its own."""
    gaps, lucks = [], []
    for number in range(games):
        game = fresh_game(players, seed + number, "medium")
        for position, step in zip(game.positions(), game.steps, strict=False):
            if isinstance(step, Deal):
                efforts = (2_000, 20_000, 150_000)
                found = [review(Game(position, [step]), Limits(nodes=n), seed=n).deals[0].luck for n in efforts]
                gaps += [max(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in combinations(found, 2)]
                lucks.append(found[0][0])
    report(deals=len(lucks), spread_of_luck=stdev(lucks), mean_gap=fmean(gaps), largest_gap=max(gaps))


@main.command()
@click.option("--games", default=4, show_default=True)
@click.option("--players", type=click.IntRange(2, 4), default=3)
@click.option("--seed", default=0, help="Of the fresh games.")
def marks(games: int, players: int, seed: int) -> None:
    """The share of moves whose mark differs between two default reviews with different seeds, and their time."""
    pairs, seconds = [], 0.0
    for number in range(games):
        game, began = fresh_game(players, seed + number, "medium"), time.perf_counter()
        first, second = ([MARKS.get(each.verdict) for each in review(game, seed=n).moves] for n in (1, 2))
        seconds += time.perf_counter() - began
        pairs += zip(first, second, strict=True)
    report(
        moves=len(pairs),
        marked=fmean(first is not None for first, _ in pairs),
        changed=fmean(first != second for first, second in pairs),
        seconds_for_60_moves=30 * seconds / len(pairs),
    )


if __name__ == "__main__":
    main()
