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
from azul_search.results import Candidate, Hint
from azul_search.task import Task, run_threads

if TYPE_CHECKING:
    from azul_search.mcts import _tree
else:
    _tree = load("azul_search.mcts._tree")

RECYCLING_NAP = 0.0002  # seconds


def playouts_for(depth: int) -> int:
    """Depth 1 is one playout, and each depth after it has four times as many."""
    return 1 << 2 * max(depth - 1, 0)


def depth_of(playouts: int) -> int:
    return (playouts.bit_length() + 1) // 2


def _budget(task: Task) -> int:
    budget = MAX_NODES if task.nodes is None else max(task.nodes, 1)
    return budget if task.depth is None else min(budget, playouts_for(task.depth))


def _reported(move: Candidate, task: Task) -> Candidate:
    wins = confident(move.wins, task.confidence)
    return msgspec.structs.replace(move, win=wins[task.position.to_move - 1], wins=wins)


class Mcts:
    """Searches for one caller at a time. Nothing but memory is carried from one search to the next."""

    def __init__(self, hash_mb: int, evaluation: Evaluators | Literal["playout"] | BatchEvaluation) -> None:
        # Random games need the hand-made value too, to put the moves in order.
        self._evaluators = evaluation if isinstance(evaluation, Evaluators) else Evaluators(handmade=True)
        tuning = BY_RANDOM_GAMES if evaluation == "playout" else BY_VALUE
        function = partial(ask, evaluation) if callable(evaluation) else None
        self._tree = _tree.Tree(hash_mb << 20, msgspec.structs.asdict(tuning), function)

    def search(self, task: Task) -> Hint:
        evaluator = self._evaluators.get(task.position)
        goes_on = self._tree.plant(
            task.position, task.only, task.top, _budget(task), task.seed, task.threads, evaluator, task.clock
        )
        task.clock.best_so_far = partial(self._hint, task)
        if goes_on:
            run_threads(task, partial(self._grow, task))
        return self._hint(task)

    def _grow(self, task: Task, thread: int) -> None:
        evaluator = self._evaluators.get(task.position, thread)
        while self._tree.grow(evaluator, thread):
            if thread == 0:
                self._tree.make_room()
            else:
                time.sleep(RECYCLING_NAP)

    def _hint(self, task: Task) -> Hint:
        moves, exact, round_solved, playouts = self._tree.read()
        return Hint(
            best=moves[0].move,
            moves=tuple([_reported(move, task) for move in moves]),
            seat=task.position.to_move,
            exact=exact,
            round_solved=round_solved,
            algorithm="mcts",
            depth=depth_of(playouts),
            nodes=playouts,
            time_ms=task.clock.elapsed_ms(),
        )
