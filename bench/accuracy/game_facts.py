"""What the engine's play says of the game itself. Each figure has its 95% interval, if the count is large."""

import random
from collections.abc import Callable
from functools import cache, partial
from statistics import fmean, stdev
from typing import Any

import click

from azul_core import Move, Position
from azul_search import Limits
from azul_search.lab.progress import bar
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes
from bench.accuracy.own_games import engine_for, play_game

Facts = dict[str, float]


def facts_of_game(number: int, *, seed: int, nodes: int, players: int, variant: str) -> Facts:
    hints, end = play_game(engine_for(), players, variant, nodes, f"games/{seed}/{number}")
    result = end.result or end.adjudicate()
    shares = {f"Seat {seat} wins, %": 100 * result.share_of(seat) for seat in range(1, players + 1)}
    return shares | {
        "Seat 1's points above the mean of the others": result.scores[0] - fmean(result.scores[1:]),
        "Ends after five rounds, %": 100 * (end.round == 5),
        "Rounds": end.round,
        "Moves": len(hints),
        "Mean score": fmean(result.scores),
        "Winning score": max(result.scores),
    }


@cache
def column_for(colour: str, line: int) -> int | None:
    lines = [colour * line if each == line else "" for each in range(1, 6)]
    return Position.from_dict({"factories": ["BBBB"], "players": [{"lines": lines}, {}]}).tally(1).placements[0].column


def traits_of(position: Position, move: Move) -> dict[str, bool]:
    source, colour, destination = str(move)
    groups = [tiles.count(each) for tiles in position.factories for each in tiles]
    tiles, line = position.factories[int(source) - 1].count(colour), int(destination) if destination.isdigit() else 0
    column = column_for(colour, line) if line else None
    return {
        "Takes a largest group on the table": tiles == max(groups),
        "Fills its line exactly": tiles == line,
        "Drops a tile": tiles > line,
        **{f"Goes to line {each}": line == each for each in range(1, 6)},
        "Leads to the middle column": column == 3,
        "Leads to an outer column": column in (1, 5),
    }


def facts_of_opening(number: int, *, seed: int, nodes: int, players: int) -> Facts:
    position = Position.new(players, seed=random.Random(f"openings/{seed}/{number}").getrandbits(31))
    best = traits_of(position, engine_for().hint(position, Limits(nodes=nodes)).best)
    legal = [traits_of(position, move) for move in position.legal_moves()]
    facts: Facts = {}
    for name, holds in best.items():
        facts |= {
            f"{name}, % of best moves": 100 * holds,
            f"{name}, % of all": 100 * fmean(each[name] for each in legal),
        }
    return facts


def report(measure: Callable[[int], Facts], count: int, jobs: int) -> None:
    rows = []
    with bar("Played", count) as advance:
        for _, facts in ordered_map(measure, range(count), Processes(jobs)):
            rows.append(facts)
            advance(1)
    for name in rows[0]:
        values = [row[name] for row in rows]
        click.echo(f"{name}: {fmean(values):.2f} +/- {1.96 * stdev(values) / count**0.5:.2f}")


@click.command(help=__doc__)
@click.argument("subject", type=click.Choice(["games", "openings"]))
@click.option("--count", type=click.IntRange(2), default=2000, show_default=True)
@click.option("--nodes", type=click.IntRange(1), default=2000, show_default=True, help="The limit of each search.")
@click.option("--players", type=click.IntRange(2, 4), default=2, show_default=True)
@click.option("--variant", type=click.Choice(["standard", "gray"]), default="standard", help="Of games.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True)
def main(subject: str, count: int, jobs: int, variant: str, **settings: Any) -> None:
    if subject == "openings" and variant == "gray":
        raise click.UsageError("Openings are for the standard wall, where a line and a colour decide the column")
    measure = partial(facts_of_game, variant=variant) if subject == "games" else partial(facts_of_opening)
    report(partial(measure, **settings), count, jobs)


if __name__ == "__main__":
    main()
