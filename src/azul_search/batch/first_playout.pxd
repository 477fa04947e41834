# The first playout with no tree: it values every move, and keeps only the best.
from libc.math cimport INFINITY

from azul_core.rules.movegen cimport MAX_MOVES, distinct_moves
from azul_core.rules.state cimport State

from azul_search.mcts.expand cimport Worker, fill_worths, rate_moves, scale_at
from azul_search.mcts.nodes cimport Block, Edge
from azul_search.mcts.select cimport standing
from azul_search.worth cimport HOPELESS


cdef inline const Edge* best_rated(Worker* worker, const State* state) noexcept nogil:
    # For a state with a move. Of equally trusted moves the worthier is best, and then the first, as in rank_moves().
    cdef Block root
    cdef float worths[MAX_MOVES]
    cdef float value, top = -INFINITY
    cdef int at, chosen = 0, seat = state.turn
    cdef bint hope = False
    worker.arena.choosers.asker = seat
    worker.count = distinct_moves(state, worker.moves)
    rate_moves(worker, state)
    root.scale = scale_at(worker.rated[fill_worths(worker, seat, worths)].value.win[seat], worker.tuning)
    for at in range(worker.count):
        hope |= worker.rated[at].value.win[seat] >= HOPELESS
    for at in range(worker.count):
        value = standing(&worker.rated[at], &root, seat, hope, worker.tuning)
        if value > top or (value == top and worths[at] > worths[chosen]):
            chosen, top = at, value
    return &worker.rated[chosen]
