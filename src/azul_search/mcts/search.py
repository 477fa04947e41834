"""The search's policy: its budget, its threads and its result."""

import time
from functools import partial
from typing import TYPE_CHECKING, Literal

import msgspec

from azul_core import Move, Position
from azul_core.machine.paths import load
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_NODES, MAX_TOP
from azul_search.mcts import answer
from azul_search.mcts.function import BatchEvaluation, ask
from azul_search.mcts.solving import Solving
from azul_search.mcts.tuning import BY_RANDOM_GAMES, BY_VALUE
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Hint
from azul_search.solver.last_round import win_and_margin
from azul_search.tunings import Overrides, tuned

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
        self, hash_mb: int, evaluation: Evaluators | Literal["playout"] | BatchEvaluation, constants: Overrides = ()
    ) -> None:
        # Random games need the hand-made value too, to put the moves in order.
        self._evaluators = evaluation if isinstance(evaluation, Evaluators) else Evaluators(handmade=True)
        self._tuning = tuning = tuned(BY_RANDOM_GAMES if evaluation == "playout" else BY_VALUE, "mcts", constants)
        function = partial(ask, evaluation) if callable(evaluation) else None
        self._tree = _tree.Tree(hash_mb << 20, msgspec.structs.asdict(tuning), function)

    def first_playout(self, position: Position) -> Hint | None:
        """What the whole search gives at depth 1, by the evaluators. None if there is no move, or one ends the game."""
        started = time.perf_counter()
        if not (found := self._tree.first_playout(position, self._evaluators.get(position))):
            return None
        reading, stage, round_solved = found
        best = answer.estimated(reading, position, self._evaluators.confidence(position), 0, stage, self._tuning)
        elapsed = 1000 * (time.perf_counter() - started)
        return Hint(best.move, (best,), position.to_move, False, round_solved, "mcts", 1, 1, elapsed)

    def search(self, request: SearchRequest) -> Hint:
        budget, evaluator = _budget(request), self._evaluators.get(request.position)
        solving = Solving.plan(request, budget, self._tuning)
        goes_on = self._tree.plant(
            request.position,
            request.only,
            request.top,
            budget,
            request.seed,
            request.threads,
            evaluator,
            request.clock,
            solving.table_bytes if solving else 0,
        )
        request.clock.best_so_far = partial(self._hint, request, solving)
        if goes_on and solving:
            self._grow_to(request, solving.warm_up)
            self._solve(request, solving)
            budget -= sum(solving.visits().values())
        if goes_on:
            forced = budget > self._tuning.forced_playouts and _is_forced(request)
            self._grow_to(request, self._tuning.forced_playouts if forced else budget)
        return self._hint(request, solving)

    def _solve(self, request: SearchRequest, solving: Solving) -> None:
        if self._tree.read(request.top)[1] or request.clock.is_up():
            return
        last_round = solving.solve(self._best_moves(MAX_TOP), self._tree.spare_memory(), self._settle)
        if last_round.is_solved:
            last_round.check_ties(self._best_moves(request.top), solving.nodes)

    def _best_moves(self, top: int) -> list[Move]:
        return [reading[0] for reading in self._tree.read(top)[0]]

    def _settle(self, move: Move, result: int, tied: bool) -> None:
        self._tree.settle(move, *win_and_margin(result), tied)

    def _grow_to(self, request: SearchRequest, playouts: int) -> None:
        if self._tree.allow(playouts):
            run_threads(request, partial(self._grow, request))
            request.clock.resume()

    def _grow(self, request: SearchRequest, thread: int) -> None:
        evaluator = self._evaluators.get(request.position, thread)
        while self._tree.grow(evaluator, thread):
            if thread == 0:
                self._tree.make_room()
            else:
                time.sleep(RECYCLING_NAP)

    def _hint(self, request: SearchRequest, solving: Solving | None) -> Hint:
        readings, exact, round_solved, playouts = self._tree.read(request.top)
        last_round, visits = (solving.round, solving.visits()) if solving else (None, {})
        position, stage, moves = request.position, self._tree.stage, []
        for reading in readings:
            move, more = reading[0], visits.get(reading[0], 0)
            if last_round and (solution := last_round.by_rule.get(move)) and solution.results:
                moves.append(answer.solved(solution, last_round.by_any_ties.get(move), position, reading[4] + more))
            else:
                moves.append(answer.estimated(reading, position, request.confidence, more, stage, self._tuning))
        if last_round and last_round.is_solved:
            exact = last_round.is_exact([each.move for each in moves])
        if len(moves) > 1:
            moves = answer.by_margin_if_lost(moves, {reading[0] for reading in readings if reading[5]})
        playouts += sum(visits.values())
        seat, elapsed = position.to_move, request.clock.elapsed_ms()
        return Hint(
            moves[0].move, tuple(moves), seat, exact, round_solved, "mcts", depth_of(playouts), playouts, elapsed
        )
