# The inputs of one tiled board: its wall and its lines, then those of next_deal.pxd, colours.pxd and gray_wall.pxd.
from libc.stdint cimport uint16_t

from azul_core.machine.bits cimport popcount
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport full_lines, line_colour, line_count, line_room
from azul_core.rules.state cimport State
from azul_core.rules.tiles cimport COLOURS
from azul_core.rules.wall cimport ROWS, Wall, row_bits, tile_points

from azul_search.evaluation.features.blocks cimport BONUSES, CHOICE, COLOUR, COLUMN, LINE, POINTS, ROW
from azul_search.evaluation.features.colours cimport colour_features
from azul_search.evaluation.features.gray_wall cimport gray_wall_features
from azul_search.evaluation.features.next_deal cimport Layout, NextDeal, lay_out, next_deal_features
from azul_search.evaluation.features.table cimport prepare_fits
from azul_search.evaluation.network cimport STANDARD_SLOTS
from azul_search.evaluation.summary cimport Summary, likely_column


cdef inline void board_features(
    const State* state, bint gray, const Board* board, const Board* tiled, Summary* summary, uint16_t* features
) noexcept nogil:
    # Also completes the summary for table_features().
    cdef Wall wall = tiled.wall
    cdef Layout layout
    cdef NextDeal next_deal
    cdef int i, colour, column, missing, points, in_column, of_colour, free, across, above_or_below, placeable
    lay_out(tiled, gray, &layout)
    for i in range(COLOURS):
        features[i] = ROW.at(i, row_bits(wall, i))
        features[5 + i] = COLUMN.at(i, layout.columns[i])
        features[10 + i] = COLOUR.at(i * (not gray), layout.rows_with[i])
    for i in range(ROWS):
        colour = line_colour(tiled.lines, i)
        features[15 + i] = LINE.at(i, colour * (not gray), line_count(tiled.lines, i))
        if line_count(tiled.lines, i):
            missing = line_room(tiled.lines, i)
            column = likely_column(tiled, i, gray)
            points = in_column = of_colour = 0
            if column >= 0:
                points = tile_points(wall, i, column)
                in_column = popcount(layout.columns[column])
                of_colour = popcount(layout.rows_with[colour])
            features[20 + i] = POINTS.at(i, missing, points)
            features[25 + i] = BONUSES.at(missing - 1, in_column, of_colour)
            continue
        free = 31 & ~row_bits(wall, i)
        across = free & (row_bits(wall, i) << 1 | row_bits(wall, i) >> 1)
        above_or_below = free & row_bits(wall << 5 | wall >> 5, i)
        features[20 + i] = POINTS.at(i, 0, popcount(above_or_below) + 5 * ((across & above_or_below) != 0))
        placeable = popcount(free)
        if gray:
            placeable = 0
            for colour in range(COLOURS):
                placeable += ((layout.rows_with[colour] >> i & 1) == 0) & ((free & ~layout.columns_with[colour]) != 0)
        features[25 + i] = CHOICE.at(i, placeable + 6 * (placeable < popcount(free)))
    next_deal_features(state, gray, tiled, &layout, &next_deal, features + 30)
    colour_features(state, gray, full_lines(board.lines), tiled, &layout, &next_deal, summary, features + 51)
    if gray:
        gray_wall_features(tiled, &layout, summary.longest_row, features + <int>STANDARD_SLOTS)
    prepare_fits(board, summary)
