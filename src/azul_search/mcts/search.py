"""One search from start to end: its budget, its threads and its result."""

import time
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from azul_core.machine.vector_paths import load
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_NODES, MAX_TOP
from azul_search.mcts.answer import by_worth_if_decided, candidate_of
from azul_search.mcts.function import BatchEvaluation, ask
from azul_search.mcts.solver_budget import SolverBudget
from azul_search.mcts.tuning import BY_RANDOM_GAMES, LAST_ROW_TILES, by_longest_row
from azul_search.overrides import Overrides, tuned
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Hint
from azul_search.solver.last_round import Solution, Solvers
from azul_search.uncertainty import with_errors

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
        # Nothing is known of a function's errors, so it gets those of the hand-made value.
        self._evaluation = "handmade" if callable(evaluation) else evaluation
        usual = (BY_RANDOM_GAMES if evaluation == "playout" else by_longest_row(n) for n in range(LAST_ROW_TILES + 1))
        self._tunings = [tuned(each, "mcts", constants) for each in usual]
        function = partial(ask, evaluation) if callable(evaluation) else None
        self._tree = _tree.Tree(hash_mb << 20, function)
        self._solvers = Solvers()

    def search(self, request: SearchRequest) -> Hint:
        budget, evaluator = _budget(request), self._evaluators.get(request.position)
        tuning = self._tunings[request.position._longest_row if request.position.last_round is False else -1]
        solver = SolverBudget(request, budget, tuning)
        goes_on = self._tree.plant(
            request.position,
            msgspec.structs.asdict(tuning),
            request.only,
            request.top,
            budget,
            request.seed,
            request.threads,
            evaluator,
            request.clock,
            solver.table_bytes,
        )
        if solver.is_wanted:
            self._solvers.begin(request, self._tree.spare_memory(), tuning.slip)
        request.clock.best_so_far = partial(self._hint, request, solver)
        if goes_on and solver.solves_round:
            self._grow_to(request, solver.warm_up, solves_subtrees=False)
            self._solve(request, solver)
            budget -= sum(solver.visits().values())
        if goes_on:
            forced = budget > tuning.forced_playouts and _is_forced(request)
            self._grow_to(request, tuning.forced_playouts if forced else budget, solver.is_wanted)
        return self._hint(request, solver)

    def _solve(self, request: SearchRequest, solver: SolverBudget) -> None:
        if self._tree.read(request.top)[1] or request.clock.is_up():
            return
        moves = [line[0] for _, _, _, line, _, _ in self._tree.read(MAX_TOP)[0]]
        solver.solve(moves, self._solvers, self._tree.settle)

    def _grow_to(self, request: SearchRequest, playouts: int, solves_subtrees: bool) -> None:
        if self._tree.allow(playouts):
            run_threads(request.threads, request.clock, partial(self._grow, request, solves_subtrees))

    def _grow(self, request: SearchRequest, solves_subtrees: bool, thread: int) -> None:
        evaluator = self._evaluators.get(request.position, thread)
        while self._tree.grow(evaluator, thread, self._solvers[thread].for_subtrees() if solves_subtrees else None):
            if thread == 0:
                self._tree.make_room()
            else:
                time.sleep(RECYCLING_NAP)

    def _hint(self, request: SearchRequest, solver: SolverBudget) -> Hint:
        readings, settled, round_solved, playouts = self._tree.read(request.top)
        solutions, visits = (solver.round.solutions, solver.visits()) if solver.round else ({}, {})
        position, moves = request.position, []
        for wins, margin, sure, line, ends_settled, own_visits in readings:
            found = solutions.get(line[0]) or Solution(wins, margin, sure, line)
            if solver.is_wanted and ends_settled and line[0] not in solutions:
                found = self._solvers.played_out(found)
            moves.append(candidate_of(position, found, own_visits + visits.get(line[0], 0)))
        moves = by_worth_if_decided(moves)
        exact, playouts = settled and not any(each.margin_error for each in moves), playouts + sum(visits.values())
        reach = exact, round_solved, "mcts", depth_of(playouts), playouts, request.clock.elapsed_ms()
        return with_errors(position, Hint(moves[0].move, tuple(moves), position.to_move, *reach), self._evaluation)
