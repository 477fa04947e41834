"""Fits `mcts.slip`: how readily one of several opponents takes a poorer move at a game's end.

For each value, it prints how far the hints then miss the reference set's last rounds of 3 and 4 players.
"""

from math import sqrt
from statistics import fmean

import click

from azul_core import Position
from azul_search import Engine, Limits
from bench.accuracy.reference import load, miss_of_mean, miss_of_win


@click.command(help=__doc__)
@click.argument("slips", nargs=-1, type=click.FloatRange(1e-4), required=True)
@click.option("--nodes", type=click.IntRange(1), default=5000, show_default=True)
def main(slips: tuple[float, ...], nodes: int) -> None:
    starts = [(entry, Position.from_line(entry.position)) for entry in load() if not entry.is_held_out]
    starts = [(entry, position) for entry, position in starts if position.player_count > 2 and position.last_round]
    for slip in slips:
        engine = Engine().with_constants({"mcts.slip": slip})
        hints = [(entry, engine.hint(position, Limits(nodes=nodes), top=3)) for entry, position in starts]
        pairs = [pair for entry, hint in hints for pair in entry.games_of(hint.moves)]
        win = sqrt(fmean(miss_of_win(said.win, games).size ** 2 for said, games in pairs))
        margin = sqrt(fmean(miss_of_mean(said.margin, games.margins).size ** 2 for said, games in pairs))
        click.echo(f"{slip}: {100 * win:.2f} points of win chance and {margin:.2f} of margin, in {len(pairs)} values")


if __name__ == "__main__":
    main()
