# Where tiles in hand are best put depends far more on the board than on the table, and a search meets the same board
# again and again. So it notes how far each destination fell short of the best one, and later passes over the poor ones.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport least, lowest_bit, most
from azul_core.rules.movegen cimport MoveCode, colour_of, destination_of, move_code, source_of
from azul_core.rules.state cimport State
from azul_core.rules.table cimport distinct_sources, tiles_on
from azul_core.rules.tiles cimport Tiles, colour_at, colours_in, count_of

from azul_search.alphabeta.tuning cimport Tuning
from azul_search.alphabeta.values cimport Score, margin_of


cdef enum:
    FILTER_BITS = 12
    WORST = 255  # of shortfalls
    LEFT_ON_THE_TABLE = 3  # more tiles of the colour than this make no difference

cdef struct FilterEntry:
    uint64_t key
    uint8_t shortfalls[8]  # by destination

cdef struct MoveFilter:
    uint64_t salt
    FilterEntry entries[1 << FILTER_BITS]

cdef struct MoveList:
    int count
    bint pruned
    bint has_new  # some take has no entry, and all its destinations are listed


cdef inline void clear_filter(MoveFilter* move_filter) noexcept nogil:
    move_filter.salt += 0x9E3779B97F4A7C15ULL


cdef inline uint64_t take_key(const State* state, Tiles supply, int source, int colour) noexcept nogil:
    cdef int count = count_of(state.table.heaps[source], colour)
    cdef int left = least(count_of(supply, colour) - count, LEFT_ON_THE_TABLE)
    return <uint64_t>state.boards[state.turn].lines << 16 | left << 9 | count << 4 | colour << 1 | state.turn


cdef inline FilterEntry* entry_for(MoveFilter* move_filter, uint64_t key) noexcept nogil:
    return &move_filter.entries[key * 0xD6E8FEB86659FD93ULL >> 64 - FILTER_BITS]


cdef inline MoveList likely_moves(
    MoveFilter* move_filter, const State* state, int depth, const Tuning* tuning, MoveCode* moves
) noexcept nogil:
    # As distinct_moves() in the draft, less those that fell shorter than this depth allows. Each take keeps its best.
    cdef uint32_t sources = distinct_sources(&state.table), colours, destinations
    cdef Tiles supply = tiles_on(&state.table)
    cdef const FilterEntry* entry
    cdef uint64_t key
    cdef int source, colour, destination, allowed, count = 0, legal = 0
    cdef bint known, has_new = False
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        colours = colours_in(state.table.heaps[source])
        while colours:
            colour = colour_at(lowest_bit(colours))
            colours &= colours - 1
            key = take_key(state, supply, source, colour)
            entry = entry_for(move_filter, key)
            known = entry.key == key + move_filter.salt
            has_new |= not known
            allowed = tuning.filter_allowance + tuning.filter_allowance_a_depth * depth if known else WORST
            destinations = state.boards[state.turn].accepts >> 6 * colour & 63
            while destinations:
                destination = lowest_bit(destinations)
                destinations &= destinations - 1
                moves[count] = move_code(source, colour, destination)
                count += entry.shortfalls[destination] <= allowed
                legal += 1
    return MoveList(count, count < legal, has_new)


cdef inline void update_filter(
    MoveFilter* move_filter, const State* state, const MoveCode* moves, const Score* estimates, int count
) noexcept nogil:
    # For the moves of likely_moves(), which lists the destinations of a take side by side.
    cdef Tiles supply = tiles_on(&state.table)
    cdef FilterEntry* entry
    cdef uint64_t key
    cdef int i, best, first, last = 0
    while last < count:
        first = last
        best = -0x8000
        while last < count and moves[last] >> 3 == moves[first] >> 3:
            best = most(best, margin_of(estimates[last].value))
            last += 1
        key = take_key(state, supply, source_of(moves[first]), colour_of(moves[first]))
        entry = entry_for(move_filter, key)
        if entry.key != key + move_filter.salt:
            entry.key = key + move_filter.salt
            memset(entry.shortfalls, 0, sizeof(entry.shortfalls))
            for i in range(first, last):
                entry.shortfalls[destination_of(moves[i])] = least(best - margin_of(estimates[i].value), WORST)
