"""`azul show`: a position for the eye, or in either canonical form."""

import click

from azul_core.notation.position_files import position_of
from azul_search.cli.options import move_option
from azul_search.cli.sources import heading, load_entries


@click.command()
@click.argument("source", metavar="POSITION")
@move_option
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON, in full.")
@click.option("--line", "as_line", is_flag=True, help="Print its one-line form.")
def command(source: str, move: int | None, as_json: bool, as_line: bool) -> None:
    """Check a position, and draw it or convert it.

    POSITION is a file of one or more positions, - for stdin, or a one-line position.

    \b
    Examples:
      azul show opening.json
      azul show opening.json --line
      azul show game.json --move 12
      azul show BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0 --json
    """
    if as_json and as_line:
        raise click.UsageError("Give --json or --line, not both.")
    entries = list(load_entries(source, move))
    positions = list(map(position_of, entries))
    if as_json or as_line:
        click.echo("\n".join(position.to_json() if as_json else position.to_line() for position in positions))
        return
    from azul_search.cli.drawing.positions import console, draw_position

    screen = console()
    for entry, position in zip(entries, positions, strict=True):
        if words := heading(entry, len(entries)):
            screen.print(words)
        screen.print(draw_position(position))
