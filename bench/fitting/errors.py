"""Fits the standard errors of hints and rollouts to the reference set, and writes uncertainty/fitted.json.

It asks the engine about the positions that are not held out, at many efforts. Then it finds the weights under which
the misses are likeliest, with the reference's own noise allowed for.
"""

import json
import pickle
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, reduce
from importlib.resources import files
from itertools import combinations
from math import hypot, sqrt
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click
import msgspec
import numpy as np
from scipy.optimize import minimize

from azul_core import Position
from azul_core.machine.files import write_atomically
from azul_search import Candidate, Engine, Hint, Limits
from azul_search.cli.options import worker_options
from azul_search.evaluation.netfile import read_network
from azul_search.lab.progress import bar
from azul_search.uncertainty.model import Fitted, Traits, Weights, fitted, model_errors, traits_of
from azul_search.workers import ordered_map
from azul_search.workers.processes import Processes
from bench.accuracy.reference import Entry, Miss, PlayedOut, gaps, load, miss_of_mean, miss_of_win

PACKAGE = Path(str(files("azul_search")))
# Each position gets one search of each list, in turn: its evaluation, its algorithm, and nodes for alpha-beta.
QUICK = [("network", "auto", nodes) for nodes in (1, 1_000, 10_000, 50_000)]
OTHERS = [("network", "mcts", 30_000), ("handmade", "auto", 10_000), ("playout", "mcts", 30_000), QUICK[0]]
LONG = [("network", "auto", nodes) for nodes in (150_000, 400_000, 400_000, 2_500_000)]
NODES_A_PLAYOUT = 20
ROLLOUT_EVERY, ROLLOUT_GAMES = 4, 40  # a rollout's players err as much in few games as in many
RIDGE = 2.0  # holds the weight of a rare trait near 0
SHARE_TRAITS = ("any", "3 or 4 players", "last round", "log of openness")  # gaps are noisy, and bear no more


class Asked(NamedTuple):
    number: int
    evaluation: str
    hint: Hint
    luck: list[tuple[float, float]]  # by move: the errors of a rollout's games


class Row(NamedTuple):
    """The variance of a miss is its noise, plus `scale` times the square of the error that is fitted."""

    traits: Traits
    miss: Miss
    scale: float = 1


@cache
def _engine(evaluation: Any) -> Engine:
    return Engine(evaluation=evaluation)


def ask(entry: Entry) -> list[Asked]:
    position, turn, asked = Position.from_line(entry.position), entry.number // 3, []
    moves = [each.move for each in entry.moves]
    for evaluation, algorithm, nodes in (each[turn % len(each)] for each in (QUICK, OTHERS, LONG)):
        nodes //= NODES_A_PLAYOUT if algorithm == "mcts" or position.player_count > 2 else 1
        hint = _engine(evaluation).hint(position, Limits(nodes=nodes), top=3, algorithm=algorithm)  # type: ignore[arg-type]
        asked.append(Asked(entry.number, evaluation, hint, [(0.0, 0.0)] * len(hint.moves)))
    if turn % ROLLOUT_EVERY == 0:
        hint = _engine("network").rollout(position, only=moves, games=ROLLOUT_GAMES)
        asked.append(Asked(entry.number, "network", hint, [_luck_of(position, hint, each) for each in hint.moves]))
    return asked


def _luck_of(position: Position, hint: Hint, move: Candidate) -> tuple[float, float]:
    """Its stated errors, less the part that the last fit gave it."""
    win, margin = model_errors(fitted().rollouts, traits_of(position, hint, move, "network"))
    return sqrt(max(move.win_error**2 - win**2, 0)), sqrt(max(move.margin_error**2 - margin**2, 0))


def fit(rows: Sequence[Row], names: Sequence[str] | None = None) -> Traits:
    """By maximum likelihood. More effort may not widen an error."""
    names = names or list(dict.fromkeys(name for row in rows for name in row.traits))
    traits = np.array([[row.traits.get(name, 0) for name in names] for row in rows], float)
    squares, noise, scale = np.array([(row.miss.size**2, row.miss.noise, row.scale) for row in rows]).T
    ridge = np.array([RIDGE * (name != "any") for name in names])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        own = scale * np.exp(2 * traits @ weights)
        total = own + noise
        slope = traits.T @ (own / total * (1 - squares / total)) + 2 * ridge * weights
        return (np.log(total) + squares / total).sum() / 2 + ridge @ weights**2, slope

    bounds = [(None, 0) if "nodes" in name or "visits" in name else (-6, 6) for name in names]
    found = minimize(cost, np.zeros(len(names)), jac=True, bounds=bounds).x
    return {name: round(float(weight), 3) for name, weight in zip(names, found, strict=True)}


class Value(NamedTuple):
    said: Candidate
    games: PlayedOut
    traits: Traits
    luck: tuple[float, float]


def values_of(entry: Entry, asked: Asked) -> list[Value]:
    position, hint = Position.from_line(entry.position), asked.hint
    return [
        Value(said, games, traits_of(position, hint, said, asked.evaluation), asked.luck[hint.moves.index(said)])
        for said, games in entry.games_of(hint.moves)
        if said.games != 0
    ]


def weights_for(positions: Sequence[Sequence[Value]]) -> Weights:
    values = [each for group in positions for each in group]
    wins = [_row(each, miss_of_win(each.said.win, each.games), 0) for each in values if each.said.win_error]
    open_margins = [each for each in values if each.said.margin_error]
    margins = [_row(each, miss_of_mean(each.said.margin, each.games.margins), 1) for each in open_margins]
    weights = Weights(fit(wins), fit(margins), {}, {})
    pairs = [
        pair for group in positions for pair in combinations(group, 2) if all(each.said.win_error for each in pair)
    ]
    own_win, own_margin = zip(*(_gap_rows(weights, *pair) for pair in pairs), strict=True)
    return Weights(weights.win, weights.margin, fit(own_win, SHARE_TRAITS), fit(own_margin, SHARE_TRAITS))


def _row(value: Value, miss: Miss, column: int) -> Row:
    return Row(value.traits, Miss(miss.size, miss.noise + value.luck[column] ** 2))


def _gap_rows(weights: Weights, one: Value, other: Value) -> Iterator[Row]:
    """For the win chance, and for the margin."""
    errors = [model_errors(weights, each.traits) for each in (one, other)]
    misses = (
        miss_of_mean(one.said.win - other.said.win, gaps(one.games.wins, other.games.wins)),
        miss_of_mean(one.said.margin - other.said.margin, gaps(one.games.margins, other.games.margins)),
    )
    for column, miss in enumerate(misses):
        noise = miss.noise + hypot(one.luck[column], other.luck[column]) ** 2
        yield Row(one.traits, Miss(miss.size, noise), errors[0][column] ** 2 + errors[1][column] ** 2)


def unproved_win(entries: dict[int, Entry], answers: Sequence[Asked]) -> float:
    """How often a line of alpha-beta that ends the game, and is not proved, ends it for the same winner."""
    held = [1.0, 0.0]  # so that a few cases are no certainty
    for asked in (each for each in answers if each.hint.algorithm == "alphabeta"):
        start = Position.from_line(entries[asked.number].position)
        for said, games in entries[asked.number].games_of(asked.hint.moves):
            result = reduce(Position.play, said.pv, start).result
            if said.win_error and result and len(result.winners) == 1:
                held.append(fmean(games.wins) if start.to_move in result.winners else 1 - fmean(games.wins))
    return round(fmean(held), 3)


def fit_all(entries: Sequence[Entry], answers: Sequence[Asked]) -> Fitted:
    by_number = {entry.number: entry for entry in entries}
    searches, rollouts = (
        [values_of(by_number[each.number], each) for each in answers if (each.hint.algorithm == "rollout") == wanted]
        for wanted in (False, True)
    )
    networks = {path.name: read_network(path).checksum() for path in sorted(PACKAGE.rglob("*.aznet"))}
    return Fitted(weights_for(searches), weights_for(rollouts), unproved_win(by_number, answers), networks)


@click.command(help=__doc__)
@click.option("--answers", "kept", type=click.Path(dir_okay=False, path_type=Path), help="Keep the answers here.")
@worker_options
def main(kept: Path | None, jobs: int, scheduler: str | None) -> None:
    entries = [entry for entry in load() if not entry.is_held_out]
    answers = [Asked(*each) for each in pickle.loads(kept.read_bytes())] if kept and kept.exists() else []
    done = {each.number for each in answers}
    due = [entry for entry in entries if entry.number not in done]
    with closing(ordered_map(ask, due, Processes(jobs, scheduler))) as asked, bar("Positions", len(due)) as advance:
        for _, more in asked:
            answers += more
            if kept:
                write_atomically(kept, pickle.dumps(list(map(tuple, answers))))
            advance(1)
    text = json.dumps(msgspec.to_builtins(fit_all(entries, answers)), indent=2)
    write_atomically(PACKAGE / "uncertainty" / "fitted.json", f"{text}\n".encode())


if __name__ == "__main__":
    main()
