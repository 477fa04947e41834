"""Checks that `win` can be believed: each tenth of its scale against how often that side won, in fresh self-play."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import click

from azul_core import AzulError
from azul_core.machine.files import write_atomically
from azul_search.lab.progress import bar
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes
from bench.accuracy.calibration_plot import draw
from bench.accuracy.own_games import engine_for, play_game

Forecasts = list[tuple[float, float]]  # for each position of a game: the mover's `win`, and their share of the win


@dataclass(frozen=True)
class Tenth:
    """`error` is half the 95% interval of `won - said`. It is taken over games, as a game's positions share one end."""

    tenth: int
    positions: int
    said: float
    won: float
    error: float


def play(
    number: int, *, seed: int, nodes: int, players: int, variant: str, network: str | None, evaluation: str
) -> Forecasts:
    hints, end = play_game(engine_for(network, evaluation), players, variant, nodes, f"calibration/{seed}/{number}")
    result = end.result or end.adjudicate()
    return [(hint.moves[0].win, result.share_of(hint.seat)) for hint in hints]


def by_tenths(games: Iterable[Forecasts]) -> list[Tenth]:
    groups: list[list[Forecasts]] = [[] for _ in range(10)]
    for game in games:
        for tenth, group in enumerate(groups):
            if part := [(win, share) for win, share in game if min(int(10 * win), 9) == tenth]:
                group.append(part)
    tenths = []
    for tenth, group in enumerate(groups):
        if count := sum(map(len, group)):
            said = math.fsum(win for part in group for win, _ in part) / count
            won = math.fsum(share for part in group for _, share in part) / count
            squares = math.fsum(sum(share - win - (won - said) for win, share in part) ** 2 for part in group)
            tenths.append(Tenth(tenth, count, said, won, 1.96 * math.sqrt(squares) / count))
    return tenths


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(1), default=2000, show_default=True)
@click.option("--nodes", type=click.IntRange(1), default=2000, show_default=True, help="The limit of each search.")
@click.option("--players", type=click.IntRange(2, 4), default=2, show_default=True)
@click.option("--variant", type=click.Choice(["standard", "gray"]), default="standard", show_default=True)
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--network", metavar="FILE", help="Check this network instead of the shipped one.")
@click.option("--evaluation", default="network", show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True)
@click.option("--svg", type=click.Path(dir_okay=False, path_type=Path), help="Draw the plot to this file.")
@click.option("--json", "as_json", is_flag=True)
def main(games: int, jobs: int, svg: Path | None, as_json: bool, **settings: Any) -> None:
    played = []
    try:
        with bar("Games", games) as advance:
            for _, forecasts in ordered_map(partial(play, **settings), range(games), Processes(jobs)):
                played.append(forecasts)
                advance(1)
        tenths = by_tenths(played)
        click.echo(json.dumps([asdict(tenth) for tenth in tenths]) if as_json else _table(tenths))
        if svg:
            caption = f"{sum(map(len, played)):,} positions of {games:,} games, {settings['nodes']:,} nodes a move"
            write_atomically(svg, draw([(each.said, each.won, each.error) for each in tenths], caption).encode())
    except (AzulError, OSError) as error:
        raise click.ClickException(str(error)) from None


def _table(tenths: list[Tenth]) -> str:
    lines = ["| `win` | Positions | Said | Won | Gap in points |", "| --- | --- | --- | --- | --- |"]
    for each in tenths:
        span = f"{10 * each.tenth}-{10 * each.tenth + 10}%"
        gap = f"{100 * (each.won - each.said):+.1f} +/- {100 * each.error:.1f}"
        lines.append(f"| {span} | {each.positions:,} | {each.said:.1%} | {each.won:.1%} | {gap} |")
    worst = max(abs(each.won - each.said) for each in tenths)
    return "\n".join([*lines, "", f"The largest gap is {100 * worst:.1f} points."])


if __name__ == "__main__":
    main()
