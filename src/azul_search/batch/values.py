"""The evaluation of many positions."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azul_core import Position
from azul_core.batch import Batch
from azul_search.batch.work import Positions, engine_or_usual, loops, share_out
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import MAX_THREADS, check_number
from azul_search.mcts import BatchEvaluation, ask

ROWS_AT_A_TIME = 1024  # about a millisecond


class Evaluations(NamedTuple):
    """By position and seat. NaN where a stop came first."""

    wins: NDArray[np.float64]
    margins: NDArray[np.float64]


def evaluate_batch(
    positions: Batch | Iterable[Position | str],
    *,
    engine: Engine | None = None,
    threads: int = 1,
    stop: Stop | None = None,
) -> Evaluations:
    """What `engine.evaluate` gives for each position, in any phase."""
    engine, threads = engine_or_usual(engine), check_number("threads", threads, 1, MAX_THREADS)
    given = Positions(positions)
    found = Evaluations(*np.full((2, len(given), given.first.player_count), np.nan))
    with engine.workspace() as workspace:
        if callable(function := workspace.settings.evaluation):
            work_by_function = partial(_ask, engine, function, given, found)
            share_out(len(given), ROWS_AT_A_TIME, threads, stop, lambda rows, *_: work_by_function(rows))
            return found
        evaluators = workspace.evaluators

        def work(rows: slice, thread: int, _: Stop) -> None:
            evaluator = evaluators.get(given.first, thread)
            loops.values(evaluator, given.states[rows], found.wins[rows], found.margins[rows])

        share_out(len(given), ROWS_AT_A_TIME, threads, stop, work)
    return found


def _ask(engine: Engine, function: BatchEvaluation, given: Positions, found: Evaluations, rows: slice) -> None:
    """The user's function gets all the unfinished games at once."""
    unfinished = {}
    for index in range(len(given))[rows]:
        position = given[index]
        if position.phase == "over":
            result = engine.evaluate(position)
            found.wins[index], found.margins[index] = result.wins, result.margins
        else:
            unfinished[index] = position
    if unfinished:
        outlooks = np.array(ask(function, list(unfinished.values())))
        found.wins[list(unfinished)], found.margins[list(unfinished)] = outlooks[:, 0], outlooks[:, 1]
