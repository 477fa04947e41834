"""The best move at depth 1, where setting up a search would take several times as long as the search."""
cimport cython
from cpython.time cimport perf_counter

from azul_core.move cimport move_for
from azul_core.position cimport Position
from azul_core.rules.state cimport TILING, State, phase_of

from azul_search.alphabeta.first_depth cimport Best, best_estimate
from azul_search.alphabeta.root_moves cimport longest_line
from azul_search.alphabeta.values cimport HORIZON, POINT, margin_of, win_of
from azul_search.alphabeta.worker cimport Worker
from azul_search.evaluation.confidence cimport apply_confidence
from azul_search.evaluation.evaluator cimport Evaluator

from azul_search.results import Candidate, Hint
from azul_search.uncertainty import win_error


@cython.final
cdef class FirstDepth:
    """For one thread at a time. `errors` is errors.errors_of() with its tuning given."""

    cdef Worker worker
    cdef object evaluators, errors
    cdef list by_wall  # each one's evaluator and confidence, once it has been met

    def __cinit__(self, evaluators, errors):
        self.evaluators, self.errors = evaluators, errors
        self.by_wall = [None, None]

    def hint(self, Position position not None):
        """What the whole search gives at depth 1. None unless 2 players have a move, and no move ends the game."""
        cdef const State* state = &position.state
        cdef Evaluator evaluator
        cdef double confidence, points, log_odds
        cdef double chances[2]
        if state.players != 2 or phase_of(state) > TILING:
            return None
        cdef double started = perf_counter()
        if self.by_wall[state.gray] is None:
            self.by_wall[state.gray] = self.evaluators.get(position), self.evaluators.confidence(position)
        evaluator, confidence = self.by_wall[state.gray]
        self.worker.evaluator, self.worker.nodes = &evaluator.state, 0
        cdef Best best = best_estimate(&self.worker, state)
        if best.has_result:
            return None
        chances[0] = win_of(best.score.value)
        chances[1] = 1 - chances[0]
        apply_confidence(chances, 2, confidence)
        inside = best.score.rests_on & HORIZON != 0
        points, log_odds = self.errors(position._longest_row, position.last_round, longest_line(state), 1, inside, None)
        move, win, loss = move_for(best.move), <object>chances[0], <object>(1 - chances[0])
        wins = (loss, win) if state.turn else (win, loss)
        margin = <double>margin_of(best.score.value) / <int>POINT
        moves = (Candidate(move, win, margin, wins, (move,), None, win_error(win, log_odds), points),)
        cdef double elapsed = 1000 * (perf_counter() - started)
        cdef bint round_solved = not best.all_rest_on & HORIZON
        return Hint(move, moves, state.turn + 1, False, round_solved, "alphabeta", 1, self.worker.nodes, elapsed)
