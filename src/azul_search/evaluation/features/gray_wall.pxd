# The inputs that only a tiled gray board has: what can still be completed, and which colours each space takes.
from libc.stdint cimport uint16_t, uint64_t

from azul_core.machine.bits cimport clamp, least, lowest_bit, popcount
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport line_colour, line_count
from azul_core.rules.tiles cimport COLOURS
from azul_core.rules.wall cimport FIRST_COLUMN, ROWS, Wall, row_bits

from azul_search.evaluation.features.blocks cimport OPEN_COLOUR, OPEN_COLUMN, OPEN_ROW, OPEN_SPACE
from azul_search.evaluation.features.matchings cimport WHOLE_WALL, OpenSpaces, Options, hope_class, matched, open_spaces
from azul_search.evaluation.features.next_deal cimport Layout, byte_each


cdef inline void space_features(
    Wall wall, const OpenSpaces* spaces, Wall usable, const int* column_classes, uint16_t* features
) noexcept nogil:
    cdef Wall one = 0, two = 0, three = 0, free = WHOLE_WALL & ~wall
    cdef Wall across = wall << 1 & 30 * FIRST_COLUMN | wall >> 1 & 15 * FIRST_COLUMN, down = wall << 5 | wall >> 5
    cdef unsigned space
    cdef int colour
    for colour in range(COLOURS):
        three |= two & spaces.by_colour[colour]
        two |= one & spaces.by_colour[colour]
        one |= spaces.by_colour[colour]
    for space in range(ROWS * ROWS):
        features[space] = OPEN_SPACE.at(0, 0, 2, 0, 0)  # for a filled one, since no free one can have it
    while free:
        space = lowest_bit(free)
        free &= free - 1
        features[space] = OPEN_SPACE.at(
            space // 5,
            (one >> space & 1) + (two >> space & 1) + (three >> space & 1),
            (spaces.started >> space & 1) + (usable >> space & 1),
            (across >> space & 1) + 2 * (down >> space & 1),
            column_classes[space % 5],
        )


cdef inline void gray_wall_features(
    const Board* tiled, const Layout* layout, int longest_row, uint16_t* features
) noexcept nogil:
    cdef OpenSpaces spaces
    cdef int column_classes[ROWS]
    cdef int i, colour, free, more, saved, stage = clamp(longest_row - 1, 0, 3)
    cdef Wall usable = 0  # the spaces that the started lines may go to
    cdef uint64_t column_more = 0  # a byte for each: the tiles that it lacks beyond one a space
    cdef int[5] in_lines = [0, 0, 0, 0, 0]
    open_spaces(tiled, -1, &spaces)
    cdef Options columns = matched(spaces.of_colour, 5), rows = matched(spaces.of_colour, 1)
    cdef Options colours = matched(spaces.of_column, 5)
    for i in range(ROWS):
        colour, saved, free = line_colour(tiled.lines, i), line_count(tiled.lines, i), 31 & ~row_bits(tiled.wall, i)
        usable |= spaces.started & spaces.by_colour[colour] & 31 << 5 * i
        column_more += i * byte_each(free) - saved * byte_each(row_bits(usable, i))
        in_lines[colour] += saved
        features[i] = OPEN_ROW.at(i, hope_class(rows, 5 * i), least(popcount(free), 4))
    for i in range(ROWS):
        free, more = ROWS - popcount(layout.columns[i]), column_more >> 8 * i & 255
        more = least(more, 4) + (more >= 6) + (more >= 8)
        features[5 + i] = OPEN_COLUMN.at(hope_class(columns, i), least(free, 4), more, stage)
        column_classes[i] = (columns >> i & 1) * clamp(4 - free, 0, 2)
        free = 31 & ~layout.rows_with[i]
        more = (byte_each(free) * 0x0001020304ULL >> 32 & 255) - in_lines[i]  # the product sums the rows' numbers
        more = (more >= 1) + (more >= 3) + (more >= 6)
        features[10 + i] = OPEN_COLOUR.at(hope_class(colours, i), least(popcount(free), 4), more, stage)
    space_features(tiled.wall, &spaces, usable, column_classes, features + 15)
