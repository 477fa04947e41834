# A search to depth 1 that keeps only its best move.
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves
from azul_core.rules.state cimport State

from azul_search.alphabeta.leaf cimport estimate
from azul_search.alphabeta.values cimport INFINITE, Score
from azul_search.alphabeta.worker cimport Worker


cdef struct Best:
    MoveCode move
    Score score
    int all_rest_on
    bint has_result  # some move ends the game


cdef inline Best best_estimate(Worker* worker, const State* state) noexcept nogil:
    # For a state with a move. Of equal moves the first is best, as in Searcher.list_moves().
    cdef MoveCode moves[MAX_MOVES]
    cdef Best best = Best(0, Score(-INFINITE, 0), 0, False)
    cdef Score score
    cdef int at
    for at in range(distinct_moves(state, moves)):
        score = estimate(worker, state, moves[at])
        best.all_rest_on |= score.rests_on
        best.has_result |= not score.rests_on
        if score.value > best.score.value:
            best.move, best.score = moves[at], score
    return best
