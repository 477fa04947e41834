# Where tiles in hand are best put depends far more on the board than on the table, and a search meets the same board
# again and again. So it notes how far each destination fell short of the best one, and later passes over the poor ones.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport least, lowest_bit, most
from azul_core.rules.movegen cimport MoveCode, colour_of, destination_of, move_code, source_of
from azul_core.rules.state cimport State
from azul_core.rules.table cimport distinct_sources, tiles_on
from azul_core.rules.tiles cimport Tiles, colour_at, colours_in, count_of

from azul_search.alphabeta.values cimport Found, margin_of


cdef enum:
    NOTE_BITS = 12
    WORST = 255  # of shortfalls
    LEFT_ON_THE_TABLE = 3  # more tiles of the colour than this make no difference
    ALLOWANCE = 10  # in sixteenths of a point, like the margin
    ALLOWANCE_A_DEPTH = 4

cdef struct Note:
    uint64_t key
    uint8_t shortfalls[8]  # by destination

cdef struct Notes:
    uint64_t salt
    Note notes[1 << NOTE_BITS]

cdef struct Listing:
    int count
    bint pruned
    bint unnoted  # some take has no note, and all its destinations are listed


cdef inline void forget_notes(Notes* notes) noexcept nogil:
    notes.salt += 0x9E3779B97F4A7C15ULL


cdef inline uint64_t take_key(const State* state, Tiles supply, int source, int colour) noexcept nogil:
    cdef int count = count_of(state.table.heaps[source], colour)
    cdef int left = least(count_of(supply, colour) - count, LEFT_ON_THE_TABLE)
    return <uint64_t>state.boards[state.turn].lines << 16 | left << 9 | count << 4 | colour << 1 | state.turn


cdef inline Note* note_for(Notes* notes, uint64_t key) noexcept nogil:
    return &notes.notes[key * 0xD6E8FEB86659FD93ULL >> 64 - NOTE_BITS]


cdef inline Listing likely_moves(Notes* notes, const State* state, int depth, MoveCode* moves) noexcept nogil:
    # As distinct_moves() in the draft, less those that fell shorter than this depth allows. Each take keeps its best.
    cdef uint32_t sources = distinct_sources(&state.table), colours, destinations
    cdef Tiles supply = tiles_on(&state.table)
    cdef const Note* note
    cdef uint64_t key
    cdef int source, colour, destination, allowed, count = 0, legal = 0
    cdef bint noted, unnoted = False
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        colours = colours_in(state.table.heaps[source])
        while colours:
            colour = colour_at(lowest_bit(colours))
            colours &= colours - 1
            key = take_key(state, supply, source, colour)
            note = note_for(notes, key)
            noted = note.key == key + notes.salt
            unnoted |= not noted
            allowed = ALLOWANCE + ALLOWANCE_A_DEPTH * depth if noted else WORST
            destinations = state.boards[state.turn].accepts >> 6 * colour & 63
            while destinations:
                destination = lowest_bit(destinations)
                destinations &= destinations - 1
                moves[count] = move_code(source, colour, destination)
                count += note.shortfalls[destination] <= allowed
                legal += 1
    return Listing(count, count < legal, unnoted)


cdef inline void take_notes(
    Notes* notes, const State* state, const MoveCode* moves, const Found* estimates, int count
) noexcept nogil:
    # For the moves of likely_moves(), which lists the destinations of a take side by side.
    cdef Tiles supply = tiles_on(&state.table)
    cdef Note* note
    cdef uint64_t key
    cdef int i, best, first, last = 0
    while last < count:
        first = last
        best = -0x8000
        while last < count and moves[last] >> 3 == moves[first] >> 3:
            best = most(best, margin_of(estimates[last].value))
            last += 1
        key = take_key(state, supply, source_of(moves[first]), colour_of(moves[first]))
        note = note_for(notes, key)
        if note.key != key + notes.salt:
            note.key = key + notes.salt
            memset(note.shortfalls, 0, sizeof(note.shortfalls))
            for i in range(first, last):
                note.shortfalls[destination_of(moves[i])] = least(best - margin_of(estimates[i].value), WORST)
