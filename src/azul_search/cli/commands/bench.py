"""`azul bench`: the engine's speeds on this machine."""

import json

import click

from azul_search.benchmark import run


@click.command()
@click.option("--quick", is_flag=True, help="Do less work, for rougher speeds.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(quick: bool, as_json: bool) -> None:
    """Measure the speeds on a fixed set of positions, on one thread.

    The signature is a checksum of fixed searches, which changes only when the search's behaviour does.

    \b
    Example:
      azul bench --json
    """
    figures = run(quick=quick)
    if as_json:
        click.echo(json.dumps(figures))
        return
    for name, value in figures.items():
        label = name.replace("_per_s", " a second").replace("_", " ")
        shown = f"{value:,.0f}" if name.endswith("_per_s") else str(value)
        click.echo(f"{label:<32}{shown:>16}")
