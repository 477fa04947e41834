"""`azul new`: the first position of a game."""

import click

from azul_core import Position
from azul_search.cli.options import SEED


@click.command()
@click.option("--players", type=int, default=2, show_default=True, metavar="N", help="2, 3 or 4.")
@click.option("--variant", default="standard", show_default=True, metavar="WALL", help="standard or gray.")
@click.option("--tiebreak", default="rows", show_default=True, metavar="RULE", help="rows, or none to share every tie.")
@click.option("--factory-count", type=int, metavar="N", help="1 to 9, in place of the usual 5, 7 or 9.")
@click.option("--seed", type=SEED, metavar="N", help="The same seed gives the same deal.")
@click.option("--json/--line", "as_json", default=True, help="Print JSON (the default), or the one-line form.")
def command(
    players: int, variant: str, tiebreak: str, factory_count: int | None, seed: int | None, as_json: bool
) -> None:
    """Deal a new game, and print its position.

    \b
    Examples:
      azul new --seed 7 > opening.json
      azul new --players 4 --variant gray | azul show -
    """
    position = Position.new(players, variant=variant, tiebreak=tiebreak, factory_count=factory_count, seed=seed)
    click.echo(position.to_json() if as_json else position.to_line())
