# The inputs that say what a tiled board can hope for from the next deal. See features.pxd for the notation.
# Late in a game the bag all but fixes that deal, and a bonus is then won or lost on a tile or two.
from libc.stdint cimport uint16_t

from azul_core.bits cimport least, lowest_bit, most, popcount
from azul_core.board cimport Board, spaces_of
from azul_core.lines cimport line_colour, line_count, line_room
from azul_core.state cimport State
from azul_core.table cimport FACTORY_TILES
from azul_core.tiles cimport COLOURS, count_of, total
from azul_core.wall cimport (
    COLOUR_BONUS,
    COLUMN_BONUS,
    ROW_BONUS,
    ROWS,
    column_bits,
    columns_in,
    row_bits,
    rows_in,
    standard_colour,
    tile_points,
)


# Each block but the last starts with [the bag all but fixes the deal 2]. `spare` is a spare_class().
cdef enum:
    BEST_SPACE = 1035  # for each line: [tiles missing 5][spare 6][points and bonuses 12]
    ROW_NEED = BEST_SPACE + 720  # [row 5][free spaces 3][spare at its best space 6]
    COLUMN_NEED = ROW_NEED + 180  # for each column: [free spaces 3][tiles missing 8][spare at its worst space 6]
    COLOUR_NEED = COLUMN_NEED + 288  # for each colour: [rows without it 3][tiles missing, or blocked 10][supply 8]
    BAG = COLOUR_NEED + 480  # [whole deals in the bag 5]
    BLOCKED = 0


cdef inline int spare_class(int spare) noexcept nogil:
    # How many more tiles the deal should bring than a space needs. After BLOCKED: too few, 0, 1, 2 or 3, more.
    return 1 + (spare >= 0) + (spare >= 1) + (spare >= 2) + (spare >= 4)


cdef inline int worth_class(int worth) noexcept nogil:
    return least(worth, 8) - 1 + (worth >= 9) + (worth >= 11) + (worth >= 14) + (worth >= 18)


cdef inline int free_class(int free) noexcept nogil:
    # 1, 2, or more. What is complete needs nothing, and falls in with the last.
    return least((free + 4) % 5, 2)


cdef inline int likeliest_colour(
    const Board* tiled, bint gray, int row, int column, const int* supply, const int* rows_with, const int* columns_with
) noexcept nogil:
    # The colour that could fill this free space in the next round, or -1.
    cdef int colour, best = -1
    cdef bint started = line_count(tiled.lines, row)
    if not gray:
        colour = standard_colour(row, column)
        return -1 if started and colour != line_colour(tiled.lines, row) else colour
    for colour in range(COLOURS):
        if (rows_with[colour] >> row | columns_with[colour] >> column) & 1:
            continue
        if colour == line_colour(tiled.lines, row) or not started:
            if best < 0 or supply[colour] > supply[best]:
                best = colour
    return best


cdef inline void prospect_features(const State* state, const Board* tiled, uint16_t* features) noexcept nogil:
    # The lid is taken to hold the colours evenly. So nothing here changes within a round but the board.
    cdef int supply[COLOURS]
    cdef int rows_with[COLOURS]
    cdef int columns_with[COLOURS]
    cdef int in_column[ROWS]
    cdef int column_missing[ROWS]
    cdef int column_spare[ROWS]
    cdef int wanted = FACTORY_TILES * state.factories, in_bag = total(state.bag)
    cdef int fixed = 4 * in_bag >= 3 * wanted and 4 * in_bag <= 5 * wanted
    cdef int share = <unsigned>(wanted << 16) // <unsigned>most(in_bag, wanted)
    cdef int from_lid = (most(wanted - in_bag, 0) + 2) // 5
    cdef int i, row, column, colour, free, missing, spare, worth, hope, best, rows
    for i in range(COLOURS):
        supply[i] = (count_of(state.bag, i) * share + 0x8000 >> 16) + from_lid
        rows_with[i] = rows_in(spaces_of(tiled, i, state.gray))
        columns_with[i] = columns_in(spaces_of(tiled, i, state.gray))
        in_column[i] = popcount(column_bits(tiled.wall, i))
        column_missing[i] = 0
        column_spare[i] = 5

    for row in range(ROWS):
        free = 31 & ~row_bits(tiled.wall, row)
        missing = line_room(tiled.lines, row)
        best = 0  # the hope, above the spare class, above the worth class
        while free:
            column = lowest_bit(free)
            free &= free - 1
            colour = likeliest_colour(tiled, state.gray, row, column, supply, rows_with, columns_with)
            if colour < 0:
                column_missing[column] += row + 1
                column_spare[column] = BLOCKED
                continue
            spare = spare_class(supply[colour] - missing)
            column_missing[column] += missing
            column_spare[column] = least(column_spare[column], spare)
            worth = tile_points(tiled.wall, row, column) + ROW_BONUS * (popcount(row_bits(tiled.wall, row)) == 4)
            worth += COLUMN_BONUS * (in_column[column] == 4) + COLOUR_BONUS * (popcount(rows_with[colour]) == 4)
            hope = worth * (2 * spare - 1 - 2 * (spare == 5))
            best = most(best, hope << 8 | spare << 4 | worth_class(worth))
        free = 5 - popcount(row_bits(tiled.wall, row))
        features[row] = BEST_SPACE + ((5 * fixed + missing - 1) * 6 + (best >> 4 & 7)) * 12 + (best & 15)
        features[5 + row] = ROW_NEED + ((5 * fixed + row) * 3 + free_class(free)) * 6 + (best >> 4 & 7)

    for i in range(COLOURS):
        missing = least(column_missing[i], 8) + 7 & 7
        free = free_class(5 - in_column[i])
        features[10 + i] = COLUMN_NEED + ((3 * fixed + free) * 8 + missing) * 6 + column_spare[i]
        missing = 0
        rows = 31 & ~rows_with[i]
        free = free_class(popcount(rows))
        while rows:
            row = lowest_bit(rows)
            rows &= rows - 1
            missing += line_room(tiled.lines, row)
            missing += 16 * ((line_count(tiled.lines, row) > 0) & (line_colour(tiled.lines, row) != i))
        missing = 9 if missing >= 16 else 8 if not missing else least(missing, 9) - 1
        features[15 + i] = COLOUR_NEED + ((3 * fixed + free) * 10 + missing) * 8 + least(supply[i], 7)
    features[20] = BAG + least(<unsigned>in_bag // <unsigned>wanted, 4)
