"""One search from start to end: its budget, its threads and its result."""

import time
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from azul_core import Move
from azul_core.machine.vector_paths import load
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_NODES, MAX_TOP
from azul_search.mcts import answer
from azul_search.mcts.function import BatchEvaluation, ask
from azul_search.mcts.solver_budget import SolverBudget
from azul_search.mcts.tuning import BY_RANDOM_GAMES, BY_VALUE
from azul_search.overrides import Overrides, tuned
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Hint
from azul_search.solver.last_round import win_and_margin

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


def _budget(request: SearchRequest) -> int:
    budget = MAX_NODES if request.nodes is None else max(request.nodes, 1)
    return budget if request.depth is None else min(budget, playouts_for(request.depth))


def _is_forced(request: SearchRequest) -> bool:
    """Whether there is one legal move, in a search that is to end by itself."""
    return not request.infinite and len(request.position.legal_moves()) == 1


class Mcts:
    """Searches for one caller at a time. Nothing but memory is carried from one search to the next."""

    def __init__(
        self, hash_mb: int, evaluators: Evaluators, evaluation: str | BatchEvaluation, constants: Overrides = ()
    ) -> None:
        # Random games and a function need the hand-made value too, to put the moves in order.
        self._evaluators = evaluators if evaluation == "network" else Evaluators(handmade=True)
        self._tuning = tuning = tuned(BY_RANDOM_GAMES if evaluation == "playout" else BY_VALUE, "mcts", constants)
        function = partial(ask, evaluation) if callable(evaluation) else None
        self._tree = _tree.Tree(hash_mb << 20, msgspec.structs.asdict(tuning), function)

    def search(self, request: SearchRequest) -> Hint:
        budget, evaluator = _budget(request), self._evaluators.get(request.position)
        solver = SolverBudget.plan(request, budget, self._tuning)
        goes_on = self._tree.plant(
            request.position,
            request.only,
            request.top,
            budget,
            request.seed,
            request.threads,
            evaluator,
            request.clock,
            solver.table_bytes if solver else 0,
        )
        request.clock.best_so_far = partial(self._hint, request, solver)
        if goes_on and solver:
            self._grow_to(request, solver.warm_up)
            self._solve(request, solver)
            budget -= sum(solver.visits().values())
        if goes_on:
            forced = budget > self._tuning.forced_playouts and _is_forced(request)
            self._grow_to(request, self._tuning.forced_playouts if forced else budget)
        return self._hint(request, solver)

    def _solve(self, request: SearchRequest, solver: SolverBudget) -> None:
        if self._tree.read(request.top)[1] or request.clock.is_up():
            return
        last_round = solver.solve(self._best_moves(MAX_TOP), self._tree.spare_memory(), self._settle)
        if last_round.is_solved:
            last_round.check_ties(self._best_moves(request.top), solver.nodes)

    def _best_moves(self, top: int) -> list[Move]:
        return [reading[0] for reading in self._tree.read(top)[0]]

    def _settle(self, move: Move, result: int, tied: bool) -> None:
        self._tree.settle(move, *win_and_margin(result), tied)

    def _grow_to(self, request: SearchRequest, playouts: int) -> None:
        if self._tree.allow(playouts):
            run_threads(request.threads, request.clock, partial(self._grow, request))

    def _grow(self, request: SearchRequest, thread: int) -> None:
        evaluator = self._evaluators.get(request.position, thread)
        while self._tree.grow(evaluator, thread):
            if thread == 0:
                self._tree.make_room()
            else:
                time.sleep(RECYCLING_NAP)

    def _hint(self, request: SearchRequest, solver: SolverBudget | None) -> Hint:
        readings, exact, round_solved, playouts = self._tree.read(request.top)
        last_round, visits = (solver.round, solver.visits()) if solver else (None, {})
        position, stage, moves = request.position, self._tree.stage, []
        confidence = self._evaluators.confidence(position)
        for reading in readings:
            move, more = reading[0], visits.get(reading[0], 0)
            if last_round and (solution := last_round.by_rule.get(move)) and solution.results:
                moves.append(answer.solved(solution, last_round.by_any_ties.get(move), position, reading[4] + more))
            else:
                moves.append(answer.estimated(reading, position, confidence, more, stage, self._tuning))
        if last_round and last_round.is_solved:
            exact = last_round.is_exact([each.move for each in moves])
        if len(moves) > 1:
            moves = answer.by_margin_if_lost(moves, {reading[0] for reading in readings if reading[5]})
        playouts += sum(visits.values())
        seat, elapsed = position.to_move, request.clock.elapsed_ms()
        return Hint(
            moves[0].move, tuple(moves), seat, exact, round_solved, "mcts", depth_of(playouts), playouts, elapsed
        )
