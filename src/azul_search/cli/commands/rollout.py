"""`azul rollout`: plays the best moves, or the named ones, out to the game's end."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import click

from azul_core import AzulError, Position
from azul_search import Engine, Hint, Interrupted
from azul_search.cli.options import SEED, Between, engine_options, move_option
from azul_search.cli.sources import load_position, read_moves
from azul_search.lab.progress import bar
from azul_search.limits import (
    DEFAULT_ROLLOUT_DEPTH,
    DEFAULT_ROLLOUT_GAMES,
    DEFAULT_ROLLOUT_TOP,
    MAX_ROLLOUT_DEPTH,
    MAX_ROLLOUT_GAMES,
    MAX_THREADS,
    MAX_TIME_MS,
    MAX_TOP,
)
from azul_search.protocol import wire
from azul_search.protocol.answer import failure
from azul_search.protocol.replies import HintReply

Watch = Callable[[Hint], object]

_PROGRESS_MS = 250


@click.command(context_settings={"show_default": True})
@click.argument("source", metavar="POSITION")
@move_option
@click.option("--top", type=Between(1, MAX_TOP), default=DEFAULT_ROLLOUT_TOP, metavar="N", help="Play out the N best.")
@click.option("--only", multiple=True, metavar="MOVE", help="Play out this move instead. May be repeated.")
@click.option(
    "--games",
    type=Between(1, MAX_ROLLOUT_GAMES),
    default=DEFAULT_ROLLOUT_GAMES,
    metavar="N",
    help="Games for each move, at most. Four times as many halve the error.",
)
@click.option("--time-ms", type=Between(0, MAX_TIME_MS, whole=False), metavar="MS", help="Stop after this long.")
@click.option(
    "--depth",
    type=Between(1, MAX_ROLLOUT_DEPTH),
    default=DEFAULT_ROLLOUT_DEPTH,
    metavar="D",
    help="How far the games' players look ahead after this round.",
)
@click.option("--threads", type=Between(1, MAX_THREADS), default=1, metavar="N", help="Play on N threads.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="The same seed gives the same games.")
@engine_options
@click.option("--json", "as_json", is_flag=True, help="Print the reply that `azul engine` would give.")
def command(
    source: str, move: int | None, only: tuple[str, ...], engine: Engine, as_json: bool, **options: Any
) -> None:
    """Play moves out to the game's end, many times and on the same deals.

    POSITION is a file, - for stdin, or a one-line position. It stops once the leader is clear.
    Ctrl-C gives the results so far.

    \b
    Examples:
      azul rollout position.json
      azul rollout position.json --only 3R4 --only CB2 --games 1000 --threads 2
    """
    try:
        position, asked = load_position(source, move), read_moves(only)
        with _watching(position, (len(asked) or options["top"]) * options["games"]) as watch:
            try:
                found = engine.rollout(
                    position, only=asked or None, progress=watch, progress_ms=_PROGRESS_MS, **options
                )
            except Interrupted as interruption:
                found = interruption.hint
    except AzulError as error:
        if not as_json:
            raise
        click.echo(wire.encode(failure(error)))
        raise click.exceptions.Exit(1) from None
    if as_json:
        click.echo(wire.encode(HintReply.of(position, found, False)))
        return
    from azul_search.cli.drawing.positions import console, draw_hint, draw_position

    console().print(draw_position(position), "", draw_hint(position, found, reasons=False))


@contextlib.contextmanager
def _watching(position: Position, games: int) -> Iterator[Watch]:
    """A terminal shows the results as they come, and a log the count of games."""
    from rich.live import Live

    from azul_search.cli.drawing.positions import console, draw_hint

    if (screen := console(stderr=True)).is_terminal:
        with Live("Choosing the moves", console=screen, transient=True, auto_refresh=False) as live:
            live.refresh()
            yield lambda so_far: live.update(draw_hint(position, so_far, reasons=False), refresh=True)
        return
    counted = 0
    with bar("Games", games) as advance:

        def count(so_far: Hint) -> None:
            nonlocal counted
            before, counted = counted, sum(each.games or 0 for each in so_far.moves)
            advance(counted - before)

        yield count
