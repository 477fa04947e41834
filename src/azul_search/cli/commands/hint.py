"""`azul hint`: the best moves in a position."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, get_args

import click

from azul_core import AzulError, IllegalMove, Move, Position
from azul_search import Candidate, Comparison, Engine, Hint, Limits, Stop
from azul_search.cli.drawn_hints import Labelled, draw_hints
from azul_search.cli.hint_replies import Search, chosen_output, print_replies, search_until_interrupted
from azul_search.cli.options import (
    SEED,
    Between,
    clock_options,
    engine_options,
    exclude_option,
    limit_options,
    move_option,
    output_options,
    position_workers,
    search_settings,
)
from azul_search.cli.sources import load_entries, read_excluded, read_moves
from azul_search.comparison import as_you, effort_within, why_better
from azul_search.limits import MAX_THREADS, MAX_TOP
from azul_search.play.levels import find_level
from azul_search.request import move_key
from azul_search.settings import Algorithm

AFTER_CTRL_C = Limits(time_ms=200)  # for the moves that were asked about, which the user is still owed
_LABELS = {(False, False): "", (False, True): "Best", (True, False): "Yours", (True, True): "Yours, best"}


def _check_level(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    if name is not None:
        try:
            find_level(name)
        except AzulError as error:
            raise click.BadParameter(error.message) from None
    return name


@click.command()
@click.argument("source", metavar="POSITION")
@move_option
@limit_options
@clock_options
@click.option("--level", callback=_check_level, metavar="NAME", help="List first what this level of `azul play` plays.")
@click.option("--infinite", is_flag=True, help="Search until Ctrl-C.")
@click.option("--top", type=Between(1, MAX_TOP), metavar="N", help="List N moves.  [default: 3; 1 with --json]")
@click.option("--only", multiple=True, metavar="MOVE", help="Judge this move beside the best one. May be repeated.")
@exclude_option
@click.option(
    "--algorithm",
    type=click.Choice(get_args(Algorithm), case_sensitive=False),
    default="auto",
    help="auto picks the stronger for the position.",
)
@click.option("--threads", type=Between(1, MAX_THREADS), default=1, metavar="N", help="Search on N threads.")
@position_workers
@click.option("--seed", type=SEED, default=0, metavar="N", help="Seeds the deals that the search imagines.")
@engine_options
@click.option("--reasons/--no-reasons", default=None, help="Say what each move does.  [default: on; off with --json]")
@output_options
def command(
    source: str,
    move: int | None,
    limits: Limits | None,
    level: str | None,
    infinite: bool,
    top: int | None,
    only: tuple[str, ...],
    exclude: tuple[str, ...],
    algorithm: Algorithm,
    threads: int,
    jobs: int,
    scheduler: str | None,
    seed: int,
    engine: Engine,
    reasons: bool | None,
    as_json: bool,
    as_csv: bool,
    out: str | None,
) -> None:
    """Find the best moves in a position.

    POSITION is a file of one or more positions, - for stdin, or a one-line position. The file may be a CSV or TSV
    with a column named position, whose other columns come back beside the answers.
    With no limit the search takes a second. Ctrl-C gives the best moves so far.

    \b
    Examples:
      azul hint position.json
      azul hint position.json --only 3R4
      azul hint BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0 --top 5 --time-ms 200
      azul hint game.json --move 12
      azul hint positions.csv --jobs 4 --nodes 100000 --out hints.csv
      azul new | azul hint - --json --nodes 100000
    """
    if infinite and (limits or level):
        raise click.UsageError(f"Give --infinite or a {'limit' if limits else 'level'}, not both.")
    if infinite and scheduler:
        raise click.UsageError("Ctrl-C does not reach a cluster's searches, so give a limit instead of --infinite.")
    limits = limits or Limits(infinite=infinite)
    options: dict[str, Any] = {"algorithm": algorithm, "threads": threads, "seed": seed, "level": level}
    options["exclude"] = read_excluded(exclude, only)
    search = partial(engine.hint, limits=limits, **options)
    if limits.depth is not None and limits.depth <= 1 and level is None:
        jobs = 1  # a look one move ahead takes less time than a handover to another thread
    if output := chosen_output(as_json, as_csv, out, search_settings(engine, limits, **options)):
        succeeded = print_replies(
            source, search, output, move=move, top=top, only=only, reasons=bool(reasons), jobs=jobs, scheduler=scheduler
        )
    else:
        entries = list(load_entries(source, move))
        plays = level is not None or limits.clock_ms is not None
        why = None if reasons is False else partial(why_better, engine, effort=effort_within(limits), seed=seed)
        compare = partial(_play if plays else partial(_compare, why), search, top, read_moves(only))
        succeeded = draw_hints(entries, compare, reasons is not False, jobs, scheduler)
    if not succeeded:
        raise click.exceptions.Exit(1)


def _play(search: Search, top: int | None, asked: Sequence[Move], position: Position, stop: Stop) -> Labelled:
    """On a clock or at a level the engine searches once, among the moves that were asked about."""
    return Labelled(search_until_interrupted(search, position, top or 3, asked, stop))


def _is_best(found: Candidate, hint: Hint) -> bool:
    """The first move, and any that is proved to tie with it."""
    first = hint.moves[0]
    return found is first or (hint.exact and (found.win, found.margin) == (first.win, first.margin))


def _compare(
    why: Callable[..., Comparison] | None,
    search: Search,
    top: int | None,
    asked: Sequence[Move],
    position: Position,
    stop: Stop,
) -> Labelled:
    """The best moves. Moves that were asked about are then searched beside them, so that their values compare."""
    for move in asked:
        try:
            position.play(move)  # an illegal one is refused before any time is spent
        except IllegalMove as error:
            raise error.under("/only") from None
    hint = search_until_interrupted(search, position, top or (1 if asked else 3), (), stop)
    if not asked:
        return Labelled(hint)
    if stop.is_set():
        search, why, stop = partial(search, limits=AFTER_CTRL_C), None, Stop()
    yours = {move_key(position, move) for move in asked}
    both = [*asked, *(found.move for found in hint.moves if move_key(position, found.move) not in yours)]
    hint = search_until_interrupted(search, position, len(both), both, stop)
    labels = [_LABELS[move_key(position, found.move) in yours, _is_best(found, hint)] for found in hint.moves]
    # Each of the user's moves is held against the best one. If theirs is the best, the runner-up is.
    worse = [found.move for found, label in zip(hint.moves, labels, strict=True) if label == "Yours"]
    worse = worse or [found.move for found in hint.moves[1:2] if not _is_best(found, hint)]
    comparisons = [why(position, hint.best, move, stop=stop) for move in worse] if why else []
    return Labelled(hint, labels, [each.with_names(as_you(position)) for each in comparisons if each.games])
