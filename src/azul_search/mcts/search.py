"""The search's policy: its budget, its threads and its result."""

import time
from functools import partial
from typing import TYPE_CHECKING, Literal

import msgspec

from azul_core.machine.paths import load
from azul_search.evaluation import Evaluators, confident
from azul_search.limits import MAX_NODES
from azul_search.mcts.function import BatchEvaluation, ask
from azul_search.mcts.tuning import BY_RANDOM_GAMES, BY_VALUE
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Candidate, Hint
from azul_search.tunings import Overrides, tuned
from azul_search.uncertainty import win_error

if TYPE_CHECKING:
    from azul_search.mcts import _tree
else:
    _tree = load("azul_search.mcts._tree")

RECYCLING_NAP = 0.0002  # seconds
POINTS_ERROR, LOG_ODDS_A_POINT = 1.2, 0.26


def playouts_for(depth: int) -> int:
    """Depth 1 is one playout, and each depth after it has four times as many."""
    return 1 << 2 * max(depth - 1, 0)


def depth_of(playouts: int) -> int:
    return (playouts.bit_length() + 1) // 2


def _budget(request: SearchRequest) -> int:
    budget = MAX_NODES if request.nodes is None else max(request.nodes, 1)
    return budget if request.depth is None else min(budget, playouts_for(request.depth))


def _reported(move: Candidate, request: SearchRequest, exact: bool) -> Candidate:
    wins = confident(move.wins, request.confidence)
    win, points = wins[request.position.to_move - 1], 0.0 if exact else POINTS_ERROR
    error = points and win_error(win, LOG_ODDS_A_POINT * points)
    return msgspec.structs.replace(move, win=win, wins=wins, win_error=error, margin_error=points)


class Mcts:
    """Searches for one caller at a time. Nothing but memory is carried from one search to the next."""

    def __init__(
        self, hash_mb: int, evaluation: Evaluators | Literal["playout"] | BatchEvaluation, constants: Overrides = ()
    ) -> None:
        # Random games need the hand-made value too, to put the moves in order.
        self._evaluators = evaluation if isinstance(evaluation, Evaluators) else Evaluators(handmade=True)
        tuning = tuned(BY_RANDOM_GAMES if evaluation == "playout" else BY_VALUE, "mcts", constants)
        function = partial(ask, evaluation) if callable(evaluation) else None
        self._tree = _tree.Tree(hash_mb << 20, msgspec.structs.asdict(tuning), function)

    def search(self, request: SearchRequest) -> Hint:
        evaluator = self._evaluators.get(request.position)
        goes_on = self._tree.plant(
            request.position,
            request.only,
            request.top,
            _budget(request),
            request.seed,
            request.threads,
            evaluator,
            request.clock,
        )
        request.clock.best_so_far = partial(self._hint, request)
        if goes_on:
            run_threads(request, partial(self._grow, request))
        return self._hint(request)

    def _grow(self, request: SearchRequest, thread: int) -> None:
        evaluator = self._evaluators.get(request.position, thread)
        while self._tree.grow(evaluator, thread):
            if thread == 0:
                self._tree.make_room()
            else:
                time.sleep(RECYCLING_NAP)

    def _hint(self, request: SearchRequest) -> Hint:
        moves, exact, round_solved, playouts = self._tree.read()
        return Hint(
            best=moves[0].move,
            moves=tuple([_reported(move, request, exact) for move in moves]),
            seat=request.position.to_move,
            exact=exact,
            round_solved=round_solved,
            algorithm="mcts",
            depth=depth_of(playouts),
            nodes=playouts,
            time_ms=request.clock.elapsed_ms(),
        )
