"""`azul hint`: the best moves in a position."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import get_args

import click

from azul_core import AzulError, IllegalMove, Move, Position
from azul_search import Engine, Hint, Interrupted, Limits
from azul_search.cli.errors import describe_error
from azul_search.cli.options import (
    SEED,
    Between,
    clock_options,
    engine_options,
    limit_options,
    load_positions,
    read_moves,
)
from azul_search.engine import Algorithm, effect
from azul_search.limits import MAX_THREADS, MAX_TOP
from azul_search.protocol import wire
from azul_search.protocol.replies import HintReply

Search = Callable[..., Hint]


def _check_level(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is not None:
        from azul_search.levels import find_level

        try:
            find_level(name)
        except AzulError as error:
            raise click.BadParameter(error.message) from None
    return name


@click.command()
@click.argument("source", metavar="POSITION")
@limit_options
@clock_options
@click.option("--level", callback=_check_level, metavar="NAME", help="List first what this level of `azul play` plays.")
@click.option("--infinite", is_flag=True, help="Search until Ctrl-C.")
@click.option("--top", type=Between(1, MAX_TOP), metavar="N", help="List N moves.  [default: 3; 1 with --json]")
@click.option("--only", multiple=True, metavar="MOVE", help="Judge this move beside the best one. May be repeated.")
@click.option(
    "--algorithm",
    type=click.Choice(get_args(Algorithm), case_sensitive=False),
    default="auto",
    help="auto picks the stronger for the position.",
)
@click.option("--threads", type=Between(1, MAX_THREADS), default=1, metavar="N", help="Search on N threads.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Seeds the deals that the search imagines.")
@engine_options
@click.option("--reasons/--no-reasons", default=None, help="Say what each move does.  [default: on; off with --json]")
@click.option("--json", "as_json", is_flag=True, help="Print the reply that `azul engine` would give.")
def command(
    source: str,
    limits: Limits | None,
    level: str | None,
    infinite: bool,
    top: int | None,
    only: tuple[str, ...],
    algorithm: Algorithm,
    threads: int,
    seed: int,
    engine: Engine,
    reasons: bool | None,
    as_json: bool,
) -> None:
    """Find the best moves in a position.

    POSITION is a file of one or more positions, - for stdin, or a one-line position.
    With no limit the search takes a second. Ctrl-C gives the best moves so far.

    \b
    Examples:
      azul hint position.json
      azul hint position.json --only 3R4
      azul hint BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0 --top 5 --time-ms 200
      azul new | azul hint - --json --nodes 100000
    """
    if infinite and (limits or level):
        raise click.UsageError(f"Give --infinite or a {'limit' if limits else 'level'}, not both.")
    limits = limits or Limits(infinite=infinite)
    search = partial(engine.hint, limits=limits, algorithm=algorithm, threads=threads, seed=seed, level=level)
    if as_json:
        succeeded = _print_replies(source, search, top, only, bool(reasons))
    else:
        plays = level is not None or limits.clock_ms is not None
        succeeded = _draw_hints(source, search, top, only, reasons is not False, plays)
    if not succeeded:
        raise click.exceptions.Exit(1)


def _until_interrupted(search: Search, position: Position, top: int, only: Sequence[Move]) -> tuple[Hint, bool]:
    try:
        return search(position, top=min(top, MAX_TOP), only=only or None), False
    except Interrupted as interruption:
        return interruption.hint, True


def _print_replies(source: str, search: Search, top: int | None, only: Sequence[str], reasons: bool) -> bool:
    try:
        positions, asked = load_positions(source), read_moves(only)
    except AzulError as error:
        _print_failure(error)
        return False
    succeeded = True
    for position in positions:
        try:
            hint, interrupted = _until_interrupted(search, position, top or len(asked) or 1, asked)
        except (AzulError, MemoryError) as error:
            _print_failure(error)
            succeeded = False
            continue
        click.echo(wire.encode(HintReply.of(position, hint, reasons)))
        if interrupted and len(positions) > 1:
            raise KeyboardInterrupt
    return succeeded


def _print_failure(error: Exception) -> None:
    from azul_search.protocol.answer import failure  # a hint that succeeds need not import every op

    click.echo(wire.encode(failure(error)))


def _draw_hints(source: str, search: Search, top: int | None, only: Sequence[str], reasons: bool, plays: bool) -> bool:
    """Where the engine `plays`, on a clock or at a level, it searches once, among the moves of `only`."""
    from azul_search.cli.drawing import console, draw_hint, draw_position

    positions, asked = load_positions(source), read_moves(only)
    screen, succeeded = console(), True
    for index, position in enumerate(positions):
        if index:
            screen.print()
        screen.print(draw_position(position), "")
        try:
            if plays:
                labels, (hint, interrupted) = None, _until_interrupted(search, position, top or 3, asked)
            else:
                hint, labels, interrupted = _compare(search, position, top, asked)
        except AzulError as error:
            click.ClickException(describe_error(error, command, ["--only", "--algorithm"])).show()
            succeeded = False
            continue
        screen.print(draw_hint(position, hint, reasons, labels))
        if interrupted and len(positions) > 1:
            raise KeyboardInterrupt
    return succeeded


def _compare(
    search: Search, position: Position, top: int | None, asked: Sequence[Move]
) -> tuple[Hint, list[str] | None, bool]:
    """The best moves. Moves that were asked about are then searched beside them, so that their values compare."""
    for move in asked:
        try:
            position.play(move)  # an illegal one is refused before any time is spent
        except IllegalMove as error:
            raise error.under("/only") from None
    hint, interrupted = _until_interrupted(search, position, top or (1 if asked else 3), ())
    if not asked or interrupted:
        return hint, None, interrupted
    theirs = {effect(position, move) for move in asked}
    both = [*asked, *(found.move for found in hint.moves if effect(position, found.move) not in theirs)]
    hint, interrupted = _until_interrupted(search, position, len(both), both)
    labels = ["Yours" if effect(position, found.move) in theirs else "" for found in hint.moves]
    labels[0] = "Yours, best" if labels[0] else "Best"
    return hint, labels, interrupted
