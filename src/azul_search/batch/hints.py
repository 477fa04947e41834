"""The best move of many positions."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from azul_core import AzulError, Position
from azul_core.batch import Batch
from azul_core.batch.arrays import chosen_games
from azul_search.batch.work import NO_MOVE, Positions, engine_or_usual, loops, share_out
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import MAX_SEED, MAX_THREADS, Limits, check_number
from azul_search.mcts.tuning import BY_VALUE
from azul_search.overrides import tuned
from azul_search.results import Interrupted
from azul_search.settings import Algorithm

ROWS_AT_A_TIME = 128  # at depth 1: a few milliseconds at most


class Hints(NamedTuple):
    """By position. Where there is no move, or a stop came first: -1, an empty text and NaN."""

    actions: NDArray[np.int64]
    best: NDArray[np.str_]
    wins: NDArray[np.float64]  # by position and seat
    margins: NDArray[np.float64]  # for the player to move


def hint_batch(
    positions: Batch | Iterable[Position],
    limits: Limits,
    *,
    where: ArrayLike | None = None,
    engine: Engine | None = None,
    algorithm: Algorithm = "auto",
    threads: int = 1,
    seed: int = 0,
    stop: Stop | None = None,
) -> Hints:
    """What `engine.hint` finds in each position that has a move, or in those of them where `where` is true.

    Each search gets the whole of `limits`, and one of the `threads`.
    """
    if not isinstance(limits, Limits) or limits.infinite:
        raise AzulError("bad_request", "/limits", "limits must be a Limits that ends, such as Limits(depth=1)")
    engine, threads = engine_or_usual(engine), check_number("threads", threads, 1, MAX_THREADS)
    seed = check_number("seed", seed, 0, MAX_SEED)
    given = Positions(positions)
    with engine.workspace() as workspace:
        settings = workspace.settings
    alphabeta = settings.algorithm_for(given.first, algorithm) == "alphabeta"
    asked = np.flatnonzero(given.have_moves() & chosen_games(where, len(given)))
    codes = np.full(len(given), NO_MOVE, np.int16)
    wins, margins = np.full((len(given), given.first.player_count), np.nan), np.full(len(given), np.nan)

    if limits.depth is not None and limits.depth <= 1 and not settings.needs_mcts:
        constants = msgspec.structs.asdict(tuned(BY_VALUE, "mcts", settings.constants))
        best_moves = loops.alphabeta_moves if alphabeta else partial(loops.mcts_moves, constants)
        with engine.workspace() as workspace:
            evaluators = workspace.evaluators

            def first_depth(rows: slice, thread: int, _: Stop) -> None:
                at = asked[rows]
                found = codes[at], wins[at], margins[at]
                best_moves(evaluators.get(given.first, thread), given.states[at], *found)
                codes[at], wins[at], margins[at] = found

            share_out(len(asked), ROWS_AT_A_TIME, threads, stop, first_depth)
    else:

        def search(rows: slice, _: int, halt: Stop) -> None:
            at = asked[rows.start]
            try:
                best = engine.hint(given[at], limits, algorithm=algorithm, seed=seed, stop=halt).moves[0]
            except Interrupted:
                raise KeyboardInterrupt from None  # its hint is for one position, and would not say which
            codes[at], wins[at], margins[at] = best.move._code, best.wins, best.margin

        share_out(len(asked), 1, threads, stop, search)
    return Hints(given.actions(codes), given.texts(codes), wins, margins)
