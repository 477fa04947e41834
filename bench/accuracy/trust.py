"""Checks what a hint or a rollout promises, in fresh games. Each check prints one JSON object."""

import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from math import sqrt
from statistics import fmean, variance

import click

from azul_core import Move, Position
from azul_search import Engine, Limits
from azul_search.cli.options import limit_options
from azul_search.lab.progress import bar
from azul_search.play.games import play_game, turns
from azul_search.worth import HOPELESS

ENGINE = Engine()
CLOSE = (0.15, 0.85)  # win chances
SURE = 0.98
FOLLOWING = Limits(nodes=10_000)  # for the later moves of a player who was told that they are sure to win


def fresh_positions(players: int, seed: int, wanted: Callable[[Position], object]) -> Iterator[Position]:
    """At most one of each quick game, which has a few second-best moves in it."""
    limits = Limits(nodes=2000 if players == 2 else 20)
    for number in count():
        rng = random.Random(f"trust/{seed}/{number}")
        start = Position.new(players, seed=rng.getrandbits(31))
        played = turns(start, partial(_mostly_best, limits, rng), rng.getrandbits(31))
        positions = [before for before, _, _ in played if len(before.legal_moves()) > 1]
        rng.shuffle(positions)
        yield from islice(filter(wanted, positions), 1)


def _mostly_best(limits: Limits, rng: random.Random, position: Position) -> Move:
    return ENGINE.hint(position, limits, top=2).moves[-(rng.random() < 0.1)].move


def _win(position: Position) -> float:
    return ENGINE.evaluate(position).wins[position.to_move - 1]


def _counted(positions: Iterator[Position], wanted: int) -> Iterator[Position]:
    with bar("Positions", wanted) as advance:
        for position in islice(positions, wanted):
            yield position
            advance(1)


def report(**figures: float) -> None:
    click.echo(json.dumps({name: round(figure, 4) for name, figure in figures.items()}))


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--count", "wanted", type=click.IntRange(1), default=100, show_default=True)(command)
    command = click.option("--players", type=click.IntRange(2, 4), default=2, show_default=True)(command)
    return click.option("--seed", default=0, help="Of the fresh games.")(command)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@game_options
@click.option("--seeds", type=click.IntRange(2), default=3, show_default=True, help="Rollouts of each position.")
@click.option("--games", type=click.IntRange(1), default=250, show_default=True)
def scatter(wanted: int, players: int, seed: int, seeds: int, games: int) -> None:
    """How far the best move's rollout differs between seeds, in its stated errors."""
    ratios = []
    for position in _counted(fresh_positions(players, seed, lambda each: CLOSE[0] < _win(each) < CLOSE[1]), wanted):
        only = [ENGINE.hint(position, Limits(nodes=2000)).best]
        found = [ENGINE.rollout(position, only=only, games=games, seed=each).moves[0] for each in range(seeds)]
        if stated := fmean(each.win_error**2 for each in found):
            ratios.append(variance(each.win for each in found) / stated)
    report(positions=len(ratios), scatter_in_errors=sqrt(fmean(ratios)))


@main.command()
@game_options
@limit_options
def sure_wins(wanted: int, players: int, seed: int, limits: Limits | None) -> None:
    """Last rounds that a hint puts at 98% or more, played on against the level `hard`."""
    stated, won = [], []
    likely = fresh_positions(players, seed, lambda each: each.last_round and _win(each) > 0.6)
    promising = (each for each in likely if ENGINE.hint(each, Limits(nodes=1000)).moves[0].win > 0.8)
    hints = ((each, ENGINE.hint(each, limits).moves[0]) for each in promising)
    with bar("Positions", wanted) as advance:
        for position, best in islice((pair for pair in hints if pair[1].win >= SURE), wanted):
            result = play_game(position.play(best.move), partial(_against_hard, position.to_move), 0).result
            assert result
            stated.append(best.win)
            won.append(result.share_of(position.to_move))
            advance(1)
    proved = [share for win, share in zip(stated, won, strict=True) if win == 1]
    report(positions=wanted, stated=fmean(stated), won=fmean(won), proved=len(proved), proved_and_won=sum(proved))


def _against_hard(seat: int, position: Position) -> Move:
    return (ENGINE.hint(position, FOLLOWING) if position.to_move == seat else ENGINE.hint(position, level="hard")).best


@main.command()
@game_options
@limit_options
def decided(wanted: int, players: int, seed: int, limits: Limits | None) -> None:
    """Decided games whose first move is over 2 points behind another with the same win chance."""
    behind = 0
    for position in _counted(fresh_positions(players, seed, lambda each: not 0.01 < _win(each) < 0.99), wanted):
        first, *others = ENGINE.hint(position, limits, top=5).moves
        alike = [
            each for each in others if abs(each.win - first.win) < HOPELESS and (each.win == 1) == (first.win == 1)
        ]
        behind += any(each.margin > first.margin + 2 for each in alike)
    report(positions=wanted, first_move_behind=behind)


@main.command()
@click.option("--count", "wanted", type=click.IntRange(1), default=300, show_default=True)
@click.option("--seed", default=0, help="Of the fresh games.")
def budgets(wanted: int, seed: int) -> None:
    """Close, won last rounds of 2 players in which some node limit gives a move that it says loses."""
    close = fresh_positions(2, seed, lambda each: each.last_round and CLOSE[0] < _win(each) < CLOSE[1])
    proofs = ((each, ENGINE.hint(each, Limits(nodes=10**7))) for each in close)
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
