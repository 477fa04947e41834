"""Scores an engine on the reference set: its loss a move, its values' errors, and how often its stated errors hold.

It prints a JSON object for each number of players. Win chances are in points. The reference's own noise is taken out
of `win_miss` and `margin_miss`, and allowed for in `within_two_errors` and `miss_in_errors`. Noise also flatters the
move that did best there, so the loss has two bounds. Between two engines, either bound differs by the true amount.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from math import sqrt
from statistics import fmean

import click

from azul_core import Position
from azul_search import Engine, Hint, Limits
from azul_search.cli.options import engine_options, limit_options, worker_options
from azul_search.lab.progress import bar
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes
from azul_search.worth import worth
from bench.accuracy.reference import Entry, Miss, load, miss_of_mean, miss_of_win

Answer = tuple[Entry, Hint]


def ask(engine: Engine, limits: Limits | None, rollouts: bool, entry: Entry) -> Hint:
    position = Position.from_line(entry.position)
    return engine.rollout(position) if rollouts else engine.hint(position, limits, top=3)


def losses(entry: Entry, hint: Hint) -> tuple[float, float]:
    """In worth, against the move that did best in the same games, and in the other half of the games. A move that was
    not played out counts as the worst that was."""
    worths = [list(map(worth, each.wins, each.margins)) for each in entry.moves]
    played = entry.games_of(hint.moves[:1])
    own = worths[entry.moves.index(played[0][1])] if played else min(worths, key=fmean)
    crossed = [fmean(max(worths, key=lambda each: fmean(each[half::2]))[1 - half :: 2]) for half in (0, 1)]
    return fmean(crossed) - fmean(own), max(map(fmean, worths)) - fmean(own)


def figures(answers: Sequence[Answer]) -> dict[str, float]:
    pairs = [pair for entry, hint in answers for pair in entry.games_of(hint.moves)]
    wins = [(said.win_error, miss_of_win(said.win, games)) for said, games in pairs if said.win_error]
    margins = [(said.margin_error, miss_of_mean(said.margin, games.margins)) for said, games in pairs]
    margins = [each for each in margins if each[0]]
    least, most = zip(*(losses(*answer) for answer in answers), strict=True)
    return {
        "positions": len(answers),
        "moves_not_played_out": sum(not entry.games_of(hint.moves[:1]) for entry, hint in answers),
        "loss_at_least": 100 * fmean(least),
        "loss_at_most": 100 * fmean(most),
        "values": len(wins),
        **_of_misses("win", wins, 100),
        **_of_misses("margin", margins, 1),
        "proved_wins_not_always_won": sum(said.win == 1 and min(games.wins) < 1 for said, games in pairs),
        "seconds_a_position": fmean(hint.time_ms for _, hint in answers) / 1000,
    }


def _of_misses(name: str, misses: Sequence[tuple[float, Miss]], scale: float) -> dict[str, float]:
    """Each comes with its stated error."""
    if not misses:
        return {}
    in_errors = [abs(miss.size) / sqrt(error**2 + miss.noise) for error, miss in misses]
    return {
        f"{name}_miss": scale * sqrt(max(fmean(miss.size**2 - miss.noise for _, miss in misses), 0)),
        f"{name}_stated_error": scale * sqrt(fmean(error**2 for error, _ in misses)),
        f"{name}_noise": scale * sqrt(fmean(miss.noise for _, miss in misses)),
        f"{name}_within_two_errors": fmean(each <= 2 for each in in_errors),
        f"{name}_miss_in_errors": sqrt(fmean(each**2 for each in in_errors)),
    }


def report(answers: Sequence[Answer], by_wall: bool = False) -> None:
    groups: dict[tuple[int, str], list[Answer]] = defaultdict(list)
    for entry, hint in answers:
        position = Position.from_line(entry.position)
        groups[position.player_count, position.variant if by_wall else "both"].append((entry, hint))
    for (players, wall), group in sorted(groups.items()):
        rounded = {name: round(figure, 3) for name, figure in figures(group).items()}
        click.echo(json.dumps({"players": players, "wall": wall, **rounded}))


@click.command(help=__doc__)
@click.option("--part", type=click.Choice(["held-out", "fitted", "all"]), default="held-out", show_default=True)
@click.option("--count", type=click.IntRange(1), help="Score only the first so many positions of that part.")
@click.option("--rollouts", is_flag=True, help="Score default rollouts, and not hints.")
@click.option("--by-wall", is_flag=True, help="Give the two walls apart.")
@limit_options
@engine_options
@worker_options
def main(
    part: str,
    count: int | None,
    rollouts: bool,
    by_wall: bool,
    limits: Limits | None,
    engine: Engine,
    jobs: int,
    scheduler: str | None,
) -> None:
    entries = [each for each in load() if part == "all" or each.is_held_out == (part == "held-out")][:count]
    asked, answers = ordered_map(partial(ask, engine, limits, rollouts), entries, Processes(jobs, scheduler)), []
    with closing(asked), bar("Positions", len(entries)) as advance:
        for answer in asked:
            answers.append(answer)
            advance(1)
    report(answers, by_wall)


if __name__ == "__main__":
    main()
