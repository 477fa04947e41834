# A search to depth 1 that keeps only its best move.
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves
from azul_core.rules.state cimport State

from azul_search.alphabeta.leaf cimport estimate
from azul_search.alphabeta.values cimport INFINITE, Score
from azul_search.alphabeta.worker cimport Worker


cdef inline MoveCode best_estimate(Worker* worker, const State* state, Score* best) noexcept nogil:
    # For a state with a move. Of equal moves the first is best, as in Searcher.list_moves().
    cdef MoveCode moves[MAX_MOVES]
    cdef Score score
    cdef int at, chosen = 0
    best.value = -INFINITE
    for at in range(distinct_moves(state, moves)):
        score = estimate(worker, state, moves[at])
        if score.value > best.value:
            chosen, best[0] = at, score
    return moves[chosen]
