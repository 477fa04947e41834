# Which move to try first, and how far a late one is reduced.
from libc.stdint cimport int16_t, int64_t

from azul_core.machine.bits cimport highest_bit, least, lowest_bit, most, popcount
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport MoveCode, destination_of, source_of, tiles_taken
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport colours_in

from azul_search.alphabeta.values cimport POINT, Value, margin_of


cdef enum:
    HISTORY_SLOTS = 2 << 10
    CUTOFF_BONUS = 1024
    FAILURE_MALUS = -256
    MALUS_MOVES = 8  # the moves after these were not expected to be good anyway

# How often each kind of move has been best, by seat, from the center or not, tiles taken, colour and destination.
cdef struct History:
    int16_t scores[HISTORY_SLOTS]


cdef inline int kind_of(const State* state, MoveCode move) noexcept nogil:
    return state.turn << 10 | (source_of(move) == CENTER) << 9 | least(tiles_taken(state, move), 7) << 6 | move & 63


cdef inline int history_score(const History* history, const State* state, MoveCode move) noexcept nogil:
    # Before there is any history: place many tiles, drop few, and fill a line.
    cdef int taken = tiles_taken(state, move), room = line_room(state.boards[state.turn].lines, destination_of(move))
    cdef int placed = least(taken, room)
    return history.scores[kind_of(state, move)] + 24 * (2 * placed - taken) + 64 * ((placed == room) & (room > 0))


cdef inline void update_history(History* history, const State* state, MoveCode move, int aim, int rate) noexcept nogil:
    # Moves the score rate / 64 of the way to `aim`.
    cdef int16_t* score = &history.scores[kind_of(state, move)]
    score[0] += (aim - score[0]) * rate >> 6


cdef inline int takes_left(const State* state) noexcept nogil:
    # No line of draft moves is longer, since groups of tiles only merge.
    cdef unsigned sources = state.table.sources
    cdef int groups = 0
    while sources:
        groups += popcount(colours_in(state.table.heaps[lowest_bit(sources)]))
        sources &= sources - 1
    return groups


cdef inline int reduction(int depth, int rank, Value estimate, Value alpha) noexcept nogil:
    # Grows with the move's rank, and with how many points its estimate falls short of the best so far.
    cdef int shortfall = most(margin_of(alpha) - margin_of(estimate), -2 * POINT)
    return most(0, 3 * highest_bit(rank + 1) * (3 + highest_bit(depth)) + 8 * shortfall // POINT) >> 4


cdef inline int next_best(int64_t* ranked, int first, int count) noexcept nogil:
    # Each element is a score above a 16-bit index. Brings the best of the rest to `first`, and returns its index.
    cdef int64_t best = ranked[first]
    cdef int i, at = first
    for i in range(first + 1, count):
        at = i if ranked[i] > best else at
        best = max(best, ranked[i])
    ranked[at] = ranked[first]
    ranked[first] = best
    return best & 0xFFFF
