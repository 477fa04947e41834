"""The opponents' moves, in many games at once."""

import numpy as np
from numpy.typing import NDArray

from azul_core import AzulError
from azul_core.batch import Batch
from azul_core.errors import within
from azul_search.batch import hint_batch
from azul_search.batch.hints import ROWS_AT_A_TIME
from azul_search.batch.work import NO_MOVE, Positions, loops, share_out
from azul_search.clock import Stop
from azul_search.engine import shared_engine
from azul_search.limits import Limits
from azul_search.play.levels import LEVELS, limits_of
from azul_search.play.policies import Policy, move_of

RANDOM = "random"
Opponent = str | Limits | Policy


def check_level(level: object) -> None:
    names = dict.fromkeys([RANDOM, *LEVELS])
    ends = isinstance(level, Limits) and not level.infinite
    if not (ends or callable(level) or (isinstance(level, str) and level in names)):
        message = f"The level must be {', '.join(names)}, a Limits that ends or a function, not {level!r:.60}"
        raise AzulError("bad_request", "/level", message)


def replies(
    batch: Batch, where: NDArray[np.bool_], level: Opponent, seeds: NDArray[np.uint64], threads: int
) -> NDArray[np.int64]:
    """An action wherever `where` is true, where there must be a move. It depends on that game and its seed alone."""
    if callable(level):
        return _asked(batch, where, level)
    if isinstance(level, Limits):
        return hint_batch(batch, level, where=where, threads=threads).actions
    if level != RANDOM and (limits := limits_of(LEVELS[level], batch[0].player_count)):
        return hint_batch(batch, limits, where=where, threads=threads).actions
    given = Positions(batch)
    states, seeds = given.states[where], seeds[where]
    codes = np.empty(len(states), np.int16)
    if level == RANDOM:
        loops.random_moves(states, seeds, codes)
    else:
        settings = LEVELS[level]
        with shared_engine().workspace() as workspace:

            def work(rows: slice, thread: int, _: Stop) -> None:
                evaluator = workspace.evaluators.get(given.first, thread)
                loops.noisy_moves(evaluator, settings.noise, settings.blocks, states[rows], seeds[rows], codes[rows])

            share_out(len(states), ROWS_AT_A_TIME, threads, None, work)
    actions = np.full(len(batch), NO_MOVE, np.int64)
    actions[where] = given.actions(codes)
    return actions


def _asked(batch: Batch, where: NDArray[np.bool_], policy: Policy) -> NDArray[np.int64]:
    actions = np.full(len(batch), NO_MOVE, np.int64)
    for index in np.flatnonzero(where).tolist():
        chosen = policy(position := batch[index])
        with within("/level", "The opponent's move"):
            actions[index] = batch.actions.action(move_of(position, chosen))
    return actions
