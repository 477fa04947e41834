"""`azul drill`: a player's mistakes, and puzzles, to solve in the terminal."""

from functools import partial

import click

from azul_core.machine.files import printable
from azul_search import Engine, Limits
from azul_search.cli.deck_file import DeckFile, deck_option, open_deck
from azul_search.cli.many_games import Found, find_games, games_of, player_option, report_unread, sole_player
from azul_search.cli.many_reviews import jobs_option, review_games
from azul_search.cli.options import SEED, engine_options, limit_options
from azul_search.cli.terminal_drills import TerminalDrills
from azul_search.reasons.plies import counted
from azul_search.review import review


@click.command()
@click.argument("records", metavar="[GAME]...", nargs=-1)
@player_option
@click.option("--count", type=click.IntRange(0), default=10, show_default=True, metavar="N", help="Drills to ask.")
@deck_option
@limit_options
@jobs_option
@click.option("--seed", type=SEED, metavar="N", help="Seed of the puzzles. By default it is random.")
@engine_options
def command(
    records: tuple[str, ...],
    names: tuple[str, ...],
    count: int,
    deck: str | None,
    limits: Limits | None,
    jobs: int,
    seed: int | None,
    engine: Engine,
) -> None:
    """Try your mistakes again, or solve puzzles.

    Each GAME is a file or a folder. Games that are new are reviewed, and your clear mistakes in them become drills.
    A drill that you miss comes back, also in later runs. When none is left, you get puzzles from the engine's games.

    \b
    Examples:
      azul drill
      azul drill my-games/ --player Ada --jobs 4
    """
    if names and not records:
        raise click.UsageError("--player picks a player in games, and none are given.")
    with open_deck(deck) as file:
        found, unread = find_games(records, file.path) if records else ([], [])
        if found:
            _add_games(file, found, names or (sole_player(found),), limits, engine, jobs)
        TerminalDrills(file, engine, limits, seed).run(count)
    report_unread(unread)


def _add_games(
    file: DeckFile, found: list[Found], names: tuple[str, ...], limits: Limits | None, engine: Engine, jobs: int
) -> None:
    player, found = games_of(found, names)
    new, before = file.lacking(found, player, names), len(file.deck.drills)
    for each, judged in review_games(new, partial(review, limits=limits, engine=engine), jobs):
        file.add(each, judged, player)
    added = counted(len(file.deck.drills) - before, "new drill")
    click.echo(f"{added} from {counted(len(new), 'new game')} of {printable(player)}.")
