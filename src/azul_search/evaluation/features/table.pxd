# The network's inputs. Each block below is an array in row-major order, and a feature is one of its cells.
# A role counts seats from the player to move or, once the table is empty, from the next round's starter.
# On the gray wall all colours are alike, so every colour axis is used at 0 only.
from libc.stdint cimport uint16_t, uint32_t

from azul_core.machine.bits cimport clamp, least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board, floor_cost
from azul_core.rules.lines cimport line_colour, line_count, line_room
from azul_core.rules.state cimport IN_CENTER, State
from azul_core.rules.table cimport CENTER, FACTORY_TILES
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, TILES_OF_A_COLOUR, Tiles, colours_in, count_of, tiles_of, total
from azul_core.rules.wall cimport ROWS, Wall, row_bits, tile_points

from azul_search.evaluation.colours cimport colour_features, contest_features
from azul_search.evaluation.next_deal cimport Layout, NextDeal, lay_out, next_deal_features
from azul_search.evaluation.summary cimport Summary, floor_spaces, likely_column


cdef enum:  # of one tiled board; those of next_deal.pxd and colours.pxd follow
    ROW = 0  # [row 5][filled columns 32]
    COLUMN = ROW + 160  # [column 5][filled rows 32]
    COLOUR = COLUMN + 160  # [colour 5][rows that have it 32]
    LINE = COLOUR + 160  # [line 5][colour 5][tiles 5]
    POINTS = LINE + 125  # [line 5][tiles missing 5][points 11]; an empty line: [line][0][how its free spaces touch]
    BONUSES = POINTS + 275  # [tiles missing 4][tiles in its column 5][tiles of its colour 5]
    CHOICE = BONUSES + 100  # an empty line: [line 5][colours that it could tile 11 (gray: 6 + that, if one is blocked)]

cdef enum:  # of the table, and of each board against it; those of colours.pxd follow
    FIT = 0  # [role 4][line 5][38 ways for a line to meet the supply: see fit_now() and fit_next()]
    FLOORED = FIT + 760  # [role 4][floor spaces 8, or the round is over][score near 0: 10]
    LEAD = FLOORED + 360  # [role 4][lead over the best other, from -32: 64]
    SUPPLY = LEAD + 256  # [on the table, or expected in the next deal 2][colour 5][tiles 10]
    DANGER = SUPPLY + 100  # for each colour: [tiles in the center 6][too many for role 0: 5][for role 1: 5]
    STAGE = DANGER + 150  # [factories left 10][colours in the center 6]
    MARKER = STAGE + 60  # [in the center, or the holder's role 5]
    MAX_TABLE_SLOTS = 74


cdef inline int table_slots(int players) noexcept nogil:
    # The most features that table_features() gives, which it does at a round's end.
    return 6 + 6 * players + 11 * (1 if players == 2 else players)


cdef inline void board_features(
    const State* state, bint gray, const Board* board, const Board* tiled, Summary* summary, uint16_t* features
) noexcept nogil:
    # Also completes the summary for table_features().
    cdef Wall wall = tiled.wall
    cdef Layout layout
    cdef NextDeal next_deal
    cdef int i, colour, column, missing, free, across, above_or_below, placeable
    lay_out(tiled, gray, &layout)
    for i in range(COLOURS):
        features[i] = ROW + 32 * i + row_bits(wall, i)
        features[5 + i] = COLUMN + 32 * i + layout.columns[i]
        features[10 + i] = COLOUR + 32 * i * (not gray) + layout.rows_with[i]
    for i in range(ROWS):
        colour = line_colour(tiled.lines, i)
        features[15 + i] = LINE + 25 * i + 5 * colour * (not gray) + line_count(tiled.lines, i)
        if line_count(tiled.lines, i):
            missing = line_room(tiled.lines, i)
            column = likely_column(tiled, i, gray)
            features[20 + i] = POINTS + 55 * i + 11 * missing
            features[25 + i] = BONUSES + 25 * (missing - 1)
            if column >= 0:
                features[20 + i] += tile_points(wall, i, column)
                features[25 + i] += 5 * popcount(layout.columns[column]) + popcount(layout.rows_with[colour])
            continue
        free = 31 & ~row_bits(wall, i)
        across = free & (row_bits(wall, i) << 1 | row_bits(wall, i) >> 1)
        above_or_below = free & row_bits(wall << 5 | wall >> 5, i)
        features[20 + i] = POINTS + 55 * i + popcount(above_or_below) + 5 * ((across & above_or_below) != 0)
        placeable = popcount(free)
        if gray:
            placeable = 0
            for colour in range(COLOURS):
                placeable += ((layout.rows_with[colour] >> i & 1) == 0) & ((free & ~layout.columns_with[colour]) != 0)
        features[25 + i] = CHOICE + 11 * i + placeable + 6 * (placeable < popcount(free))
    next_deal_features(state, gray, tiled, &layout, &next_deal, features + 30)
    colour_features(state, gray, tiled, &layout, &next_deal, summary, features + 51)
    prepare_fits(board, summary)


cdef inline uint32_t group_sizes(Tiles heap) noexcept nogil:
    # Bit 6 * colour + n - 1 for a colour of which there are exactly n, up to 5.
    cdef uint32_t small = ONE_OF_EACH & ~(heap >> 3 | heap >> 4)
    cdef uint32_t one = heap & small, two = heap >> 1 & small, four = heap >> 2 & small
    return (
        (one & ~two & ~four)
        | (two & ~one & ~four) << 1
        | (one & two & ~four) << 2
        | (four & ~one & ~two) << 3
        | (four & one & ~two) << 4
    )


cdef inline uint32_t enough_for(Tiles tiles) noexcept nogil:
    # Bit 6 * colour + n - 1 for a colour of which there are at least n, up to 5.
    cdef uint32_t enough = 0
    cdef int line
    for line in range(ROWS):
        enough |= ((tiles + (31 - line) * ONE_OF_EACH) >> 5 & ONE_OF_EACH) << line
    return enough


cdef inline void prepare_fits(const Board* board, Summary* summary) noexcept nogil:
    # The part of fit_now() that does not depend on the table. Bits are as in enough_for(), which never sets bit 5.
    cdef int line, missing, shift
    cdef uint32_t accepted
    cdef bint empty
    for line in range(ROWS):
        missing = line_room(board.lines, line)
        shift = 6 * line_colour(board.lines, line)
        accepted = board.accepts & <uint32_t>ONE_OF_EACH << line
        empty = missing > line
        summary.least_fits[line] = 17 + (accepted != 0) if empty else most(4 * missing - 3, 0)
        summary.colour_bits[line] = 5 if empty | (missing == 0) else shift
        summary.wanted[line] = accepted if empty else (1U << missing >> 1) << shift


cdef inline int fit_now(const Summary* summary, int line, uint32_t groups, uint32_t enough) noexcept nogil:
    # 0: full. 1 to 16: started, by the tiles missing and what the table offers. 17 to 20: empty.
    cdef uint32_t wanted = summary.wanted[line]
    cdef int offered = (enough >> summary.colour_bits[line] & 1) + ((enough & wanted) != 0) + ((groups & wanted) != 0)
    return summary.least_fits[line] + offered


cdef inline int fit_next(const Board* board, int line, Tiles supply) noexcept nogil:
    # 21: empty once tiled. 22 to 37: started, by the tiles missing and how many more the next deal should bring.
    cdef int missing = line_room(board.lines, line)
    cdef int spare = count_of(supply, line_colour(board.lines, line)) - missing
    cdef int started = 4 * missing - 3 + (spare >= 0) + (spare >= 2) + (spare >= 4)
    return 21 + (started & -<int>((missing > 0) & (missing <= line)))


cdef inline Tiles expected_deal(const State* state, Tiles held) noexcept nogil:
    # Each colour's expected count in the next deal, rounded.
    cdef int wanted = FACTORY_TILES * state.factories, in_bag = total(state.bag), colour
    cdef Tiles certain = 0, pile = state.bag
    if in_bag < wanted:
        certain = state.bag
        pile = TILES_OF_A_COLOUR * <Tiles>ONE_OF_EACH - state.bag - held
        wanted -= in_bag
    cdef int size = most(total(pile), 1)
    cdef uint32_t share = <uint32_t>(least(wanted, size) << 16) // <uint32_t>size
    for colour in range(COLOURS):
        certain += tiles_of(colour, count_of(pile, colour) * share + 0x8000 >> 16)
    return certain


cdef inline int table_features(
    const State* state,
    int players,
    const Board** boards,
    const Summary** summaries,
    const int* leads,
    int first_seat,
    uint16_t* features,
) noexcept nogil:
    # The arrays are by role. Returns the number of features.
    cdef uint32_t sources = state.table.sources, groups = 0, enough
    cdef Tiles supply = 0, held = 0, center = state.table.heaps[CENTER]
    cdef int role, line, colour, spaces, score, tiles, count = 0, coloured = not state.gray
    for role in range(1 if players == 2 else players):
        features[count] = LEAD + 64 * role + 32 + clamp(leads[role], -32, 31)
        count += 1
    features[count] = STAGE + 6 * popcount(sources & ~(1U << CENTER)) + popcount(colours_in(center))
    count += 1
    if not sources:
        for role in range(players):
            held += summaries[role].held
        supply = expected_deal(state, held)
        for role in range(players):
            for line in range(ROWS):
                features[count + line] = FIT + 190 * role + 38 * line + fit_next(boards[role], line, supply)
            score = boards[role].score + summaries[role].points
            score -= floor_cost(floor_spaces(boards[role], summaries[role]))
            features[count + 5] = FLOORED + 90 * role + 80 + clamp(score, 0, 9)
            count += 6
        for colour in range(COLOURS):
            features[count + colour] = SUPPLY + 50 + 10 * colour * coloured + least(count_of(supply, colour), 9)
        return count + 5 + contest_features(state, players, summaries, supply, features + count + 5)

    while sources:
        supply += state.table.heaps[lowest_bit(sources)]
        groups |= group_sizes(state.table.heaps[lowest_bit(sources)])
        sources &= sources - 1
    enough = enough_for(supply)
    for role in range(players):
        for line in range(ROWS):
            features[count + line] = FIT + 190 * role + 38 * line + fit_now(summaries[role], line, groups, enough)
        spaces = floor_spaces(boards[role], summaries[role])
        score = boards[role].score + summaries[role].points - floor_cost(spaces)
        features[count + 5] = FLOORED + 90 * role + 10 * spaces + 3 + clamp(score, -3, 6)
        count += 6
    for colour in range(COLOURS):
        tiles = count_of(supply, colour)
        features[count] = SUPPLY + 10 * colour * coloured + least(tiles, 9)
        features[count + 1] = (
            DANGER
            + 25 * least(count_of(center, colour), 5)
            + 5 * clamp(tiles - count_of(summaries[0].room, colour), 0, 4)
            + clamp(tiles - count_of(summaries[1].room, colour), 0, 4)
        )
        count += 2
    role = state.marker - first_seat
    features[count] = MARKER if state.marker == IN_CENTER else MARKER + 1 + role + players * (role < 0)
    return count + 1
