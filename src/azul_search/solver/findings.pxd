# What max^n finds out about a position, for every seat at once.
#
# A player's result is 16 for each point of final margin, plus 12 for the whole win. Each makes their own as high as
# they can. The rule for ties: of equal moves, a player makes the one that is worst for the next player in turn, and
# then for the one after. A search for `any_ties` also finds the span of results that other ways to break ties allow.
from libc.stdint cimport int16_t

from azul_core.machine.bits cimport least, most
from azul_core.rules.movegen cimport MoveCode
from azul_core.rules.state cimport MAX_PLAYERS, RANKS_A_POINT


cdef enum:
    POINT = 16
    WIN = 12  # so a share is whole. No two players' results add up to more, since only one can lead.
    UNBOUNDED = 30000
    NO_PLAYER = -RANKS_A_POINT  # the rank of a seat that is not in use

cdef struct Results:
    int16_t of[MAX_PLAYERS]

cdef struct Finding:
    Results value  # by the rule for ties, if complete
    Results low
    Results high
    MoveCode move
    bint complete  # if not, the search was cut off and the span is only a bound


cdef inline Results each_seat(int result) noexcept nogil:
    cdef Results results
    cdef int seat
    for seat in range(MAX_PLAYERS):
        results.of[seat] = result
    return results


cdef inline int points_of(int rank) noexcept nogil:
    return rank >> 4  # rank // RANKS_A_POINT


cdef inline int result_of(int rank, int one, int other, int third) noexcept nogil:
    # Of a player whose opponents have those ranks.
    cdef int rival = most(most(one, other), third)
    cdef int share = 0x346C >> 4 * ((one == rank) + (other == rank) + (third == rank)) & 15  # 12, 6, 4, 3
    return POINT * (points_of(rank) - points_of(rival)) + (share & -<int>(rank >= rival))


cdef inline Results results_of(const int* ranks) noexcept nogil:
    cdef Results results
    results.of[0] = result_of(ranks[0], ranks[1], ranks[2], ranks[3])
    results.of[1] = result_of(ranks[1], ranks[0], ranks[2], ranks[3])
    results.of[2] = result_of(ranks[2], ranks[0], ranks[1], ranks[3])
    results.of[3] = result_of(ranks[3], ranks[0], ranks[1], ranks[2])
    return results


cdef inline void set_final(Finding* found, Results results) noexcept nogil:
    found.value = found.low = found.high = results
    found.complete = True


cdef inline bint prefers(const Results* these, const Results* those, int mover, int players) noexcept nogil:
    cdef int later, seat = mover
    if these.of[mover] != those.of[mover]:
        return these.of[mover] > those.of[mover]
    for later in range(1, players):
        seat = mover + later - players * (mover + later >= players)
        if these.of[seat] != those.of[seat]:
            return these.of[seat] < those.of[seat]
    return False


cdef inline bint fails_low(const Results* high, const Results* alphas) noexcept nogil:
    # Whether some player has a strictly better move earlier in the line, however ties are broken.
    cdef int seat, fails = 0
    for seat in range(MAX_PLAYERS):
        fails |= high.of[seat] < alphas.of[seat]
    return fails


cdef inline void widen_span(Finding* found, const Finding* other) noexcept nogil:
    cdef int seat
    for seat in range(MAX_PLAYERS):
        found.low.of[seat] = least(found.low.of[seat], other.low.of[seat])
        found.high.of[seat] = most(found.high.of[seat], other.high.of[seat])


cdef inline void assure(Finding* found, int mover, int assured) noexcept nogil:
    # The mover gets at least this, which limits everybody else.
    cdef int seat, own = found.high.of[mover]
    for seat in range(MAX_PLAYERS):
        found.high.of[seat] = least(found.high.of[seat], WIN - assured)
    found.high.of[mover] = own
    found.low.of[mover] = assured


cdef inline void choose(
    Finding* found, const Finding* children, int count, int mover, int players, int assured, bint any_ties
) noexcept nogil:
    # Sums up the moves that could be best. `assured` is the highest of the mover's lows.
    cdef const Finding* child
    cdef int at
    found.value = found.high = each_seat(-UNBOUNDED)
    found.low = each_seat(UNBOUNDED)
    found.move = children[0].move
    found.complete = True
    for at in range(count):
        child = &children[at]
        if child.high.of[mover] < assured:
            continue
        widen_span(found, child)
        found.complete &= child.complete
        if child.complete and prefers(&child.value, &found.value, mover, players):
            found.value = child.value
            found.move = child.move
    if found.complete and not any_ties:
        set_final(found, found.value)
    else:
        assure(found, mover, assured)
