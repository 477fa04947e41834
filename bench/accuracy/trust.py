"""Checks that a hint's values can be trusted: their stated errors, their drift, and wins under every budget."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import click

from azul_core import Move, Position
from azul_search import Engine, Hint, Limits
from azul_search.cli.options import limit_options
from azul_search.cli.sources import load_positions
from azul_search.lab.progress import bar
from azul_search.play.games import turns

ENGINE = Engine()
CLOSE = (0.15, 0.85)  # win chances


def fresh_games(players: int, variant: str, seed: int) -> Iterator[list[Position]]:
    """The positions with a choice of move, of quick games with a few second-best moves in them."""
    limits = Limits(nodes=2000 if players == 2 else 20)
    for number in count():
        rng = random.Random(f"trust/{seed}/{number}")
        start = Position.new(players, variant=variant, seed=rng.getrandbits(31))
        played = turns(start, partial(_mostly_best, limits, rng), rng.getrandbits(31))
        positions = [before for before, _, _ in played if len(before.legal_moves()) > 1]
        rng.shuffle(positions)
        yield positions


def _mostly_best(limits: Limits, rng: random.Random, position: Position) -> Move:
    return ENGINE.hint(position, limits, top=2).moves[-(rng.random() < 0.1)].move


def close_positions(players: int, variant: str, seed: int, last_rounds: bool = False) -> Iterator[Position]:
    for positions in fresh_games(players, variant, seed):
        wanted = (each for each in positions if bool(each.last_round) == last_rounds)
        yield from islice((each for each in wanted if CLOSE[0] < max(ENGINE.evaluate(each).wins) < CLOSE[1]), 3)


def position_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--positions", "file", type=click.Path(exists=True), help="In place of fresh games."),
        click.option("--count", "wanted", type=click.IntRange(2), default=100, show_default=True),
        click.option("--players", type=click.IntRange(2, 4), default=2),
        click.option("--variant", default="standard"),
        click.option("--seed", default=0, help="Of the fresh games."),
    ):
        command = option(command)
    return command


def chosen(file: str | None, wanted: int, players: int, variant: str, seed: int) -> Iterator[Position]:
    positions = load_positions(file) if file else list(islice(close_positions(players, variant, seed), wanted))
    with bar("Positions", len(positions)) as advance:
        for position in positions:
            yield position
            advance(1)


def report(**figures: float) -> None:
    click.echo(json.dumps({name: round(figure, 4) for name, figure in figures.items()}))


def times(limits: Limits, factor: int) -> Limits:
    return Limits(limits.time_ms and limits.time_ms * factor, limits.nodes and limits.nodes * factor)


@click.group()
def main() -> None:
    """Each measure prints one JSON object. Fresh positions are close ones, three from a game."""


@main.command()
@position_options
@limit_options
@click.option("--top", default=3, show_default=True)
@click.option("--factor", default=20, show_default=True, help="The long search's effort, in short ones.")
@click.option("--algorithm", default="auto")
@click.option("--dump", type=click.Path(path_type=Path), help="Write each pair of values here, as JSON Lines.")
def errors(limits: Limits | None, top: int, factor: int, algorithm: Any, dump: Path | None, **source: Any) -> None:
    """How many values lie within two stated errors of the same moves' in a long search with another seed."""
    limits, rows = limits or Limits(time_ms=100), []
    for position in chosen(**source):
        short = ENGINE.hint(position, limits, top=top, algorithm=algorithm)
        listed = [each.move for each in short.moves]
        long = ENGINE.hint(position, times(limits, factor), top=top, only=listed, algorithm=algorithm, seed=1)
        truths = {each.move: each for each in long.moves}
        rows += [(position, short, each, truths[each.move]) for each in short.moves]
    if dump:
        dump.write_text("".join(json.dumps(_dumped(*row)) + "\n" for row in rows))
    pairs = [(said, truth) for _, _, said, truth in rows]
    report(
        values=len(pairs),
        wins_within=fmean(abs(said.win - truth.win) <= 2 * said.win_error for said, truth in pairs),
        mean_win_error=fmean(said.win_error for said, _ in pairs),
        margins_within=fmean(abs(said.margin - truth.margin) <= 2 * said.margin_error for said, truth in pairs),
        mean_margin_error=fmean(said.margin_error for said, _ in pairs),
    )


def _dumped(position: Position, hint: Hint, said: Any, truth: Any) -> dict[str, Any]:
    values = {
        name: [getattr(said, name), getattr(truth, name)] for name in ("win", "win_error", "margin", "margin_error")
    }
    return {"position": position.to_line(), "depth": hint.depth, "round_solved": hint.round_solved, **values}


@main.command()
@position_options
@limit_options
@click.option("--top", default=3, show_default=True)
@click.option("--algorithm", default="auto")
def drift(limits: Limits | None, top: int, algorithm: Any, **source: Any) -> None:
    """The mean change of the first move's win chance once it is played and the same search is made again."""
    limits, changes = limits or Limits(time_ms=100), []
    for position in chosen(**source):
        first = ENGINE.hint(position, limits, top=top, algorithm=algorithm).moves[0]
        if (after := position.play(first.move)).legal_moves():
            again = ENGINE.hint(after, limits, top=top, algorithm=algorithm).moves[0]
            changes.append(again.wins[position.to_move - 1] - first.win)
    report(positions=len(changes), mean_change=fmean(changes), standard_error=stdev(changes) / len(changes) ** 0.5)


@main.command()
@click.option("--count", "wanted", type=click.IntRange(1), default=300, show_default=True)
@click.option("--variant", default="standard")
@click.option("--seed", default=0)
def budgets(wanted: int, variant: str, seed: int) -> None:
    """Close, won last rounds of 2 players in which some node limit gives a move that it says loses."""
    proofs = ((each, ENGINE.hint(each, Limits(nodes=10**7))) for each in close_positions(2, variant, seed, True))
    won = (pair for pair in proofs if pair[1].exact and pair[1].moves[0].win == 1 and pair[1].nodes > 20_000)
    thrown = searches = 0
    with bar("Positions", wanted) as advance:
        for position, proof in islice(won, wanted):
            limits = [Limits(nodes=nodes) for step in range(40) if (nodes := int(500 * 1.5**step)) < 2 * proof.nodes]
            thrown += any(ENGINE.hint(position, each).moves[0].win == 0 for each in limits)
            searches += len(limits)
            advance(1)
    report(positions=wanted, searches=searches, with_a_move_known_to_lose=thrown)


if __name__ == "__main__":
    main()
