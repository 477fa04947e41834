# How players choose among moves whose results are known. The solver and the tree of MCTS both go by this.
#
# The player who asks takes the best move, and so does a lone opponent. One of several opponents is no oracle: they may
# be indifferent, unable to win, or slip. So each of their takes has a chance, which falls with the worth that it gives
# up, and they put the tiles where it is best for them (expectimax with a soft choice). They cannot foretell the
# asker's choice either, so what they expect for themselves is the mean over it.
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from azul_core.machine.bits cimport move_eight_towards
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode
from azul_core.rules.state cimport MAX_PLAYERS

from azul_search.evaluation.value cimport Outlook
from azul_search.worth cimport worth_of


# What is sure of the asker's result.
cdef enum:
    SURE_WIN = 1  # whatever the others play
    SURE_LOSS = 2  # whatever the others take, unless they also waste the tiles
    SURE_RESULT = 4  # the same, of the win and the margin

# A move, or a position and its best move, with what is known of it.
cdef struct Option:
    Outlook value
    MoveCode move
    uint8_t sure

cdef struct Choosers:
    int players
    int asker
    float slip  # an opponent's take that gives up this much worth has a quarter of the best one's chance


cdef inline int sure_of_result(const Outlook* result, int asker) noexcept nogil:
    return SURE_RESULT | SURE_WIN * (result.win[asker] == 1) | SURE_LOSS * (result.win[asker] == 0)


cdef inline bint is_oracle(int mover, const Choosers* choosers) noexcept nogil:
    return mover == choosers.asker or choosers.players == 2


cdef inline float worth_to(const Outlook* value, int seat) noexcept nogil:
    return worth_of(value.win[seat], value.margin[seat])


cdef inline Option best_option(const Option* options, int count, int mover, int asker) noexcept nogil:
    cdef float worth, most = -INFINITY
    cdef int at, best = 0, lost = SURE_LOSS
    cdef Option found
    for at in range(count):
        worth = worth_to(&options[at].value, mover) + 1000 * (mover == asker and options[at].sure & SURE_WIN != 0)
        lost &= options[at].sure
        if worth > most:
            most, best = worth, at
    found = options[best]
    if mover == asker and not lost:
        found.sure &= ~SURE_LOSS
    return found


cdef inline void weigh_options(const Option* options, int count, int mover, float slip, float* weights) noexcept nogil:
    # 1 for the best take, less for the others, and 0 for a poorer destination. A take's destinations stand together.
    cdef float worths[MAX_MOVES]
    cdef float top = -INFINITY, best, gap
    cdef int at, equals, first, last = 0
    for at in range(count):
        worths[at] = worth_to(&options[at].value, mover)
        top = max(top, worths[at])
    while last < count:
        first, best, equals = last, -INFINITY, 0
        while last < count and options[last].move >> 3 == options[first].move >> 3:
            equals = 1 if worths[last] > best else equals + (worths[last] == best)
            best = max(best, worths[last])
            last += 1
        gap = (top - best) / slip
        gap = 1 + gap * gap
        for at in range(first, last):
            weights[at] = 1 / (gap * gap * equals) if worths[at] == best else 0


cdef inline void keep_own_result(Outlook* mean, const Outlook* best, int asker) noexcept nogil:
    # The others share the rest of the win as they do in the mean.
    cdef float others = 0
    cdef int seat
    mean.win[asker] = 0
    for seat in range(MAX_PLAYERS):
        others += mean.win[seat]
    for seat in range(MAX_PLAYERS if others else 0):
        mean.win[seat] = mean.win[seat] / others * (1 - best.win[asker])
    mean.win[asker], mean.margin[asker] = best.win[asker], best.margin[asker]


cdef inline Option choose(const Option* options, int count, int mover, const Choosers* choosers) noexcept nogil:
    # What the position is worth, with its likeliest move.
    cdef Option found = best_option(options, count, mover, choosers.asker), best = found
    if choosers.players == 2 or count == 1:
        return found
    cdef float weights[MAX_MOVES]
    cdef float total = 0, result = worth_to(&found.value, choosers.asker)
    cdef int at
    weigh_options(options, count, mover, choosers.slip, weights)
    for at in range(count):
        if not weights[at]:
            found.sure &= options[at].sure | SURE_LOSS | SURE_RESULT
            continue
        found.sure &= options[at].sure & ~(SURE_RESULT * (worth_to(&options[at].value, choosers.asker) != result))
        total += weights[at]
        move_eight_towards(<float*>&found.value, <const float*>&options[at].value, weights[at] / total)
    if mover == choosers.asker:
        keep_own_result(&found.value, &best.value, mover)
        found.sure = best.sure
    return found
