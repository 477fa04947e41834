# New games and random deals.
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport lowest_bit
from azul_core.machine.rng cimport Rng, random_below
from azul_core.rules.board cimport reopen
from azul_core.rules.state cimport IN_CENTER, State
from azul_core.rules.table cimport FACTORY_TILES
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, TILES_OF_A_COLOUR, Tiles, count_of, tiles_of


cdef inline int usual_factories(int players) noexcept nogil:
    return 2 * players + 1


cdef inline void new_game(State* state, int players, int factories, bint gray, bint rows_break_ties) noexcept nogil:
    # Before the first deal.
    cdef int seat
    memset(state, 0, sizeof(State))
    state.bag = TILES_OF_A_COLOUR * <Tiles>ONE_OF_EACH
    state.round = 1
    state.players = players
    state.marker = IN_CENTER
    state.factories = factories
    state.gray = gray
    state.rows_break_ties = rows_break_ties
    for seat in range(players):
        reopen(&state.boards[seat], gray)


cdef inline uint64_t running_totals(Tiles tiles) noexcept nogil:
    # Byte c counts the tiles of colours 0 to c.
    cdef uint64_t counts = 0
    cdef int colour
    for colour in range(COLOURS):
        counts |= <uint64_t>count_of(tiles, colour) << 8 * colour
    return counts * 0x0101010101ULL & 0xFFFFFFFFFFULL


cdef inline void deal_at_random(State* state, Rng* shared_rng) noexcept nogil:
    # For the deal phase. An empty bag is refilled from the lid, and if both run out the factories stay part filled.
    cdef Rng rng = shared_rng[0]
    cdef Tiles bag = state.bag, heap, tile
    cdef uint64_t totals = running_totals(bag), from_drawn
    cdef uint32_t left = totals >> 32
    cdef int factory, _tile
    for factory in range(state.factories):
        heap = 0
        for _tile in range(FACTORY_TILES):
            if not left:
                if not state.lid:
                    break
                bag = state.lid
                state.lid = 0
                totals = running_totals(bag)
                left = totals >> 32
            # A 1 in each byte whose total is above the number drawn: the lowest is the colour drawn.
            from_drawn = (totals + (127 - random_below(&rng, left)) * 0x0101010101ULL) >> 7 & 0x0101010101ULL
            totals -= from_drawn
            left -= 1
            tile = tiles_of(lowest_bit(from_drawn) >> 3, 1)
            heap += tile
            bag -= tile
        state.table.heaps[factory] = heap
        state.table.sources |= <uint32_t>(heap != 0) << factory
    state.bag = bag
    shared_rng[0] = rng
