# One player's board: what it accepts, and how it is tiled and scored.
from libc.stdint cimport int16_t, uint32_t

from azul_core.machine.bits cimport least, most, popcount
from azul_core.rules.lines cimport FLOOR, Lines, emptied, line_colour, line_count, line_room, with_tiles
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, Tiles, tiles_of
from azul_core.rules.wall cimport (
    COLOUR_BONUS,
    COLUMN_BONUS,
    ROWS,
    ROW_BONUS,
    Wall,
    columns_in,
    full_columns,
    full_rows,
    row_bits,
    rows_in,
    space_at,
    standard_column,
    standard_spaces,
    tile_points,
)


cdef enum:
    FLOOR_SPACES = 7

cdef struct Board:
    Wall wall
    Lines lines
    uint32_t accepts  # bit 6 * colour + destination. It follows from wall and lines: see reopen().
    Tiles floor
    int16_t score
    int16_t floor_spaces  # tiles and marker, 7 at most
    Wall gray_colours[3]  # bit i of each filled space's colour; all 0 on the standard wall


cdef inline Wall spaces_of(const Board* board, int colour, bint gray) noexcept nogil:
    # The filled spaces that hold this colour.
    if not gray:
        return board.wall & standard_spaces(colour)
    return (
        board.wall
        & (board.gray_colours[0] ^ <Wall>((colour & 1) - 1))
        & (board.gray_colours[1] ^ <Wall>((colour >> 1 & 1) - 1))
        & (board.gray_colours[2] ^ <Wall>((colour >> 2) - 1))
    )


cdef inline uint32_t tiled_colours(const Board* board, bint gray) noexcept nogil:
    # Bit 6 * colour + row for each colour that a wall row has.
    cdef uint32_t tiled = 0, columns
    cdef int row, colour
    if gray:
        for colour in range(COLOURS):
            tiled |= <uint32_t>rows_in(spaces_of(board, colour, True)) << 6 * colour
        return tiled
    for row in range(ROWS):
        # Rotating a row gives its colours, and the product spreads them six bits apart.
        columns = row_bits(board.wall, row)
        tiled |= (((columns | columns << 5) >> row & 31) * 0x108421U & ONE_OF_EACH) << row
    return tiled


cdef inline void reopen(Board* board, bint gray) noexcept nogil:
    cdef uint32_t accepts = 0, colours
    cdef int line
    for line in range(ROWS):
        colours = tiles_of(line_colour(board.lines, line), line_room(board.lines, line) > 0)
        accepts |= (colours | ONE_OF_EACH & -<uint32_t>(line_count(board.lines, line) == 0)) << line
    board.accepts = accepts & ~tiled_colours(board, gray) | <uint32_t>ONE_OF_EACH << FLOOR


cdef inline int fill_line(Board* board, int line, int colour, int count) noexcept nogil:
    # Returns how many tiles do not fit.
    cdef int room = line_room(board.lines, line)
    cdef int placed = least(count, room)
    board.lines = with_tiles(board.lines, line, colour, placed)
    board.accepts = (
        board.accepts & ~(<uint32_t>ONE_OF_EACH << line)
        | tiles_of(colour, placed < room) << line
        | <uint32_t>ONE_OF_EACH << FLOOR
    )
    return count - placed


cdef inline Tiles drop(Board* board, int colour, int count) noexcept nogil:
    # Returns the tiles that find no floor space, and so go to the lid.
    cdef int fit = least(count, FLOOR_SPACES - board.floor_spaces)
    board.floor += tiles_of(colour, fit)
    board.floor_spaces += fit
    return tiles_of(colour, count - fit)


cdef inline int floor_cost(int spaces) noexcept nogil:
    return 0xEB864210U >> 4 * spaces & 15  # 0, 1, 2, 4, 6, 8, 11, 14


cdef inline int after_floor(int score, int spaces) noexcept nogil:
    return most(0, score - floor_cost(spaces))


cdef inline int legal_columns(const Board* board, int line, bint gray) noexcept nogil:
    # A bit for each column that this line's tile may go to.
    cdef int colour = line_colour(board.lines, line)
    if not gray:
        return 1 << standard_column(line, colour)
    return 31 & ~row_bits(board.wall, line) & ~columns_in(spaces_of(board, colour, True))


cdef inline void put_on_wall(Board* board, int row, int column, int colour, bint gray) noexcept nogil:
    cdef Wall space = space_at(row, column)
    board.wall |= space
    if gray:
        board.gray_colours[0] |= space * (colour & 1)
        board.gray_colours[1] |= space * (colour >> 1 & 1)
        board.gray_colours[2] |= space * (colour >> 2)


cdef inline Tiles tile_line(Board* board, int line, int column, bint gray) noexcept nogil:
    # Moves a full line to the wall and scores it. Returns the tiles for the lid, and leaves `accepts` stale.
    cdef int colour = line_colour(board.lines, line)
    board.score += tile_points(board.wall, line, column)
    put_on_wall(board, line, column, colour, gray)
    board.lines = emptied(board.lines, line)
    return tiles_of(colour, line)


cdef inline Tiles spill_line(Board* board, int line) noexcept nogil:
    # A full gray line with no legal column. Returns the tiles for the lid, and leaves `accepts` stale.
    cdef int colour = line_colour(board.lines, line)
    board.lines = emptied(board.lines, line)
    return drop(board, colour, line + 1)


cdef inline Tiles pay_floor(Board* board) noexcept nogil:
    # Returns the tiles for the lid.
    cdef Tiles tiles = board.floor
    board.score = after_floor(board.score, board.floor_spaces)
    board.floor = 0
    board.floor_spaces = 0
    return tiles


cdef inline int full_colours(const Board* board, bint gray) noexcept nogil:
    cdef int colour, found = 0
    for colour in range(COLOURS):
        found += popcount(spaces_of(board, colour, gray)) == ROWS
    return found


cdef inline int bonus(const Board* board, bint gray) noexcept nogil:
    return (
        ROW_BONUS * full_rows(board.wall)
        + COLUMN_BONUS * full_columns(board.wall)
        + COLOUR_BONUS * full_colours(board, gray)
    )
