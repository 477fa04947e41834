"""`azul review`: judges a recorded game, or sums up a player's many games."""

import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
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
    jobs_option,
    likely_players,
    player_option,
    review_games,
    sole_player,
)
from azul_search.cli.options import SEED, engine_options, limit_options
from azul_search.lab.progress import bar
from azul_search.limits import MAX_THREADS
from azul_search.protocol import wire
from azul_search.protocol.review_reply import review_reply
from azul_search.reasons.plies import counted
from azul_search.review import Review, profile, review
from azul_search.review.analyst import DEEP_TIME_MS
from azul_search.review.page import render_page
from azul_search.review.page_profile import render_profile


@click.command()
@click.argument("records", metavar="GAME...", nargs=-1, required=True)
@player_option
@limit_options
@click.option("--deep", is_flag=True, help="Look ten times as long as usual.")
@click.option("--threads", type=click.IntRange(1, MAX_THREADS), default=1, metavar="N", help="Threads of each search.")
@click.option("--seed", type=SEED, default=0, metavar="N", help="Seed of each search.")
@click.option("--html", metavar="FILE", help="Also write the review as one self-contained page.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print JSON instead of tables: for one game, the protocol's reply."
)
@jobs_option
@click.option("--drills", is_flag=True, help="Add the player's clear mistakes to those of `azul drill`.")
@deck_option
@engine_options
def command(
    records: tuple[str, ...],
    player: str | None,
    limits: Limits | None,
    deep: bool,
    threads: int,
    seed: int,
    html: str | None,
    as_json: bool,
    jobs: int,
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
    if is_one_file(records) and len(found) == 1 and player is None and not drills:
        _review_one(found[0].game, judge, html, as_json)
        return
    player = sole_player(found) if player is None and drills else player
    if player is None:
        player, *others = likely_players(found)
        if others:
            click.echo(printable(f"Summing up {player}. --player picks another, such as {others[0]}."), err=True)
    with ExitStack() as locks:
        file = locks.enter_context(open_deck(deck)) if drills else None
        if html and file:
            _check_page_path(html, [file.path], "the deck of drills")
        _review_many(games_of(found, player), player, judge, jobs, file, html, as_json)
    if unread:
        raise click.ClickException(f"{counted(len(unread), 'file')} could not be read, such as {unread[0]}")


def _review_one(game: Game, judge: Callable[..., Review], html: str | None, as_json: bool) -> None:
    with _stop_on_signals() as stop:
        with bar("Reviewing", len(game.steps)) as advance:
            found = judge(game, stop=stop, progress=lambda *_: advance(1))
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
    judge: Callable[[Game], Review],
    jobs: int,
    file: DeckFile | None,
    html: str | None,
    as_json: bool,
) -> None:
    done: dict[Found, Review] = {}
    try:
        for each, judged in review_games(found, judge, jobs):
            done[each] = judged
            if file:
                file.add(each.key(player), judged, player)
    finally:
        if done:
            with _stop_on_signals():  # a second Ctrl-C must not cost the report
                _report({each: done[each] for each in found if each in done}, len(found), player, html, as_json)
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
