"""Checks what a review says of its marked moves against rollouts ten times as long. It prints one JSON object."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from statistics import fmean
from time import process_time

import click

from azul_core import Game, Position
from azul_search import Comparison, Limits
from azul_search.comparison import play_both, why_better
from azul_search.play.games import play_game
from azul_search.reasons.figures import SCALES, Difference, Figure, gaps
from azul_search.review import review
from azul_search.review.wording import MARKS
from bench.accuracy.trust import ENGINE

LEVELS = ("beginner", "easy", "medium")
MOST_A_GAME = 3
LONGER = 10  # times the games, and times the search for the first replies


def marked_moves(seed: int) -> Iterator[tuple[Position, Comparison]]:
    """A few from each game. The games take 2, 3 and 4 players and the levels in turn. Every fourth is gray."""
    for number in count():
        rng = random.Random(f"comparisons/{seed}/{number}")
        variant = "gray" if number % 4 == 3 else "standard"
        start = Position.new(2 + number % 3, variant=variant, seed=rng.getrandbits(31))
        game = _game(start, LEVELS[(number + number // 3) % 3], rng.getrandbits(31))
        turns = [(at, step) for at, step in zip(game.positions(), game.steps, strict=False) if at.phase != "deal"]
        rng.shuffle(turns)
        # A move's verdict rests on its own position alone, so the rest of the game need not be reviewed.
        judged = ((at, review(Game(at, [step]), _usual(at), engine=ENGINE).moves[0]) for at, step in turns)
        marked = ((at, move.comparison) for at, move in judged if move.verdict in MARKS and move.comparison)
        yield from islice(marked, MOST_A_GAME)


def _game(start: Position, level: str, seed: int) -> Game:
    return play_game(start, lambda each: ENGINE.hint(each, level=level, seed=seed).best, seed)


def _usual(position: Position) -> Limits:
    """A review's usual nodes, without its time limit."""
    return Limits(nodes=70_000 if position.player_count == 2 else 4_375)


def figures_in(difference: Difference) -> list[Figure]:
    named = [difference.figure, *filter(None, [difference.cause])]
    numbered = ("line", "free", "column", "colour")
    return [Figure(what, difference.seat, (difference.number or 0) * (what in numbered)) for what in named]


@click.command()
@click.option("--moves", default=30, show_default=True)
@click.option("--seed", default=0, help="Of the fresh games.")
@click.option("--kinds-only", is_flag=True, help="Count the kinds of mistake, with no long rollouts.")
def main(moves: int, seed: int, kinds_only: bool) -> None:
    """How many stated differences have the same sign in the long rollout, which has other deals."""
    kinds: Counter[str] = Counter()
    stated, wrong, seconds = 0, [], []
    for position, found in islice(marked_moves(seed), moves):
        kinds[found.kind or "other"] += 1
        stated += len(found.differences)
        started = process_time()
        why_better(ENGINE, position, found.better, found.worse)
        seconds.append(process_time() - started)
        if kinds_only or not found.differences:
            continue
        longer = gaps(*play_both(ENGINE, position, (found.better, found.worse), LONGER, seed=1) or ())
        for difference, sentence in zip(found.differences, found.sentences, strict=True):
            sizes = [longer[figure].size for figure in figures_in(difference)]
            sizes[1:] = [size * SCALES[difference.figure].points for size in sizes[1:]]  # a cause is the seat's gain
            if any(size * (difference.better - difference.worse) <= 0 for size in sizes):
                wrong.append([position.to_line(), str(found.better), str(found.worse), sentence, sizes])
    checked = {} if kinds_only else {"same_sign": stated - len(wrong), "wrong": wrong}
    timed = {"mean_seconds": round(fmean(seconds), 2), "most_seconds": round(max(seconds), 2)}
    click.echo(json.dumps({"moves": moves, "stated": stated, **checked, "kinds": kinds, **timed}))


if __name__ == "__main__":
    main()
