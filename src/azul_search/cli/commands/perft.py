"""`azul perft`: a test of move generation, and of its speed."""

import json
import time

import click

from azul_core import perft
from azul_core.notation.position_files import position_of
from azul_search.cli.hint_table import columns_field
from azul_search.cli.sources import heading, load_entries


@click.command()
@click.argument("source", metavar="POSITION")
@click.option("--depth", type=int, default=4, show_default=True, metavar="D", help="The length of a line, in moves.")
@click.option("--json", "as_json", is_flag=True, help='Print {"leaves": ..., "seconds": ...}.')
def command(source: str, depth: int, as_json: bool) -> None:
    """Count the lines of play of one length, playing every move.

    Identical factories count apart. A line whose round ends sooner counts 0.
    POSITION is a file of one or more positions, - for stdin, or a one-line position.

    \b
    Example:
      azul perft opening.json --depth 4
    """
    entries = list(load_entries(source))
    for entry, position in zip(entries, list(map(position_of, entries)), strict=True):
        started = time.perf_counter()
        leaves = perft(position, depth)
        seconds = time.perf_counter() - started
        if as_json:
            whose = {"id": entry.identity} if "id" in entry.columns else {}
            click.echo(json.dumps({**whose, **columns_field(entry), "leaves": leaves, "seconds": seconds}))
        else:
            if entry.columns:
                click.echo(heading(entry, len(entries)))
            click.echo(f"{leaves:,} leaves in {seconds:.3f} s ({leaves / max(seconds, 1e-9):,.0f} a second)")
