# A state as a row of numbers, seen from one seat. batch/layout.py names the same parts in the same order.
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_colour, line_count
from azul_core.rules.state cimport IN_CENTER, State, next_seat
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport COLOURS, Tiles, count_of
from azul_core.rules.wall cimport ROWS, Wall


cdef enum:
    BOARD_VALUES = 4 + COLOURS + ROWS * COLOURS + ROWS * ROWS

# For each value of eight bits, eight bytes that hold one bit each.
cdef struct Spread:
    uint64_t words[256]


cdef inline void fill_spread(Spread* spread) noexcept nogil:
    cdef int bits, bit
    for bits in range(256):
        for bit in range(8):
            (<uint8_t*>&spread.words[bits])[bit] = bits >> bit & 1


cdef inline int observation_size(const State* state) noexcept nogil:
    return COLOURS * (state.factories + 3) + 2 + BOARD_VALUES * state.players


cdef inline int16_t* put_tiles(int16_t* out, Tiles tiles) noexcept nogil:
    cdef int colour
    for colour in range(COLOURS):
        out[colour] = count_of(tiles, colour)
    return out + COLOURS


cdef inline void put_wall(int16_t* out, const Board* board, bint gray, const Spread* spread) noexcept nogil:
    # Each space's colour from 1, put together from its three bits, eight spaces at a time.
    cdef Wall black = spaces_of(board, 3, gray), red = spaces_of(board, 2, gray), white = spaces_of(board, 4, gray)
    cdef Wall ones = spaces_of(board, 0, gray) | red | white, twos = spaces_of(board, 1, gray) | red
    cdef Wall fours = black | white
    cdef uint64_t colours
    cdef uint8_t spaces[32]
    cdef int eighth, space
    for eighth in range(4):
        colours = (
            spread.words[ones >> 8 * eighth & 255]
            | spread.words[twos >> 8 * eighth & 255] << 1
            | spread.words[fours >> 8 * eighth & 255] << 2
        )
        memcpy(&spaces[8 * eighth], &colours, 8)
    for space in range(25):
        out[space] = spaces[space]


cdef inline int16_t* put_board(int16_t* out, const State* state, int seat, const Spread* spread) noexcept nogil:
    cdef const Board* board = &state.boards[seat]
    cdef int line
    out[0] = board.score
    out[1] = state.marker == seat
    out[2] = state.starter == seat
    out[3] = board.floor_spaces
    out = put_tiles(out + 4, board.floor)
    memset(out, 0, ROWS * COLOURS * sizeof(int16_t))
    for line in range(ROWS):
        out[COLOURS * line + line_colour(board.lines, line)] = line_count(board.lines, line)
    out += ROWS * COLOURS
    put_wall(out, board, state.gray, spread)
    return out + ROWS * ROWS


cdef inline void observe(
    const State* state, int seat, bint center_first, const Spread* spread, int16_t* out
) noexcept nogil:
    cdef int factory, _board
    if center_first:
        out = put_tiles(out, state.table.heaps[CENTER])
    for factory in range(state.factories):
        out = put_tiles(out, state.table.heaps[factory])
    if not center_first:
        out = put_tiles(out, state.table.heaps[CENTER])
    out = put_tiles(put_tiles(out, state.bag), state.lid)
    out[0] = state.marker == IN_CENTER
    out[1] = state.round
    out += 2
    for _board in range(state.players):
        out = put_board(out, state, seat, spread)
        seat = next_seat(state, seat)
