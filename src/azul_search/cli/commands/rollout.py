"""`azul rollout`: plays the best moves, or the named ones, out to the game's end."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import click

from azul_core import Move, Position
from azul_search import Engine, Hint, Stop
from azul_search.cli.drawn_hints import Labelled, draw_hints
from azul_search.cli.hint_replies import Search, chosen_output, print_replies, search_until_interrupted
from azul_search.cli.options import (
    SEED,
    Between,
    engine_options,
    exclude_option,
    move_option,
    output_options,
    position_workers,
    search_settings,
)
from azul_search.cli.sources import load_entries, read_excluded, read_moves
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

Watch = Callable[[Hint], object]

_PROGRESS_MS = 250


@click.command(context_settings={"show_default": True})
@click.argument("source", metavar="POSITION")
@move_option
@click.option("--top", type=Between(1, MAX_TOP), default=DEFAULT_ROLLOUT_TOP, metavar="N", help="Play out the N best.")
@click.option("--only", multiple=True, metavar="MOVE", help="Play out this move instead. May be repeated.")
@exclude_option
@click.option(
    "--games",
    type=Between(1, MAX_ROLLOUT_GAMES),
    default=DEFAULT_ROLLOUT_GAMES,
    metavar="N",
    help="Games for each move, at most. More lessen the luck in the result.",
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
@position_workers
@output_options
def command(
    source: str,
    move: int | None,
    top: int,
    only: tuple[str, ...],
    exclude: tuple[str, ...],
    engine: Engine,
    jobs: int,
    scheduler: str | None,
    as_json: bool,
    as_csv: bool,
    out: str | None,
    **options: Any,
) -> None:
    """Play moves out to the game's end, many times and on the same deals.

    POSITION is a file of one or more positions, - for stdin, or a one-line position.
    It stops once the leader is clear. Ctrl-C gives the results so far.

    \b
    Examples:
      azul rollout position.json
      azul rollout position.json --only 3R4 --only CB2 --games 1000 --threads 2
    """
    options["exclude"] = read_excluded(exclude, only)
    search = partial(engine.rollout, **options)
    watched = partial(_watched, search, options["games"])
    if output := chosen_output(as_json, as_csv, out, search_settings(engine, None, **options), "games"):
        succeeded = print_replies(
            source, search, output, move=move, top=top, only=only, jobs=jobs, scheduler=scheduler, watched=watched
        )
    else:
        entries = list(load_entries(source, move))
        unlabelled = partial(_unlabelled, search if entries[1:] or scheduler else watched, top, read_moves(only))
        succeeded = draw_hints(entries, unlabelled, False, jobs, scheduler)
    if not succeeded:
        raise click.exceptions.Exit(1)


def _unlabelled(search: Search, top: int, asked: Sequence[Move], position: Position, stop: Stop) -> Labelled:
    return Labelled(search_until_interrupted(search, position, top, asked, stop))


def _watched(search: Search, games: int, position: Position, top: int, only: Sequence[Move] | None, stop: Stop) -> Hint:
    with _watching(position, (len(only) if only else top) * games) as watch:
        return search(position, top=top, only=only, stop=stop, progress=watch, progress_ms=_PROGRESS_MS)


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
