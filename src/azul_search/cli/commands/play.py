"""`azul play`: sets up a new or a saved game."""

import itertools
import os
import random
from contextlib import ExitStack, suppress
from dataclasses import replace

import click
from click.core import ParameterSource

from azul_core import Game, Position
from azul_core.machine.locks import InUse, lock_file
from azul_core.undealt import before_deal
from azul_search import Engine
from azul_search.cli.options import SEED, engine_options
from azul_search.cli.sources import load_position
from azul_search.cli.terminal_game import TerminalGame
from azul_search.play.levels import LEVELS
from azul_search.play.session import HUMAN, Session

_DEFAULT_LEVEL = "medium"
_RULES = ("variant", "tiebreak", "factory_count")


@click.command(epilog="\b\nLevels:\n" + "\n".join(f"  {name:<10}{level.description}" for name, level in LEVELS.items()))
@click.argument("players", nargs=-1)
@click.option("--variant", type=click.Choice(["standard", "gray"], False), default="standard", help="The wall.")
@click.option("--tiebreak", type=click.Choice(["rows", "none"], False), default="rows", help="What breaks a tie.")
@click.option("--factory-count", type=int, metavar="N", help="Factories, if not 5, 7 or 9.")
@click.option("--position", "start", metavar="POSITION", help="Start from this position: a file or one line.")
@click.option("--real-deals", is_flag=True, help="Type each deal in, from a real table.")
@click.option("--seed", type=SEED, metavar="N", help="Repeat the same deals and the same engine moves.")
@click.option("--save", metavar="FILE", help="Save here after each move.  [default: a new azul-game-N.json]")
@click.option("--resume", metavar="FILE", help="Go on with a saved game.")
@engine_options
def command(
    players: tuple[str, ...],
    variant: str,
    tiebreak: str,
    factory_count: int | None,
    start: str | None,
    real_deals: bool,
    seed: int | None,
    save: str | None,
    resume: str | None,
    engine: Engine,
) -> None:
    """Play in the terminal.

    Give 2 to 4 PLAYERS in seat order, each `human` or a level, with NAME= in front if you like. With none, you
    play against medium.

    \b
    Examples:
      azul play
      azul play Ada=human Bo=human expert --variant gray
      azul play human full --real-deals
      azul play --resume azul-game-1.json
    """
    _refuse_conflicts(start, resume)
    names = tuple(player.rpartition("=")[0].strip() for player in players)
    kinds = tuple(player.rpartition("=")[2].strip().lower() for player in players)
    if players and not 2 <= len(players) <= 4:
        raise click.UsageError(f"Give 2 to 4 players, such as `azul play human hard`, not {len(players)}.")

    if resume:
        record = Game.load(resume)
        game = Game(record.start, record.steps, record.names, record.source)  # even a game that was cut may go on
    elif start:
        game = Game(load_position(start))
    else:
        count = len(players) or 2
        dealt = Position.new(count, variant=variant, tiebreak=tiebreak, factory_count=factory_count, seed=seed)
        game = Game(before_deal(dealt) if real_deals else dealt)
    saved = Session.resume(game)
    default = (HUMAN,) + (_DEFAULT_LEVEL,) * (game.start.player_count - 1)
    session = saved or Session(game, default, random.getrandbits(32), real_deals)
    session = replace(session, seed=session.seed if seed is None else seed, real_deals=real_deals or session.real_deals)
    if players:
        session = session.seated(kinds, names)
    # A record from elsewhere is never written over: it may hold comments, or be the only copy.
    with ExitStack() as locks:
        path = _claim_save_path(locks, save, resume if saved else None)
        if resume and os.path.isfile(path) and Game.load(path) != record:  # it was read before it was locked
            raise _in_use("resume", path)
        TerminalGame(session, engine, path).run()


def _refuse_conflicts(start: str | None, resume: str | None) -> None:
    if start and resume:
        raise click.UsageError("Give --position or --resume, not both.")
    context = click.get_current_context()
    for name in _RULES:
        if (start or resume) and context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--{name.replace('_', '-')} is for a new game: a position or a record has its own.")


def _claim_save_path(locks: ExitStack, asked: str | None, resumed: str | None) -> str:
    """A file is locked before it is looked for, so that two games which start together cannot both find it free."""
    if asked:
        locks.enter_context(lock_file(asked, _in_use("save", asked)))
        if os.path.isfile(asked) and not (resumed and os.path.samefile(asked, resumed)):
            raise click.UsageError(f"{asked} exists already. Go on with it by --resume, or save under another name.")
        return asked
    if resumed:
        locks.enter_context(lock_file(resumed, _in_use("resume", resumed)))
        return resumed
    names = (f"azul-game-{number}.json" for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name) and _claim_if_free(locks, name))


def _claim_if_free(locks: ExitStack, name: str) -> bool:
    with suppress(InUse), ExitStack() as lock:
        lock.enter_context(lock_file(name, _in_use("save", name)))
        if not os.path.lexists(name):
            locks.push(lock.pop_all())
            return True
    return False


def _in_use(option: str, path: str) -> InUse:
    return InUse(f"/{option}", f"Another `azul play` is saving to {path}. Quit that one, or --save under another name.")
