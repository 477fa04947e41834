# The policy's inputs for a gray placement: what it scores, and which spaces it shuts.
from libc.stdint cimport uint16_t

from azul_core.machine.bits cimport least, popcount
from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_colour, line_count, line_room
from azul_core.rules.tiles cimport COLOURS
from azul_core.rules.wall cimport FIRST_COLUMN, ROWS, Wall, column_bits, columns_in, row_bits, space_at, tile_points

from azul_search.evaluation.features.blocks cimport (
    ALONG_COLUMN,
    ALONG_ROW,
    COLOUR_LEFT,
    COLUMN_LEFT,
    FOLLOWING,
    GAINED,
    ROW_LEFT,
)


cdef enum:
    PLACEMENT_SLOTS = 18
    WHOLE_WALL = (1 << 25) - 1

cdef struct OpenSpaces:
    Wall by_colour[COLOURS]


cdef inline Wall row_starts(Wall spaces) noexcept nogil:
    # The first space of each row that has any of these.
    return (spaces | spaces >> 1 | spaces >> 2 | spaces >> 3 | spaces >> 4) & FIRST_COLUMN


cdef inline Wall open_to(const Board* board, int colour) noexcept nogil:
    cdef Wall placed = spaces_of(board, colour, True)
    return WHOLE_WALL & ~(board.wall | 31 * row_starts(placed) | FIRST_COLUMN * columns_in(placed))


cdef inline void open_spaces(const Board* board, OpenSpaces* spaces) noexcept nogil:
    cdef int colour
    for colour in range(COLOURS):
        spaces.by_colour[colour] = open_to(board, colour)


cdef inline void placement_features(
    const Board* board, const OpenSpaces* before, int line, int column, uint16_t* features
) noexcept nogil:
    cdef int colour = line_colour(board.lines, line), progress = least(popcount(board.wall) // 3, 5)
    cdef Wall space = space_at(line, column), wall = board.wall | space, placed = spaces_of(board, colour, True), alive
    cdef OpenSpaces after = before[0]
    cdef int i, other, columns, beside, follows, missing, in_column = popcount(column_bits(board.wall, column))
    after.by_colour[colour] &= ~(31 << 5 * line | FIRST_COLUMN << column)
    alive = 0
    for i in range(COLOURS):
        alive |= after.by_colour[i]
    cdef Wall dead = WHOLE_WALL & ~(alive | wall)
    cdef int shut = ROWS - popcount(row_starts(placed | space | after.by_colour[colour]))
    features[0] = ALONG_ROW.at(line, column, row_bits(board.wall, line))
    features[1] = ALONG_COLUMN.at(line, column, column_bits(board.wall, column))
    features[2] = GAINED.at(tile_points(board.wall, line, column), progress)
    features[3] = COLOUR_LEFT.at(popcount(placed), least(shut, 3), progress)
    for i in range(ROWS):
        features[4 + i] = COLUMN_LEFT.at(i, popcount(wall >> i & FIRST_COLUMN), dead >> i & FIRST_COLUMN != 0, progress)
        features[9 + i] = ROW_LEFT.at(i, popcount(row_bits(wall, i)), row_bits(dead, i) != 0)
    for i in range(ROWS - 1):
        other = i + (i >= line)
        missing = line_room(board.lines, other) if line_count(board.lines, other) else 5
        columns = row_bits(after.by_colour[line_colour(board.lines, other)] if missing < 5 else alive, other)
        beside = row_bits(wall, other) << 1 | row_bits(wall, other) >> 1
        follows = (columns >> column & 1) + ((columns & beside) >> column & 1)
        features[14 + i] = FOLLOWING.at(4 + other - line, missing, least(popcount(columns), 3), follows, in_column)
