"""Options and arguments that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click
from msgspec.structs import asdict

from azul_core import AzulError
from azul_core.values import MAX_STEPS
from azul_search import Engine, Limits
from azul_search.limits import (
    DEFAULT_HASH_MB,
    MAX_DEPTH,
    MAX_HASH_MB,
    MAX_NODES,
    MAX_SEED,
    MAX_THREADS,
    MAX_TIME_MS,
    check_number,
)

Command = Callable[..., Any]


class Between(click.ParamType):  # type: ignore[type-arg]  # older Clicks take no type argument
    """A number in a range. Unlike Click's own, it keeps the bounds out of the help, and refuses NaN."""

    name = "number"

    def __init__(self, low: int, high: int, *, whole: bool = True) -> None:
        self._low, self._high, self._whole = low, high, whole

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = (click.INT if self._whole else click.FLOAT).convert(value, param, ctx)
        try:
            check_number("it", number, self._low, self._high, whole=self._whole)
        except AzulError as error:
            self.fail(error.message, param, ctx)
        return number


SEED = Between(0, MAX_SEED)
exclude_option = click.option("--exclude", multiple=True, metavar="MOVE", help="Leave this move out. May be repeated.")
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster instead.")


def limit_options(command: Command) -> Command:
    """Adds --time-ms, --nodes and --depth. The command gets `limits`: a Limits, or None if none was given."""

    @click.option("--time-ms", type=Between(0, MAX_TIME_MS, whole=False), metavar="MS", help="Search for this long.")
    @click.option("--nodes", type=Between(0, MAX_NODES), metavar="N", help="Search this many positions.")
    @click.option("--depth", type=Between(0, MAX_DEPTH), metavar="D", help="Search this many moves ahead.")
    @functools.wraps(command)
    def with_limits(*args: Any, time_ms: float | None, nodes: int | None, depth: int | None, **others: Any) -> Any:
        given = (time_ms, nodes, depth) != (None, None, None)
        return command(*args, limits=Limits(time_ms=time_ms, nodes=nodes, depth=depth) if given else None, **others)

    return with_limits


def clock_options(command: Command) -> Command:
    """Adds --clock-ms and --increment-ms to `limits`. It goes below `limit_options`."""
    milliseconds = Between(0, MAX_TIME_MS, whole=False)

    @click.option("--clock-ms", type=milliseconds, metavar="MS", help="A player's time for the rest of the game.")
    @click.option("--increment-ms", type=milliseconds, metavar="MS", help="What each move adds to that clock.")
    @functools.wraps(command)
    def with_clock(
        *args: Any, limits: Limits | None, clock_ms: float | None, increment_ms: float | None, **others: Any
    ) -> Any:
        if clock_ms is not None:
            each = limits or Limits()
            limits = Limits(each.time_ms, each.nodes, each.depth, clock_ms=clock_ms, increment_ms=increment_ms)
        elif increment_ms:
            raise click.UsageError("--increment-ms needs --clock-ms.")
        return command(*args, limits=limits, **others)

    return with_clock


def engine_options(command: Command) -> Command:
    """Adds --hash, --network and --evaluation. The command gets `engine`: an Engine with those settings."""

    @click.option(
        "--hash",
        "hash_mb",
        type=Between(1, MAX_HASH_MB),
        default=DEFAULT_HASH_MB,
        show_default=True,
        metavar="MB",
        help="Memory for each search's table or tree.",
    )
    @click.option("--network", metavar="FILE", help="Play with this network instead of the shipped one.")
    @click.option(
        "--evaluation",
        type=click.Choice(["network", "handmade", "playout"], case_sensitive=False),
        default="network",
        show_default=True,
        help="What judges a position.",
    )
    @functools.wraps(command)
    def with_engine(*args: Any, hash_mb: int, network: str | None, evaluation: Any, **others: Any) -> Any:
        return command(*args, engine=Engine(hash_mb=hash_mb, network=network, evaluation=evaluation), **others)

    return with_engine


def search_settings(engine: Engine, limits: Limits | None, **others: Any) -> dict[str, Any]:
    """All that decides a run's answers, by the names of the options, so that resuming never mixes two runs."""
    with engine.workspace() as workspace:
        own = workspace.settings
    network = own.network and own.network.checksum()
    return (
        asdict(limits or Limits()) | {"hash_mb": own.hash_mb, "network": network, "evaluation": own.evaluation} | others
    )


def game_options(command: Command) -> Command:
    """Adds --players, --variant and --factory-count."""
    players = click.option("--players", type=click.IntRange(2, 4), default=2, show_default=True, help="Seats.")
    variant = click.option("--variant", default="standard", metavar="WALL", help="standard (the default) or gray.")
    factories = click.option("--factory-count", type=int, metavar="N", help="1 to 9, in place of the usual 5, 7 or 9.")
    return players(variant(factories(command)))


def worker_options(command: Command) -> Command:
    """Adds --jobs and --scheduler."""
    jobs = click.option("--jobs", default=1, show_default=True, metavar="N", help="Local processes to play in.")
    return jobs(scheduler_option(command))


def position_workers(command: Command) -> Command:
    """Adds --jobs and --scheduler, for a file of positions."""
    jobs = click.option(
        "--jobs", type=Between(1, MAX_THREADS), default=1, metavar="N", help="Search N positions at once."
    )
    return jobs(scheduler_option(command))


def output_options(command: Command) -> Command:
    """Adds --json, --csv and --out."""
    as_json = click.option("--json", "as_json", is_flag=True, help="Print the reply that `azul engine` would give.")
    as_csv = click.option("--csv", "as_csv", is_flag=True, help="Print a table for pandas or a spreadsheet.")
    out = click.option("--out", metavar="FILE", help="Write the table or JSON here. The same command then resumes.")
    return as_json(as_csv(out(command)))


def move_option(command: Command) -> Command:
    """Adds --move, with which POSITION is a game."""
    meaning = "POSITION is a game: take it before move N, as a review numbers them."
    return click.option("--move", type=Between(1, MAX_STEPS + 1), metavar="N", help=meaning)(command)
