# Where a player with one more take at most may put these tiles. Most destinations are no better than some other one,
# whatever that last take turns out to be, and the solver passes over them.
from libc.stdint cimport int16_t, uint32_t, uint64_t

from azul_core.machine.bits cimport least, lowest_bit, mix, most
from azul_core.rules.board cimport FLOOR_SPACES, Board, fill_line
from azul_core.rules.lines cimport FLOOR, line_room
from azul_core.rules.movegen cimport takes_marker
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER, tiles_on
from azul_core.rules.tiles cimport COLOURS, Tiles, count_of, tiles_of
from azul_core.rules.wall cimport ROWS

from azul_search.solver.endings cimport Ending, best_last_take, digit_of, rank_of


cdef enum:
    DESTINATION_BITS = 14
    MOST_HANDS = 2 * (1 + COLOURS * (ROWS + FLOOR_SPACES))

cdef struct DestinationCache:
    uint64_t entries[1 << DESTINATION_BITS]  # a key above a bit for each destination


cdef inline int list_ranks(
    const Board* board, const Ending* ending, int spaces, bint marker, Tiles supply, int16_t* ranks
) noexcept nogil:
    # The board's final rank with no more take, and with each that the supply may give. Counts them.
    cdef int colour, tiles, floor, count = 0
    for floor in range(spaces, spaces + 1 + marker):
        ranks[count] = rank_of(ending, floor)
        count += 1
        for colour in range(COLOURS):
            for tiles in range(1, least(count_of(supply, colour), ROWS + FLOOR_SPACES) + 1):
                ranks[count] = best_last_take(board, ending, floor, colour, tiles)
                count += 1
    return count


cdef inline bint is_no_better(const int16_t* these, const int16_t* those, int count) noexcept nogil:
    cdef int at, better = 0
    for at in range(count):
        better |= these[at] > those[at]
    return not better


cdef inline uint32_t undominated(
    const Board* board, const Ending* ending, int spaces, int colour, int taken, bint marker, Tiles supply
) noexcept nogil:
    cdef int16_t ranks[FLOOR + 1][MOST_HANDS]
    cdef uint32_t kept = 0, lines = board.accepts >> 6 * colour & 63
    cdef Board after
    cdef int line, other, room, count
    while lines:
        line = lowest_bit(lines)
        lines &= lines - 1
        after, room = board[0], line_room(board.lines, line)
        if line != FLOOR:
            fill_line(&after, line, colour, least(taken, room))
        count = list_ranks(
            &after,
            ending + digit_of(line, colour) * (taken >= room),
            spaces + most(taken - room, 0),
            marker,
            supply,
            ranks[line],
        )
        for other in range(line):
            if kept >> other & 1 and is_no_better(ranks[line], ranks[other], count):
                break
        else:
            for other in range(line):
                if kept >> other & 1 and is_no_better(ranks[other], ranks[line], count):
                    kept ^= 1U << other
            kept |= 1U << line
    return kept


cdef inline uint32_t good_destinations(
    DestinationCache* cache, const State* state, const Ending* ending, int source, int colour, bint is_last
) noexcept nogil:
    # A bit for each. `is_last` says that the mover takes nothing after this.
    cdef const Board* board = &state.boards[state.turn]
    cdef int taken = count_of(state.table.heaps[source], colour)
    cdef int spaces = board.floor_spaces + takes_marker(state, source)
    cdef bint marker = source != CENTER and takes_marker(state, CENTER)
    cdef Tiles supply = 0 if is_last else tiles_on(&state.table) - tiles_of(colour, taken)
    cdef uint64_t key = mix(<uint64_t>board.lines << 32 | supply)
    key = mix(key ^ (taken << 11 | colour << 8 | spaces << 3 | marker << 2 | state.turn)) | 1ULL << 63
    cdef uint64_t* entry = &cache.entries[key & (1 << DESTINATION_BITS) - 1]
    if entry[0] >> 6 != key >> 6:
        entry[0] = key >> 6 << 6 | undominated(board, ending, spaces, colour, taken, marker, supply)
    return entry[0] & 63
