# The policy's inputs for a gray placement: what it scores, which spaces it shuts, and what can still be completed.
from libc.stdint cimport uint16_t

from azul_core.machine.bits cimport least, popcount
from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_colour, line_count, line_room
from azul_core.rules.tiles cimport COLOURS
from azul_core.rules.wall cimport FIRST_COLUMN, ROWS, Wall, column_bits, row_bits, space_at, tile_points

from azul_search.evaluation.features.blocks cimport (
    ALONG_COLUMN,
    ALONG_ROW,
    COLOUR_KEPT,
    COLOUR_LEFT,
    COLUMN_KEPT,
    COLUMN_LEFT,
    FOLLOWING,
    GAINED,
    ROW_LEFT,
)
from azul_search.evaluation.features.matchings cimport (
    WHOLE_WALL,
    OpenSpaces,
    Options,
    hope_class,
    in_both,
    match_the_rest,
    open_spaces,
    row_starts,
)


cdef enum:
    PLACEMENT_SLOTS = 24

# What all the placements of a line share.
cdef struct Tiling:
    OpenSpaces spaces
    Options columns[COLOURS]  # by the colour that this row gives them: the columns that the other rows can complete
    Options colours[ROWS]  # by the column that this row gives them: the same for the colours
    int tiles[COLOURS]  # on the wall


cdef inline void survey_tiling(const Board* board, int line, Tiling* tiling) noexcept nogil:
    cdef int colour
    open_spaces(board, line, &tiling.spaces)
    match_the_rest(tiling.spaces.of_colour, 5, line, tiling.columns)
    match_the_rest(tiling.spaces.of_column, 5, line, tiling.colours)
    for colour in range(COLOURS):
        tiling.tiles[colour] = popcount(spaces_of(board, colour, True))


cdef inline void kept_features(
    const Tiling* tiling, int line, int colour, int column, int in_column, int progress, uint16_t* features
) noexcept nogil:
    cdef Options columns = 0, colours = 0, own = in_both(1 << colour)
    cdef int i
    for i in range(COLOURS):
        columns |= tiling.spaces.of_colour[i] >> 5 * line & tiling.columns[i] & -<Options>(i != colour)
        colours |= tiling.spaces.of_column[i] >> 5 * line & tiling.colours[i] & -<Options>(i != column)
    colours = colours & ~own | tiling.colours[column] & own
    for i in range(COLOURS):
        features[i] = COLOUR_KEPT.at(i == colour, hope_class(colours, i), tiling.tiles[i], progress)
    features[5] = COLUMN_KEPT.at(
        hope_class(tiling.columns[colour], column), hope_class(columns, column), in_column, progress
    )


cdef inline void placement_features(
    const Board* board, const Tiling* tiling, int line, int column, uint16_t* features
) noexcept nogil:
    cdef int colour = line_colour(board.lines, line), progress = least(popcount(board.wall) // 3, 5)
    cdef Wall space = space_at(line, column), wall = board.wall | space, placed = spaces_of(board, colour, True), alive
    cdef Wall after[COLOURS]
    cdef int i, other, columns, beside, follows, missing, in_column = popcount(column_bits(board.wall, column))
    alive = 0
    for i in range(COLOURS):
        after[i] = tiling.spaces.by_colour[i] & ~((31 << 5 * line | FIRST_COLUMN << column) * (i == colour))
        alive |= after[i]
    cdef Wall dead = WHOLE_WALL & ~(alive | wall)
    cdef int shut = ROWS - popcount(row_starts(placed | space | after[colour]))
    features[0] = ALONG_ROW.at(line, column, row_bits(board.wall, line))
    features[1] = ALONG_COLUMN.at(line, column, column_bits(board.wall, column))
    features[2] = GAINED.at(tile_points(board.wall, line, column), progress)
    features[3] = COLOUR_LEFT.at(tiling.tiles[colour], least(shut, 3), progress)
    for i in range(ROWS):
        features[4 + i] = COLUMN_LEFT.at(i, popcount(wall >> i & FIRST_COLUMN), dead >> i & FIRST_COLUMN != 0, progress)
        features[9 + i] = ROW_LEFT.at(i, popcount(row_bits(wall, i)), row_bits(dead, i) != 0)
    for i in range(ROWS - 1):
        other = i + (i >= line)
        missing = line_room(board.lines, other) if line_count(board.lines, other) else 5
        columns = row_bits(after[line_colour(board.lines, other)] if missing < 5 else alive, other)
        beside = row_bits(wall, other) << 1 | row_bits(wall, other) >> 1
        follows = (columns >> column & 1) + ((columns & beside) >> column & 1)
        features[14 + i] = FOLLOWING.at(4 + other - line, missing, least(popcount(columns), 3), follows, in_column)
    kept_features(tiling, line, colour, column, in_column, progress, features + 18)
