"""Checks what is sampled: a rollout's error and bias, and how far a review changes with its seed or its effort."""

import time
from itertools import combinations
from statistics import fmean, stdev
from typing import Any

import click
from msgspec.structs import asdict
from trust import ENGINE, chosen, position_options, report

from azul_core import ROUND_LIMIT, Deal, Game, Position
from azul_search import Limits
from azul_search.alphabeta import Tuning
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.limits import DEFAULT_ROLLOUT_DEPTH
from azul_search.play.levels import choose
from azul_search.review import review
from azul_search.review.wording import MARKS
from azul_search.rollouts.estimator import Estimator, Method, Player
from azul_search.rollouts.rollout import DEALS, FIRST_CHECK


def fresh_game(players: int, seed: int, level: str) -> Game:
    game = Game(Position.new(players, seed=seed))
    while game.result is None:
        position = game.final
        dealt = position.phase == "deal"
        game = game.then(Deal(position.deal(seed=seed).factories) if dealt else choose(ENGINE, position, level, seed))
    return game


@click.group()
def main() -> None:
    """Each measure prints one JSON object."""


@main.command()
@position_options
@click.option("--games", default=40, show_default=True, help="Of the rollout, for each position.")
@click.option("--plain-games", default=1000, show_default=True, help="Counted plainly, on other deals.")
def bias(games: int, plain_games: int, **source: Any) -> None:
    """A rollout against plain counting: their spreads, their costs, and the gap between their means."""
    spreads, seconds, gaps, errors = [], [0.0, 0.0], [], []
    for number, position in enumerate(chosen(**source)):
        end, clock = position, Clock(None, None, True, None, 0)
        while end.legal_moves():
            end = end.play(ENGINE.hint(end, Limits(nodes=5000 if end.player_count == 2 else 100)).best)
        player = Player(asdict(Tuning()))
        player.begin(Evaluators().get(end), 1, clock, True)
        found = []
        for kind, (deals, count) in enumerate([(DEALS, games), (1, plain_games)]):  # one deal has no luck to take out
            estimator = Estimator([end], Method(DEFAULT_ROLLOUT_DEPTH, ROUND_LIMIT, deals), 2 * number + kind)
            began = time.process_time()
            estimator.run(player, clock, lambda: [0], count)
            seconds[kind] += (time.process_time() - began) / count
            column = position.to_move - 1
            found.append((estimator.mean(0, column, count), estimator.error(0, column, count, 0)))
        (fair, fair_error), (plain, plain_error) = found
        spreads.append((fair_error**2 * games, plain_error**2 * plain_games))
        gaps.append(fair - plain)
        errors.append((fair_error**2 + plain_error**2) ** 0.5)
    ratio = (fmean(fair for fair, _ in spreads) / fmean(plain for _, plain in spreads)) ** 0.5
    report(
        positions=len(gaps),
        error_ratio=ratio,
        error_ratio_at_equal_time=ratio * (seconds[0] / seconds[1]) ** 0.5,
        mean_gap=fmean(gaps),
        its_standard_error=stdev(gaps) / len(gaps) ** 0.5,
        gaps_within_two_errors=fmean(abs(gap) <= 2 * error for gap, error in zip(gaps, errors, strict=True)),
    )


@main.command()
@position_options
@click.option("--error", default=0.01, show_default=True)
def speed(error: float, **source: Any) -> None:
    """The CPU seconds that the best two moves take to be rolled out to this error each, their searches included."""
    needed = []
    for position in chosen(**source):
        began = time.process_time()
        ENGINE.rollout(position, top=2, games=1)
        searching = time.process_time() - began
        moves = ENGINE.rollout(position, top=2, games=FIRST_CHECK).moves
        playing = time.process_time() - began - 2 * searching
        needed.append(searching + playing * fmean((each.win_error / error) ** 2 for each in moves))
    report(positions=len(needed), mean_seconds=fmean(needed), most_seconds=max(needed))


@main.command()
@click.option("--games", default=4, show_default=True)
@click.option("--players", type=click.IntRange(2, 4), default=2)
@click.option("--seed", default=0, help="Of the fresh games.")
def luck(games: int, players: int, seed: int) -> None:
    """How far a deal's luck differs between reviews at 2,000, 20,000 and 150,000 nodes, each with a seed of its own."""
    gaps, lucks = [], []
    for number in range(games):
        game = fresh_game(players, seed + number, "medium")
        for position, step in zip(game.positions(), game.steps, strict=False):
            if isinstance(step, Deal):
                efforts = (2_000, 20_000, 150_000)
                found = [review(Game(position, [step]), Limits(nodes=n), seed=n).deals[0].luck for n in efforts]
                gaps += [max(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in combinations(found, 2)]
                lucks.append(found[0][0])
    report(deals=len(lucks), spread_of_luck=stdev(lucks), mean_gap=fmean(gaps), largest_gap=max(gaps))


@main.command()
@click.option("--games", default=4, show_default=True)
@click.option("--players", type=click.IntRange(2, 4), default=3)
@click.option("--seed", default=0, help="Of the fresh games.")
def marks(games: int, players: int, seed: int) -> None:
    """The share of moves whose mark differs between two default reviews with different seeds, and their time."""
    pairs, seconds = [], 0.0
    for number in range(games):
        game, began = fresh_game(players, seed + number, "medium"), time.perf_counter()
        first, second = ([MARKS.get(each.verdict) for each in review(game, seed=n).moves] for n in (1, 2))
        seconds += time.perf_counter() - began
        pairs += zip(first, second, strict=True)
    report(
        moves=len(pairs),
        marked=fmean(first is not None for first, _ in pairs),
        changed=fmean(first != second for first, second in pairs),
        seconds_for_60_moves=30 * seconds / len(pairs),
    )


if __name__ == "__main__":
    main()
