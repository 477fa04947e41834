# The moves of the position that a search starts from, each with what is known of it, best first.
from azul_core.machine.bits cimport least, most
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode
from azul_core.rules.state cimport State
from azul_core.rules.table cimport takes_left
from azul_core.rules.wall cimport ROWS

from azul_search.alphabeta.values cimport HORIZON, Score, Value, outcome_of
from azul_search.alphabeta.worker cimport Line


cdef struct RootMove:
    MoveCode move
    Value estimate
    Score score  # from the last search in which it was best, or else the estimate
    Line line
    int worst  # the outcomes that are still possible: -1 is a loss, 0 a shared win and 1 a win
    int best

cdef struct RootList:
    State state
    int count
    int rests_on  # for the moves that the last search looked at
    bint has_outcomes  # some move's worst or best is proved
    int order[MAX_MOVES]
    RootMove moves[MAX_MOVES]


cdef inline int longest_line(const State* state) noexcept nogil:
    # To the round's end, gray placements included.
    return takes_left(&state.table) + 2 * ROWS * state.gray


cdef inline void note_outcome(RootList* root, RootMove* move, Score score, Value alpha, Value beta) noexcept nogil:
    # What a search in this window has proved. Estimates across the deal do not bear on a forced win or loss.
    cdef int outcome = outcome_of(score.value)
    if score.rests_on & HORIZON or (score.rests_on and not outcome):
        return
    if score.value > alpha:
        move.worst = most(move.worst, outcome)
    if score.value < beta:
        move.best = least(move.best, outcome)
    root.has_outcomes |= move.worst > -1 or move.best < 1


cdef inline void promote(RootList* root, int index, int to) noexcept nogil:
    # For a move at that rank or a later one.
    cdef int rank, displaced = index
    for rank in range(to, root.count):
        root.order[rank], displaced = displaced, root.order[rank]
        if displaced == index:
            break
