"""`azul review`: judges a recorded game."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click

from azul_core import Game
from azul_core.machine.files import decode, write_atomically
from azul_search import Engine, Limits, Stop
from azul_search.cli.options import SEED, engine_options, limit_options, read_input
from azul_search.lab.progress import bar
from azul_search.limits import MAX_THREADS
from azul_search.protocol import wire
from azul_search.protocol.review_reply import review_reply
from azul_search.review import review
from azul_search.review.analyst import DEEP_TIME_MS
from azul_search.review.page import render_page


@click.command()
@click.argument("record", metavar="GAME")
@limit_options
@click.option("--deep", is_flag=True, help="Look ten times as long as usual.")
@click.option("--threads", type=click.IntRange(1, MAX_THREADS), default=1, metavar="N", help="Threads of each search.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Seed of each search.")
@click.option("--html", metavar="FILE", help="Also write the review as one self-contained page.")
@click.option("--json", "as_json", is_flag=True, help="Print the protocol's reply instead of tables.")
@engine_options
def command(
    record: str,
    limits: Limits | None,
    deep: bool,
    threads: int,
    seed: int,
    html: str | None,
    as_json: bool,
    engine: Engine,
) -> None:
    """Judge every move of a game.

    GAME is a record in JSON or plain text, or - for stdin. The limits hold for a first look at each move, and a
    verdict in doubt gets four times as much. Ctrl-C shows what is judged so far.

    \b
    Examples:
      azul review game.json
      azul review game.json --html review.html
      azul review game.json --nodes 20000 --json
    """
    if deep and limits:
        raise click.UsageError("Give --deep or a limit, not both.")
    limits = Limits(time_ms=DEEP_TIME_MS) if deep else limits
    game = Game.parse(decode(read_input(record)))
    if html:
        _check_page_path(html, record)
    with _stop_on_signals() as stop:
        with bar("Reviewing", len(game.steps)) as advance:
            found = review(
                game, limits, engine=engine, threads=threads, seed=seed, stop=stop, progress=lambda *_: advance(1)
            )
        try:  # the page comes first, since stdout's reader may leave early
            if html:
                write_atomically(html, render_page(game, found).encode())
        finally:
            if as_json:
                click.echo(wire.encode(review_reply(found)))
            else:
                from azul_search.cli.review_report import print_report

                print_report(game, found)


def _check_page_path(html: str, record: str) -> None:
    """Refuses before the searches what would fail, or do harm, after them."""
    if os.path.isdir(html) or not os.path.isdir(os.path.dirname(html) or "."):
        raise click.BadParameter(f"{html} is not a file in a folder that exists.", param_hint="--html")
    if record != "-" and os.path.exists(html) and os.path.samefile(html, record):
        raise click.BadParameter(f"{html} is the game itself.", param_hint="--html")


@contextmanager
def _stop_on_signals() -> Iterator[Stop]:
    """Turns Ctrl-C and SIGTERM into a stop, and lets them take their course once the output is out."""
    stop = Stop()
    caught: list[int] = []

    def hold(number: int, frame: object) -> None:
        caught.append(number)
        stop.set()

    handlers = {number: signal.signal(number, hold) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if caught:
        signal.raise_signal(caught[0])
