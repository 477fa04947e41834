# The first playout with no tree: it values every move, and keeps only the best.
from libc.math cimport INFINITY

from azul_core.machine.bits cimport least
from azul_core.rules.movegen cimport distinct_moves
from azul_core.rules.state cimport State

from azul_search.mcts.expand cimport Worker, rate_moves, scale_at
from azul_search.mcts.nodes cimport SETTLED, Block, Edge, trust, worth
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
    cdef float value, trusted, top = -INFINITY, most_trusted = -INFINITY
    cdef int at, seat = state.turn
    worker.count = distinct_moves(state, worker.moves)
    rate_moves(worker, state)
    for at in range(worker.count):
        edge = &worker.rated[at]
        best.least_proof = least(best.least_proof, edge.proof)
        best.has_result |= edge.proof == SETTLED
        value = worth(&edge.value, seat, worker.tuning)
        if value > top:
            top, root.scale = value, scale_at(edge.value.win[seat], worker.tuning)
    for at in range(worker.count):
        edge = &worker.rated[at]
        value = worth(&edge.value, seat, worker.tuning)
        trusted = trust(edge, &root, seat, worker.tuning) + standing(edge, seat)
        if trusted > most_trusted or (trusted == most_trusted and value > top):
            best.edge, most_trusted, top = edge, trusted, value
    return best
