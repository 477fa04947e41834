# The first playout with no tree: it values every move, and keeps only the best.
from libc.math cimport INFINITY

from azul_core.machine.bits cimport least
from azul_core.rules.movegen cimport MAX_MOVES, distinct_moves
from azul_core.rules.state cimport State

from azul_search.mcts.expand cimport Worker, fill_worths, rate_moves, scale_at
from azul_search.mcts.nodes cimport SETTLED, Block, Edge
from azul_search.mcts.select cimport standing


cdef struct Best:
    const Edge* edge  # among the worker's rated moves
    int least_proof
    bint has_result  # some move ends the game


cdef inline Best best_rated(Worker* worker, const State* state) noexcept nogil:
    # For a state with a move. Of equally trusted moves the worthier is best, and then the first, as in rank_moves().
    cdef Best best = Best(NULL, SETTLED, False)
    cdef Block root
    cdef const Edge* edge
    cdef float worths[MAX_MOVES]
    cdef float value, top = -INFINITY
    cdef int at, chosen = 0, seat = state.turn
    worker.count = distinct_moves(state, worker.moves)
    rate_moves(worker, state)
    root.scale = scale_at(worker.rated[fill_worths(worker, seat, worths)].value.win[seat], worker.tuning)
    for at in range(worker.count):
        edge = &worker.rated[at]
        best.least_proof = least(best.least_proof, edge.proof)
        best.has_result |= edge.proof == SETTLED
        value = standing(edge, &root, seat, worker.tuning)
        if value > top or (value == top and worths[at] > worths[chosen]):
            chosen, top = at, value
    best.edge = &worker.rated[chosen]
    return best
