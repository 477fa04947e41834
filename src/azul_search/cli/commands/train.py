"""`azul train`: makes a network."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from azul_core.machine.files import printable
from azul_search.cli.options import SEED, game_options, worker_options
from azul_search.lab.training import train
from azul_search.lab.training.recipe import train_shipped


@click.command("train")
@click.argument("folder")
@game_options
@click.option(
    "--generations", type=int, default=20, show_default=True, metavar="N", help="Rounds of play and training."
)
@click.option("--games", type=int, default=1000, show_default=True, metavar="N", help="Games in each generation.")
@click.option("--nodes", type=int, metavar="N", help="For each move.  [default: 500, or 4 with 3 or 4 players]")
@click.option("--rollouts", type=int, default=0, metavar="N", help="Quick games more, whose round ends are rolled out.")
@click.option("--from", "parent", metavar="FILE", help="Start from this network instead of from nothing.")
@click.option("--data", multiple=True, metavar="PATH", help="Also train on this self-play file or folder.")
@click.option("--width", type=int, metavar="N", help="Give a new network a board layer, in place of spaces.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Decides the games and the training.")
@click.option("--shipped", is_flag=True, help="Make all the shipped networks from nothing, by their own recipe.")
@worker_options
def command(folder: str, shipped: bool, jobs: int, scheduler: str | None, **options: Any) -> None:
    """Train a network by self-play, and keep the games and the network in FOLDER.

    It is safe to kill: the same command goes on where it stopped. It needs the extra 'train'.

    \b
    Examples:
      azul train mine --generations 30 --jobs 4
      azul train more --from mine/network.aznet --games 5000 --rollouts 20000
      azul train all --shipped --jobs 4
    """
    source = click.get_current_context().get_parameter_source
    if shipped and any(source(name) is not ParameterSource.DEFAULT for name in options):
        raise click.UsageError("--shipped follows its own recipe, and takes only --jobs and --scheduler")
    if shipped:
        made = train_shipped(Path(folder), jobs, scheduler)
    else:
        made = [train(folder, jobs=jobs, scheduler=scheduler, **options)]
    for path in made:
        click.echo(printable(str(path)))
