"""`azul review`: judges a recorded game, or sums up a player's many games."""

import os
import signal
import tempfile
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import click

from azul_core import Game
from azul_core.machine.files import printable, write_atomically
from azul_search import Engine, Limits, Stop
from azul_search.cli.deck_file import DeckFile, deck_option, open_deck
from azul_search.cli.many_games import (
    Found,
    find_games,
    games_of,
    is_one_file,
    likely_players,
    player_option,
    report_unread,
    sole_player,
)
from azul_search.cli.many_reviews import jobs_option, review_games
from azul_search.cli.options import SEED, engine_options, limit_options, scheduler_option, search_settings
from azul_search.lab.progress import bar
from azul_search.limits import MAX_THREADS
from azul_search.protocol import wire
from azul_search.protocol.review_reply import review_reply
from azul_search.reasons.plies import counted
from azul_search.review import Review, own_games, profile, review
from azul_search.review.analyst import DEEP_TIME_MS
from azul_search.review.page import render_page
from azul_search.review.page_profile import render_profile


@click.command()
@click.argument("records", metavar="GAME...", nargs=-1, required=True)
@player_option
@limit_options
@click.option("--deep", is_flag=True, help="Look about eight times as long as usual.")
@click.option("--threads", type=click.IntRange(1, MAX_THREADS), default=1, metavar="N", help="Threads of each search.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Seed of each search.")
@click.option("--html", metavar="FILE", help="Also write the review as one self-contained page.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print JSON instead of tables: for one game, the protocol's reply."
)
@jobs_option
@scheduler_option
@click.option("--out", metavar="FOLDER", help="Keep each game's review here. The same command then resumes.")
@click.option("--drills", is_flag=True, help="Add the player's clear mistakes to those of `azul drill`.")
@deck_option
@engine_options
def command(
    records: tuple[str, ...],
    names: tuple[str, ...],
    limits: Limits | None,
    deep: bool,
    threads: int,
    seed: int,
    html: str | None,
    as_json: bool,
    jobs: int,
    scheduler: str | None,
    out: str | None,
    drills: bool,
    deck: str | None,
    engine: Engine,
) -> None:
    """Judge every move of a game, or sum up many games.

    GAME is a file of one game or many, a folder of such files, or - for stdin. With many games or --player, you get
    one player's loss a move, its trend, and where it comes from. The limits hold for a first look at each move, and a
    verdict in doubt gets four times as much. Ctrl-C shows what is judged so far.

    \b
    Examples:
      azul review game.json
      azul review game.json --html review.html
      azul review game.json --nodes 20000 --json
      azul review my-games/ --player Ada --jobs 4 --drills
    """
    if deep and limits:
        raise click.UsageError("Give --deep or a limit, not both.")
    limits = Limits(time_ms=DEEP_TIME_MS) if deep else limits
    found, unread = find_games(records, html)
    if html:
        _check_page_path(html, [*records, *(each.file for each in found)])
    judge = partial(review, limits=limits, engine=engine, threads=threads, seed=seed)
    drills = drills or deck is not None
    settings = search_settings(engine, limits, threads=threads, seed=seed)
    reviews = partial(review_games, judge=judge, jobs=jobs, scheduler=scheduler, out=out, settings=settings)
    if is_one_file(records) and not (names or drills) and len(games := own_games([each.game for each in found])) == 1:
        [(index, game)] = games.items()
        if scheduler is None and out is None:
            _review_one(game, judge, html, as_json)
        else:
            [(_, judged)] = reviews([found[index]._replace(game=game)])
            _report_one(game, judged, html, as_json)
        return
    if not names:
        player, *others = [sole_player(found)] if drills else likely_players(found)
        if others:
            click.echo(printable(f"Summing up {player}. --player picks another, such as {others[0]}."), err=True)
        names = (player,)
    with ExitStack() as locks:
        file = locks.enter_context(open_deck(deck)) if drills else None
        if html and file:
            _check_page_path(html, [file.path], "the deck of drills")
        player, found = games_of(found, names)
        _review_many(found, player, reviews(found), file, html, as_json)
    report_unread(unread)


def _review_one(game: Game, judge: Callable[..., Review], html: str | None, as_json: bool) -> None:
    with _stop_on_signals() as stop:
        with bar("Reviewing", len(game.steps)) as advance:
            found = judge(game, stop=stop, progress=lambda *_: advance(1))
        _report_one(game, found, html, as_json)


def _report_one(game: Game, found: Review, html: str | None, as_json: bool) -> None:
    try:  # the page comes first, since stdout's reader may leave early
        if html:
            write_atomically(html, render_page(game, found).encode())
    finally:
        if as_json:
            click.echo(wire.encode(review_reply(found)))
        else:
            from azul_search.cli.drawing.review import print_report

            print_report(game, found)


def _review_many(
    found: Sequence[Found],
    player: str,
    reviews: Generator[tuple[Found, Review], None, None],
    file: DeckFile | None,
    html: str | None,
    as_json: bool,
) -> None:
    done: dict[Found, Review] = {}
    try:
        with closing(reviews):
            for each, judged in reviews:
                done[each] = judged
                if file:
                    file.add(each, judged, player)
    finally:
        if done:
            with _stop_on_signals():  # a second Ctrl-C must not cost the report
                _report(done, len(found), player, html, as_json)
        else:
            click.echo("No game was reviewed to its end.", err=True)
    if file:
        click.echo(f"`azul drill` has {counted(file.deck.counts(time.time())['new'], 'new drill')}.", err=True)


def _report(done: dict[Found, Review], total: int, player: str, html: str | None, as_json: bool) -> None:
    reviews, titles = list(done.values()), [each.title for each in done]
    summed = profile(reviews, player)
    note = "" if len(done) == total else f"The review was stopped after {len(done)} of {total} games."
    try:
        if html:
            write_atomically(html, render_profile(summed, reviews, titles, note).encode())
    finally:
        if as_json:
            games = [{"file": printable(each.file), "number": each.number or 1, "review": done[each]} for each in done]
            click.echo(wire.encode({"profile": summed, "games": games, "complete": not note}))
        else:
            from azul_search.cli.drawing.profile import print_profile

            print_profile(summed, reviews, titles)
            if note:
                click.echo(note)


def _check_page_path(html: str, inputs: Sequence[str], what: str = "the game itself") -> None:
    """Refuses before the searches what would fail, or do harm, after them."""
    if os.path.isdir(html) or not os.path.isdir(os.path.dirname(html) or "."):
        raise click.BadParameter(f"{html} is not a file in a folder that exists.", param_hint="--html")
    if os.path.exists(html) and any(os.path.exists(path) and os.path.samefile(html, path) for path in inputs):
        raise click.BadParameter(f"{html} is {what}.", param_hint="--html")
    if os.path.isfile(html) or not os.path.exists(html):  # a pipe or a device is written to, not replaced
        try:
            tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(html))).close()
        except OSError as error:
            raise click.BadParameter(f"{html} cannot be written: {error.strerror}.", param_hint="--html") from None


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
