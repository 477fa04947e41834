"""`azul match`: plays two engines against each other."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click
from click.core import ParameterSource

from azul_core import ROUND_LIMIT
from azul_core.errors import within
from azul_core.machine.files import printable
from azul_search import Limits
from azul_search.cli.options import SEED, clock_options, game_options, limit_options, worker_options
from azul_search.cli.sources import load_positions
from azul_search.lab import MatchReport, match
from azul_search.lab.matches.players import START_FACTOR
from azul_search.lab.matches.run import DEFAULT_GAMES, DEFAULT_SPRT_GAMES, DEFAULT_TIMEOUT, kind_of_game, planned_games
from azul_search.lab.matches.starts import read_starts
from azul_search.lab.progress import bar
from azul_search.protocol import wire

_FAULTS_LISTED = 5


def _read_sprt(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        elo0, elo1 = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("give two Elo differences, such as 0,10") from None
    return elo0, elo1


@click.command("match")
@click.argument("a")
@click.argument("b")
@click.option(
    "--games",
    type=int,
    metavar="N",
    help=f"Games to play at most.  [default: {DEFAULT_GAMES}, or {DEFAULT_SPRT_GAMES:,} with --sprt]",
)
@game_options
@click.option("--seed", type=SEED, default=0, metavar="N", help="Decides the deals and the searches' seeds.")
@click.option("--positions", metavar="FILE", help="Start the games from the positions in this file, in turn.")
@limit_options
@clock_options
@click.option("--sprt", callback=_read_sprt, metavar="ELO0,ELO1", help="Stop once A's lead is shown to be either.")
@click.option("--out", metavar="FOLDER", help="Save the games here. The same command then resumes.")
@click.option(
    "--timeout",
    type=float,
    default=DEFAULT_TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help=f"A command hangs if its reply is this late, or its first reply {START_FACTOR} times as late.",
)
@worker_options
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
def command(
    a: str, b: str, limits: Limits | None, games: int | None, positions: str | None, as_json: bool, **options: Any
) -> None:
    """Play engine A against engine B on paired deals, and report A's score and Elo.

    With 3 or 4 players, A plays each seat against copies of B.

    A side is a list of settings: time_ms, nodes, depth, clock_ms, increment_ms, algorithm, threads, evaluation,
    network, hash; or level=NAME, greedy or random; or, last in the list, command=PROGRAM for a program that speaks the
    protocol. A side with no limit of its own gets --time-ms, --nodes and --depth, or else 100 ms. One with no clock of
    its own gets --clock-ms and --increment-ms, and loses a game in which it overruns that.

    \b
    Examples:
      azul match nodes=2000 nodes=500 --games 200 --jobs 2
      azul match network=new.aznet network=old.aznet --nodes 2000 --sprt 0,10 --out trial
      azul match algorithm=mcts greedy --players 3 --time-ms 10
      azul match threads=2 threads=1 --clock-ms 2000 --increment-ms 20
      azul match time_ms=20 "nodes=100,command=python rival.py"
    """
    starts = []
    if positions is not None:
        with within("/positions"):
            found = load_positions(positions)
        starts = options["positions"] = read_starts(found)
        for name in "players", "variant":
            if click.get_current_context().get_parameter_source(name) is ParameterSource.DEFAULT:
                options[name] = None
    players = kind_of_game(options["players"], options["variant"], options["factory_count"], starts).player_count
    total = planned_games(games, players, options["sprt"], len(starts))
    latest: MatchReport | None = None
    try:
        with bar("Games", total) as advance:

            def note(report: MatchReport) -> None:
                nonlocal latest
                latest = report
                advance(report.players)

            match(a, b, limits, games=games, progress=note, **options)
    finally:
        if latest:  # a match that is cut short still reports what was played
            click.echo(wire.encode(latest) if as_json else "\n".join(map(printable, _describe(latest))))


def _describe(report: MatchReport) -> Iterator[str]:
    for name, side, spent in zip("AB", (report.a, report.b), report.ms_a_move, strict=True):
        yield f"{name}       {side}" + ("" if spent is None else f"  ({spent:g} ms a move)")
    table = f", factory count {report.factory_count}" if report.factory_count else ""
    yield f"Games   {report.games}: {report.players} players, {report.variant} wall{table}, seed {report.seed}"
    yield f"Result  A won {report.wins}, shared {report.shared} and lost {report.losses}"
    low, high = report.score_interval
    fair = "" if report.players == 2 else f", {report.score * report.players:.2f} times its fair share"
    yield f"Score   {_share(report.score, report.score_interval)}{fair}"
    if report.score_without_luck is not None and report.score_without_luck_interval:
        yield f"        {_share(report.score_without_luck, report.score_without_luck_interval)} without the deals' luck"
    for seat, found in enumerate(zip(report.score_by_seat, report.score_by_seat_intervals, strict=True), 1):
        yield f"Seat {seat}  {_share(*found)}"
    least, most = report.elo_interval
    yield f"Elo     {_elo(report.elo, report.score)} (95% interval {_elo(least, low)} to {_elo(most, high)})"
    if report.lead is not None:
        yield f"Lead    {report.lead:+.1f} points a game"
    if test := report.sprt:
        meaning = {
            "pass": f"A's lead is nearer {test.elo1:+g} Elo than {test.elo0:+g}",
            "fail": f"A's lead is nearer {test.elo0:+g} Elo than {test.elo1:+g}",
            "open": f"too few games to tell {test.elo0:+g} Elo from {test.elo1:+g}",
        }[test.verdict]
        yield f"SPRT    {test.verdict}: {meaning} (LLR {test.llr:+.2f}, bounds +/-{test.bound:.2f})"
    if report.cut:
        yield f"Cut     {report.cut} stopped after round {ROUND_LIMIT} and scored there"
    for (side, kind), count in Counter((fault.side, fault.kind) for fault in report.faults).items():
        yield f"Faults  {side.upper()} lost {count} {'on' if kind == 'time' else 'by'} {kind}"
    for fault in report.faults[:_FAULTS_LISTED]:
        yield f"        Game {fault.game}, {fault.side.upper()}, {fault.kind}: {fault.detail}"


def _share(score: float, interval: tuple[float, float]) -> str:
    return f"{score:.1%} (95% interval {interval[0]:.1%} to {interval[1]:.1%})"


def _elo(elo: float | None, score: float) -> str:
    if elo is None:
        return "+inf" if score > 0.5 else "-inf"
    return f"{elo:+.0f}"
