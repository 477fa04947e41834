# How players choose among moves whose results are known. The solver and the tree of MCTS both go by this.
#
# The player who asks takes the best move, and so does a lone opponent. One of several opponents is no oracle: they may
# be indifferent, unable to win, or slip. So each of their takes has a chance, which falls with what it gives up, and
# they put the tiles where it is best for them (expectimax with a soft choice).
#
# They aim at the best margin, and count on nobody's slip. So their margins are those of best play, with ties averaged.
# Were they to play for the small chances that slips leave them, the engine would misjudge most of what a loser does.
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from azul_core.machine.bits cimport move_eight_towards
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode
from azul_core.rules.state cimport MAX_PLAYERS, State

from azul_search.evaluation.value cimport Outlook
from azul_search.worth cimport POINT_WORTH, worth_of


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
    float win_worth  # what the whole win adds to an opponent's aim

# The chances of a player's options, up to a factor. They are 0 for a take's poorer destinations.
cdef struct Chances:
    float real[MAX_MOVES]
    float foreseen[MAX_MOVES]  # by the asker's opponents
    int likeliest


cdef inline Choosers choosers_of(const State* state, float slip) noexcept nogil:
    # Where results are known, the margin all but tells who wins. Two points more settle the rest.
    return Choosers(state.players, state.turn, slip, 2 * <float>POINT_WORTH)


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


cdef inline float chance_of(float gap, float width) noexcept nogil:
    gap = 1 + (gap / width) * (gap / width)
    return 1 / (gap * gap)


cdef inline void weigh_options(
    const Option* options, int count, int mover, const Choosers* choosers, Chances* chances
) noexcept nogil:
    # A take's destinations stand together.
    cdef float aims[MAX_MOVES]
    cdef float best, gap, real, foreseen, tie = <float>(0.15 * POINT_WORTH)
    cdef int at, equals, first, likeliest = 0, last = 0
    for at in range(count):
        aims[at] = worth_of(choosers.win_worth * options[at].value.win[mover], options[at].value.margin[mover])
        likeliest = at if aims[at] > aims[likeliest] else likeliest
    chances.likeliest = likeliest
    while last < count:
        first, best, equals = last, -INFINITY, 0
        while last < count and options[last].move >> 3 == options[first].move >> 3:
            equals = 1 if aims[last] > best else equals + (aims[last] == best)
            best = max(best, aims[last])
            last += 1
        gap = aims[likeliest] - best
        real, foreseen = chance_of(gap, choosers.slip) / equals, chance_of(gap, tie) / equals
        for at in range(first, last):
            chances.real[at] = real if aims[at] == best else 0
            chances.foreseen[at] = foreseen if aims[at] == best else 0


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
    if choosers.players == 2 or count == 1:
        return best_option(options, count, mover, choosers.asker)
    cdef Chances chances
    weigh_options(options, count, mover, choosers, &chances)
    cdef Option best, found = options[chances.likeliest]
    cdef Outlook foreseen = found.value
    cdef float total = 0, all_foreseen = 0, result = worth_to(&found.value, choosers.asker)
    cdef int at, seat
    for at in range(count):
        if not chances.real[at]:
            found.sure &= options[at].sure | SURE_LOSS | SURE_RESULT
            continue
        found.sure &= options[at].sure & ~(SURE_RESULT * (worth_to(&options[at].value, choosers.asker) != result))
        total += chances.real[at]
        move_eight_towards(<float*>&found.value, <const float*>&options[at].value, chances.real[at] / total)
        all_foreseen += chances.foreseen[at]
        move_eight_towards(<float*>&foreseen, <const float*>&options[at].value, chances.foreseen[at] / all_foreseen)
    for seat in range(MAX_PLAYERS):
        found.value.margin[seat] = found.value.margin[seat] if seat == choosers.asker else foreseen.margin[seat]
    if mover == choosers.asker:
        best = best_option(options, count, mover, mover)
        keep_own_result(&found.value, &best.value, mover)
        found.move, found.sure = best.move, best.sure
    return found
