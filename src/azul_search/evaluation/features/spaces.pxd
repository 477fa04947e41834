# The inputs of each open space of a tiled board. The lid is taken to hold the colours evenly, so that nothing here
# changes within a round but the board.
from azul_core.machine.bits cimport least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport full_lines, line_colour, line_count
from azul_core.rules.state cimport State
from azul_core.rules.table cimport FACTORY_TILES
from azul_core.rules.tiles cimport COLOURS, count_of, total
from azul_core.rules.wall cimport COLOUR_BONUS, COLUMN_BONUS, ROWS, ROW_BONUS, row_bits, standard_colour, tile_points

from azul_search.evaluation.features.blocks cimport (
    ACROSS,
    DOWN,
    EXPECTED,
    GAME,
    GRAY_SPACE,
    ITS_LINE,
    OF_COLOUR,
    PROGRESS,
    WORTH,
)
from azul_search.evaluation.features.matchings cimport WHOLE_WALL, OpenSpaces, Options, hope_class, matched, open_spaces
from azul_search.evaluation.features.next_deal cimport Layout, bag_class, lay_out
from azul_search.evaluation.features.offers cimport gain_of, stake_class
from azul_search.evaluation.features.table cimport prepare_fits
from azul_search.evaluation.network cimport SPACE_SLOTS, Space, Spaces
from azul_search.evaluation.summary cimport Summary, likely_column


cdef inline void pair_gray_row(const Board* tiled, const Layout* layout, int row, int* colours) noexcept nogil:
    # Gives each open space a colour that the row lacks, by column: a started line's where it is likely to go, and the
    # others where they may. The network hears of all the row's spaces and colours, so a poor pairing hides nothing.
    cdef int colour, column, columns, left = 0, free = 31 & ~row_bits(tiled.wall, row)
    for colour in range(COLOURS):
        left |= (~layout.rows_with[colour] >> row & 1) << colour
    column = likely_column(tiled, row, True) if line_count(tiled.lines, row) else -1
    if column >= 0:
        colours[column] = line_colour(tiled.lines, row)
        left &= ~(1 << colours[column])
        free &= ~(1 << column)
    while free:
        colour = lowest_bit(left)
        left &= left - 1
        columns = free & ~layout.columns_with[colour]
        column = lowest_bit(columns if columns else free)
        colours[column] = colour
        free &= ~(1 << column)


cdef inline void gray_space_features(const Board* tiled, Spaces* spaces) noexcept nogil:
    cdef OpenSpaces open
    cdef Space* space
    cdef int at, row, column, colour, other, takes, bit, line_fits
    open_spaces(tiled, -1, &open)
    cdef Options columns = matched(open.of_colour, 5), rows = matched(open.of_colour, 1)
    cdef Options colours = matched(open.of_column, 5)
    for at in range(spaces.count):
        space = &spaces.spaces[at]
        row, column, colour = space.place & 7, space.place >> 3 & 7, space.place >> 6
        bit, takes = 5 * row + column, 0
        for other in range(COLOURS):
            takes += open.by_colour[other] >> bit & 1
        line_fits = (open.started & open.by_colour[line_colour(tiled.lines, row)]) >> bit & 1
        space.features[SPACE_SLOTS - 1] = GRAY_SPACE.at(
            least(takes, 3),
            least(popcount(row_bits(open.by_colour[colour], row)), 3),
            2 if line_fits else open.by_colour[colour] >> bit & 1,
            hope_class(rows, 5 * row),
            hope_class(columns, column),
            hope_class(colours, colour),
        )


cdef inline void space_features(
    const State* state, bint gray, const Board* board, const Board* tiled, Summary* summary, Spaces* spaces
) noexcept nogil:
    # Also completes the summary for table_features().
    cdef Layout layout
    cdef Space* space = spaces.spaces
    cdef int halves[COLOURS]  # of a tile, expected in the next deal
    cdef int colour_bonus[COLOURS]
    cdef int gray_colours[ROWS]
    cdef int wanted = FACTORY_TILES * state.factories, in_bag = total(state.bag), bag = bag_class(state)
    cdef int share = <unsigned>(wanted << 17) // <unsigned>most(in_bag, wanted)
    cdef int from_lid = (2 * most(wanted - in_bag, 0) + 2) // 5
    cdef int i, row, column, colour, held, blocked, missing, across, down, points, worth, best
    cdef unsigned gains
    lay_out(tiled, gray, &layout)
    for i in range(COLOURS):
        halves[i] = least((count_of(state.bag, i) * share + 0x8000 >> 16) + from_lid, 27)
        colour_bonus[i] = COLOUR_BONUS * (popcount(layout.rows_with[i]) == 4)
        summary.gains[i] = 0
    spaces.count, spaces.slots = popcount(WHOLE_WALL & ~tiled.wall), SPACE_SLOTS - (not gray)
    spaces.shared[0] = GAME.at(state.players - 2, state.factories)
    spaces.shared[1] = PROGRESS.at(bag, popcount(tiled.wall))
    for row in range(ROWS):
        across, held, best, gains = row_bits(tiled.wall, row), line_count(tiled.lines, row), 0, 0
        if gray:
            pair_gray_row(tiled, &layout, row, gray_colours)
        for column in range(ROWS):
            if across >> column & 1:
                continue
            colour = gray_colours[column] if gray else standard_colour(row, column)
            down, points = layout.columns[column], tile_points(tiled.wall, row, column)
            blocked = (held > 0) & (colour != line_colour(tiled.lines, row))
            missing = (row + 1 - held) & blocked - 1
            space.place = row | column << 3 | colour << 6
            space.features[0] = ACROSS.at(column, across)
            space.features[1] = DOWN.at(row, down)
            space.features[2] = OF_COLOUR.at(row, layout.rows_with[colour])
            space.features[3] = ITS_LINE.at(row, blocked, held, popcount(across))
            space.features[4] = EXPECTED.at(bag, missing, halves[colour])
            space.features[5] = WORTH.at(missing, points, popcount(down))
            space += 1
            worth = (points + COLUMN_BONUS * (popcount(down) == 4) + colour_bonus[colour]) & blocked - 1
            worth += ROW_BONUS * (popcount(across) == 4) & blocked - 1
            best, gains = most(best, worth), gains | gain_of(colour, worth)
        summary.worths[row] = stake_class(best)
        summary.gains[row - held] |= gains & (full_lines(board.lines) >> 6 * row & 1) - 1
    prepare_fits(board, summary)
    if gray:
        gray_space_features(tiled, spaces)
