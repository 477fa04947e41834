# The inputs that say what a tiled board can hope for from the next deal.
# Late in a game the bag all but fixes that deal, and a bonus is then won or lost on a tile or two.
from libc.stdint cimport uint16_t, uint64_t

from azul_core.machine.bits cimport clamp, least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_colour, line_count, line_room
from azul_core.rules.state cimport State
from azul_core.rules.table cimport FACTORY_TILES
from azul_core.rules.tiles cimport COLOURS, count_of, total
from azul_core.rules.wall cimport (
    COLOUR_BONUS,
    COLUMN_BONUS,
    ROWS,
    ROW_BONUS,
    column_bits,
    columns_in,
    row_bits,
    rows_in,
    standard_colour,
    standard_column,
    tile_points,
)

from azul_search.evaluation.features.blocks cimport BAG, BEST_SPACE, COLOUR_NEED, COLUMN_NEED, ROW_NEED


cdef enum:
    BLOCKED = 0  # a spare_class()


# What several inputs need of a tiled board's wall.
cdef struct Layout:
    int rows_with[COLOURS]  # by colour, a bit for each row that has it
    int columns_with[COLOURS]  # on the gray wall only
    int columns[ROWS]  # each one's filled rows

# What next_deal_features() finds on the way, and colours.pxd builds on.
cdef struct NextDeal:
    bint fixed
    int supply[COLOURS]
    int colour_bonus[COLOURS]
    int started  # a bit for each line
    int started_with[COLOURS]  # the same by colour, where it also counts empty lines as blue
    int worths[ROWS][ROWS]  # of each space that the next round could fill, without the colour's bonus


cdef inline bint is_deal_fixed(const State* state) noexcept nogil:
    cdef int wanted = FACTORY_TILES * state.factories
    return 3 * wanted <= 4 * total(state.bag) <= 5 * wanted


cdef inline int bag_class(const State* state) noexcept nogil:
    # By the deals that it holds: about 0, a half, 1, a little more, 2, 3, or more.
    cdef int tenths = <unsigned>(10 * total(state.bag)) // <unsigned>(FACTORY_TILES * state.factories)
    return (tenths >= 4) + (tenths >= 8) + (tenths >= 11) + (tenths >= 14) + (tenths >= 24) + (tenths >= 34)


cdef inline void lay_out(const Board* tiled, bint gray, Layout* layout) noexcept nogil:
    cdef int i
    for i in range(COLOURS):
        layout.rows_with[i] = rows_in(spaces_of(tiled, i, gray))
        layout.columns_with[i] = columns_in(spaces_of(tiled, i, True)) if gray else 0
        layout.columns[i] = column_bits(tiled.wall, i)


cdef inline int spare_class(int spare) noexcept nogil:
    # How many more tiles the deal should bring than a space needs. After BLOCKED: too few, 0, 1, 2 or 3, more.
    return 0x544321 >> 4 * (clamp(spare, -1, 4) + 1) & 7


cdef inline int worth_class(int worth) noexcept nogil:
    return least(worth, 8) - 1 + (worth >= 9) + (worth >= 11) + (worth >= 14) + (worth >= 18)


cdef inline uint64_t byte_each(int bits) noexcept nogil:
    # Bit n becomes a 1 in byte n.
    return bits * 0x10204081ULL & 0x0101010101ULL


cdef inline int free_class(int free) noexcept nogil:
    # 1, 2, or more. What is complete needs nothing, and falls in with the last.
    return least((free + 4) % 5, 2)


cdef inline int likeliest_gray_colour(
    const Board* tiled, const Layout* layout, int row, int column, const int* supply
) noexcept nogil:
    # The colour that could fill this free space in the next round, or -1.
    cdef int colour, best = -1
    for colour in range(COLOURS):
        if (layout.rows_with[colour] >> row | layout.columns_with[colour] >> column) & 1:
            continue
        if colour == line_colour(tiled.lines, row) or not line_count(tiled.lines, row):
            if best < 0 or supply[colour] > supply[best]:
                best = colour
    return best


cdef inline void next_deal_features(
    const State* state, bint gray, const Board* tiled, const Layout* layout, NextDeal* next_deal, uint16_t* features
) noexcept nogil:
    # The lid is taken to hold the colours evenly. So nothing here changes within a round but the board.
    cdef int* supply = next_deal.supply
    cdef int* started_with = next_deal.started_with
    cdef int column_bonus[ROWS]
    cdef int wanted = FACTORY_TILES * state.factories, in_bag = total(state.bag)
    cdef int fixed = is_deal_fixed(state)
    cdef int share = <unsigned>(wanted << 16) // <unsigned>most(in_bag, wanted)
    cdef int from_lid = (most(wanted - in_bag, 0) + 2) // 5
    cdef int i, row, column, colour, free, untried, blocked, missing, spare, worth, hope, best, row_bonus
    # A byte for each column or row. The spares are a bit for each class that a column's spaces have.
    cdef uint64_t column_missing = 0, column_spares = 0, row_missing = 0, rows
    cdef int started = 0
    for i in range(COLOURS):
        supply[i] = (count_of(state.bag, i) * share + 0x8000 >> 16) + from_lid
        column_bonus[i] = COLUMN_BONUS * (popcount(layout.columns[i]) == 4)
        next_deal.colour_bonus[i] = COLOUR_BONUS * (popcount(layout.rows_with[i]) == 4)
        started_with[i] = 0

    for row in range(ROWS):
        free = untried = blocked = 31 & ~row_bits(tiled.wall, row)
        missing = line_room(tiled.lines, row)
        row_missing |= <uint64_t>missing << 8 * row
        row_bonus = ROW_BONUS * (popcount(free) == 1)
        started |= (missing <= row) << row
        started_with[line_colour(tiled.lines, row)] |= 1 << row
        if not gray:
            untried &= 1 << standard_column(row, line_colour(tiled.lines, row)) | -<int>(missing > row)
        best = 0  # the hope, above the spare class, above the worth
        while untried:
            column = lowest_bit(untried)
            untried &= untried - 1
            colour = likeliest_gray_colour(tiled, layout, row, column, supply) if gray else standard_colour(row, column)
            if colour < 0:
                continue
            blocked &= ~(1 << column)
            spare = spare_class(supply[colour] - missing)
            column_spares |= 1ULL << 8 * column + spare
            worth = tile_points(tiled.wall, row, column) + row_bonus + column_bonus[column]
            next_deal.worths[row][column] = worth
            worth += next_deal.colour_bonus[colour]
            hope = worth * (2 * least(spare, 4) - 1)
            best = most(best, hope << 8 | spare << 5 | worth)
        column_missing += missing * byte_each(free & ~blocked) + (row + 1) * byte_each(blocked)
        column_spares |= byte_each(blocked) << BLOCKED
        spare = best >> 5 & 7
        features[row] = BEST_SPACE.at(fixed, missing - 1, spare, worth_class(most(best & 31, 1)))
        features[5 + row] = ROW_NEED.at(fixed, row, free_class(popcount(free)), spare)

    for i in range(COLOURS):
        missing = least(column_missing >> 8 * i & 255, 8) + 7 & 7
        free = free_class(5 - popcount(layout.columns[i]))
        spare = lowest_bit(column_spares >> 8 * i | 1 << 5)
        features[10 + i] = COLUMN_NEED.at(fixed, free, missing, spare)
        free = 31 & ~layout.rows_with[i]
        rows = row_missing & 255 * byte_each(free)
        missing = rows * 0x0101010101ULL >> 32 & 255  # the sum of its bytes
        missing = 9 if free & started & ~started_with[i] else 8 if not missing else least(missing, 9) - 1
        free = free_class(popcount(free))
        features[15 + i] = COLOUR_NEED.at(fixed, free, missing, least(supply[i], 7))
    features[20] = BAG.at(least(<unsigned>in_bag // <unsigned>wanted, 4))
    next_deal.fixed = fixed
    next_deal.started = started
