# The inputs that say what each colour of the next deal is good for: on one board, and against the other boards.
# A colour's best use is the line that gives most for the fewest tiles.
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from azul_core.machine.bits cimport clamp, least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport line_room
from azul_core.rules.state cimport State
from azul_core.rules.table cimport FACTORY_TILES
from azul_core.rules.tiles cimport COLOURS, Tiles, count_of
from azul_core.rules.wall cimport ROWS, row_bits, standard_column

from azul_search.evaluation.features.blocks cimport CONTEST, GLUT, OFFER, ROOM, STARTED, USE
from azul_search.evaluation.features.next_deal cimport Layout, NextDeal, is_deal_fixed, worth_class
from azul_search.evaluation.features.offers cimport gain_of, stake_class
from azul_search.evaluation.summary cimport Summary


cdef inline int offer_class(const State* state, bint fixed, int supply) noexcept nogil:
    # The number of tiles if the bag all but fixes it. Else 10 to 12: fewer than usual, as many, more.
    return least(supply, 9) if fixed else 11 + clamp(supply - (FACTORY_TILES * state.factories + 2) // 5, -1, 1)


cdef inline int best_worth(
    const Board* tiled, bint gray, const Layout* layout, const NextDeal* next_deal, int row, int colour
) noexcept nogil:
    # Of a tile of this colour in this row. 0 if no gray column takes it.
    cdef int worth = 0, columns = 31 & ~row_bits(tiled.wall, row) & ~layout.columns_with[colour]
    if not gray:
        return next_deal.worths[row][standard_column(row, colour)] + next_deal.colour_bonus[colour]
    while columns:
        worth = most(worth, next_deal.worths[row][lowest_bit(columns)] + next_deal.colour_bonus[colour])
        columns &= columns - 1
    return worth


cdef inline void colour_features(
    const State* state,
    bint gray,
    uint32_t full,
    const Board* tiled,
    const Layout* layout,
    const NextDeal* next_deal,
    Summary* summary,
    uint16_t* features,
) noexcept nogil:
    # Also keeps in the summary what the table's inputs need. `full` is full_lines() before tiling.
    cdef int colour, offer, rows, started, lines, row, missing, worth, hope, best, room, in_started
    cdef int[5] worths = [0, 0, 0, 0, 0]
    for row in range(ROWS):
        summary.gains[row] = 0
    for colour in range(COLOURS):
        offer = offer_class(state, next_deal.fixed, next_deal.supply[colour])
        started = next_deal.started & next_deal.started_with[colour]
        rows = started | (31 & ~next_deal.started & ~layout.rows_with[colour])
        lines = popcount(rows)
        best = room = in_started = 0  # best: the hope, above the tiles missing, above the worth
        while rows:
            row = lowest_bit(rows)
            rows &= rows - 1
            missing = line_room(tiled.lines, row)
            worth = best_worth(tiled, gray, layout, next_deal, row, colour)
            hope = worth * (0x09_0A_0C_0F_14_00ULL >> 8 * missing & 255)  # about 60 / (missing + 2)
            best = most(best, (hope << 8 | missing << 5 | worth) * ((missing <= next_deal.supply[colour]) & (hope > 0)))
            worths[row] = most(worths[row], worth)
            if state.players > 2:
                summary.gains[missing - 1] |= gain_of(colour, worth) & (full >> 6 * row & 1) - 1
            room = most(room, missing)
            in_started += missing * (started >> row & 1)
        missing = best >> 5 & 7
        worth = best & 31
        features[colour] = ROOM.at(offer, room, least(lines, 3))
        features[5 + colour] = USE.at(offer, missing, worth_class(most(worth, 1)))
        features[10 + colour] = STARTED.at(offer, least(in_started, 7), least(popcount(started), 3))
        features[15 + colour] = OFFER.at(colour * (not gray), offer)
        summary.uses[colour] = ((worth >= 4) + (worth >= 7) + (worth >= 12)) << 6 | missing << 3 | room
    for row in range(ROWS):
        summary.worths[row] = stake_class(worths[row])


cdef inline int contest_features(
    const State* state, int players, const Summary** summaries, Tiles supply, uint16_t* features
) noexcept nogil:
    # Returns the number of features.
    cdef bint fixed = is_deal_fixed(state)
    cdef int colour, role, other, offer, room, first_axis, count = 0
    cdef uint8_t mine, keenest
    for colour in range(COLOURS):
        offer = offer_class(state, fixed, count_of(supply, colour))
        for role in range(1 if players == 2 else players):
            mine = summaries[role].uses[colour]
            keenest = room = 0
            for other in range(players):
                if other != role:
                    keenest = most(keenest, summaries[other].uses[colour])
                    room = most(room, summaries[other].uses[colour] & 7)
            first_axis = keenest >> 6 if players == 2 else role
            features[count] = CONTEST.at(first_axis, offer, mine >> 3 & 7, mine >> 6, keenest >> 3 & 7)
            features[count + 1] = GLUT.at(role, offer, mine & 7, room)
            count += 2
    return count
