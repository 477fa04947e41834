"""The best move of many positions."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal, NamedTuple, Unpack, overload

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from azul_core import AzulError, Position
from azul_core.batch import Batch
from azul_core.batch.arrays import chosen_games
from azul_search.batch.work import NO_MOVE, Positions, engine_or_usual, loops, share_out
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import MAX_SEED, MAX_THREADS, MAX_TOP, Limits, NamedLimits, check_limits, check_number
from azul_search.mcts.tuning import BY_VALUE
from azul_search.overrides import tuned
from azul_search.request import move_key
from azul_search.results import Interrupted
from azul_search.settings import Algorithm
from azul_search.tables import by_seat

ROWS_AT_A_TIME = 128  # at depth 1: a few milliseconds at most


class Hints(NamedTuple):
    """By position. Where there is no move, or a stop came first: -1, an empty text and NaN."""

    actions: NDArray[np.int64]
    best: NDArray[np.str_]
    wins: NDArray[np.float64]  # by position and seat
    margins: NDArray[np.float64]  # for the player to move

    def rows(self) -> list[dict[str, Any]]:
        """A row for each position, as in `pandas.DataFrame(found.rows())`."""
        return [
            {"action": action, "best": best, "margin": margin, **by_seat("wins", wins)}
            for action, best, wins, margin in zip(*(each.tolist() for each in self), strict=True)
        ]


class HintsByAction(NamedTuple):
    """As Hints, and the mover's values by position and action: NaN for an action that is not legal."""

    actions: NDArray[np.int64]
    best: NDArray[np.str_]
    wins: NDArray[np.float64]
    margins: NDArray[np.float64]
    action_wins: NDArray[np.float64]
    action_margins: NDArray[np.float64]

    def rows(self) -> list[dict[str, Any]]:
        return Hints(*self[:4]).rows()


@overload
def hint_batch(
    positions: Batch | Iterable[Position | str],
    limits: Limits | None = None,
    *,
    every_move: Literal[True],
    **others: Any,
) -> HintsByAction: ...
@overload
def hint_batch(positions: Batch | Iterable[Position | str], limits: Limits | None = None, **others: Any) -> Hints: ...


def hint_batch(  # type: ignore[misc]  # the overloads leave its other parameters unnamed
    positions: Batch | Iterable[Position | str],
    limits: Limits | None = None,
    *,
    every_move: bool = False,
    where: ArrayLike | None = None,
    engine: Engine | None = None,
    algorithm: Algorithm = "auto",
    threads: int = 1,
    seed: int = 0,
    stop: Stop | None = None,
    **named: Unpack[NamedLimits],
) -> Hints | HintsByAction:
    """What `engine.hint` finds in each position that has a move, or in those of them where `where` is true.

    Each search gets the whole of `limits`, and one of the `threads`.
    """
    limits = check_limits(limits, named)
    if limits.infinite:
        raise AzulError("bad_request", "/limits", "Give limits that end, such as depth=1")
    engine, threads = engine_or_usual(engine), check_number("threads", threads, 1, MAX_THREADS)
    seed = check_number("seed", seed, 0, MAX_SEED)
    given = Positions(positions)
    with engine.workspace() as workspace:
        settings = workspace.settings
    alphabeta = settings.algorithm_for(given.first, algorithm) == "alphabeta"
    asked = np.flatnonzero(given.have_moves() & chosen_games(where, len(given)))
    codes = np.full(len(given), NO_MOVE, np.int16)
    wins, margins = np.full((len(given), given.first.player_count), np.nan), np.full(len(given), np.nan)
    by_action = np.full((2, len(given), given.action_count if every_move else 0), np.nan)

    if limits.depth is not None and limits.depth <= 1 and not (settings.needs_mcts or every_move):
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
            at, top = asked[rows.start], MAX_TOP if every_move else 1
            position = given[at]
            try:
                moves = engine.hint(position, limits, top=top, algorithm=algorithm, seed=seed, stop=halt).moves
            except Interrupted:
                raise KeyboardInterrupt from None  # its hint is for one position, and would not say which
            codes[at], wins[at], margins[at] = moves[0].move._code, moves[0].wins, moves[0].margin
            if every_move:
                values = {move_key(position, each.move): (each.win, each.margin) for each in moves}
                legal = position.legal_moves()  # a hint lists the moves of identical factories once
                actions = given.actions(np.array([move._code for move in legal]))
                by_action[:, at, actions] = np.transpose([values[move_key(position, move)] for move in legal])

        share_out(len(asked), 1, threads, stop, search)
    hints = Hints(given.actions(codes), given.texts(codes), wins, margins)
    return HintsByAction(*hints, *by_action) if every_move else hints
