"""`azul selfplay`: makes training data."""

from typing import Any

import click

from azul_core.machine.files import printable
from azul_search.cli.options import SEED, game_options, worker_options
from azul_search.lab.progress import bar
from azul_search.lab.self_play import MAX_GAMES, selfplay


@click.command("selfplay")
@click.argument("folder")
@click.option("--games", type=click.IntRange(1, MAX_GAMES), default=1000, show_default=True, help="Games to play.")
@game_options
@click.option("--nodes", type=int, metavar="N", help="For each move.  [default: 500, or 4 with 3 or 4 players]")
@click.option("--network", metavar="FILE", help="Play with this network instead of the shipped one.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Decides the deals and the random moves.")
@worker_options
def command(folder: str, games: int, **options: Any) -> None:
    """Play the engine against itself, and save the games with the search's values in FOLDER.

    It is safe to kill: the same command goes on where it stopped.

    \b
    Examples:
      azul selfplay data --games 10000 --jobs 4
      azul selfplay data-gray --variant gray --scheduler tcp://127.0.0.1:8786
    """
    with bar("Games", games) as advance:
        selfplay(folder, games, progress=advance, **options)
    click.echo(f"{games:,} game{'s' * (games != 1)} saved in {printable(folder)}")
