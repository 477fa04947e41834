# The inputs of the table, and of each board against it.
from libc.stdint cimport uint16_t, uint32_t

from azul_core.machine.bits cimport clamp, highest_bit, least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board, floor_cost
from azul_core.rules.lines cimport line_colour, line_room
from azul_core.rules.state cimport IN_CENTER, State
from azul_core.rules.table cimport CENTER, FACTORY_TILES
from azul_core.rules.tiles cimport (
    COLOURS,
    ONE_OF_EACH,
    TILES_OF_A_COLOUR,
    Tiles,
    colours_in,
    colours_over,
    count_of,
    tiles_of,
    total,
)
from azul_core.rules.wall cimport ROWS, row_bits

from azul_search.evaluation.features.blocks cimport (
    DANGER,
    DEAL_SIZE,
    FIT,
    FLOORED,
    GROUPED,
    LEAD,
    LEFTOVER,
    MARKER,
    REMAINING,
    STAGE,
    STAKE,
    SUPPLY,
    TO_COME,
    TURNS,
)
from azul_search.evaluation.features.colours cimport contest_features
from azul_search.evaluation.features.next_deal cimport bag_class
from azul_search.evaluation.features.offers cimport offer_features
from azul_search.evaluation.summary cimport Summary, floor_spaces


cdef enum:
    MAX_TABLE_SLOTS = 109


cdef inline int table_slots(int players) noexcept nogil:
    # The most features that table_features() gives: at a round's end with 2 players, and in a last round with more.
    return 29 if players == 2 else 17 + 23 * players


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
        enough |= colours_over(tiles, line) << line
    return enough


cdef inline void prepare_fits(const Board* board, Summary* summary) noexcept nogil:
    # The part of fit_now() that does not depend on the table. Bits are as in enough_for(), which never sets bit 5.
    cdef int line, missing, shift
    cdef uint32_t accepted
    cdef bint empty
    summary.empty_lines = summary.started = summary.may_end = summary.any_wanted = 0
    for line in range(ROWS):
        missing = line_room(board.lines, line)
        shift = 6 * line_colour(board.lines, line)
        accepted = board.accepts & <uint32_t>ONE_OF_EACH << line
        empty = missing > line
        summary.least_fits[line] = 17 + (accepted != 0) if empty else most(4 * missing - 3, 0)
        summary.colour_bits[line] = 5 if empty | (missing == 0) else shift
        summary.wanted[line] = accepted if empty else (1U << missing >> 1) << shift
        summary.any_wanted |= summary.wanted[line]
        summary.empty_lines += empty
        summary.may_end |= popcount(row_bits(board.wall, line)) == ROWS - 1
        summary.started |= 1U << summary.colour_bits[line] & ONE_OF_EACH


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


cdef inline int last_round_features(
    const State* state,
    int players,
    const Summary** summaries,
    Tiles supply,
    uint32_t groups,
    uint32_t enough,
    unsigned takes,
    uint16_t* features,
) noexcept nogil:
    # Half of what a search of 3 or 4 players misses is in the last round. Before it these cost more than they tell.
    cdef unsigned factories = popcount(state.table.sources & ~(1U << CENTER))
    cdef int last = (takes - 1) % <unsigned>players, before = last - 1 + players * (last == 0)
    cdef int role, line, colour, turns, fit, contested, tiles, count = 0
    cdef Tiles rivals = 0
    cdef const Summary* summary
    for role in range(1, players):
        rivals |= summaries[role].started
    for role in range(players):
        summary = summaries[role]
        turns = least((takes + players - 1 - role) // <unsigned>players, 3)
        for line in range(ROWS):
            fit = fit_now(summary, line, groups, enough)
            contested = rivals >> summary.colour_bits[line] & 1
            features[count + line] = STAKE.at(role, turns, fit, summary.worths[line], contested)
        features[count + 5] = TURNS.at(players - 2, role, takes, summary.empty_lines)
        rivals = (rivals if role else 0) | summary.started
        count += 6
    for colour in range(COLOURS):
        tiles = count_of(supply, colour)
        features[count + colour] = LEFTOVER.at(
            last,
            (factories > 0) + (factories > 2),
            clamp(tiles - count_of(summaries[last].room, colour), 0, 5),
            clamp(tiles - count_of(summaries[before].room, colour), 0, 4),
            least(count_of(state.table.heaps[CENTER], colour), 5),
        )
    return count + 5


cdef inline int round_end_features(
    const State* state,
    int players,
    const Board** boards,
    const Summary** summaries,
    uint16_t* features,
    uint16_t* colours,
) noexcept nogil:
    cdef Tiles supply, held = 0
    cdef int role, line, colour, score, count = 0, bag = bag_class(state)
    for role in range(players):
        held += summaries[role].held
        score = boards[role].score + summaries[role].points - floor_cost(floor_spaces(boards[role], summaries[role]))
        features[count] = FLOORED.at(role, 8, clamp(score, 0, 9))
        count += 1
    supply = expected_deal(state, held)
    if colours:
        for colour in range(COLOURS):
            colours[2 * colour] = TO_COME.at(bag, least(count_of(supply, colour), 13))
            colours[2 * colour + 1] = DEAL_SIZE.at(players - 2, state.factories)
        return count
    for role in range(players):
        for line in range(ROWS):
            features[count + line] = FIT.at(role, line, fit_next(boards[role], line, supply))
        count += 5
    for colour in range(COLOURS):
        features[count + colour] = SUPPLY.at(1, colour * (not state.gray), least(count_of(supply, colour), 9))
    return count + 5 + contest_features(state, players, summaries, supply, features + count + 5)


cdef inline int table_features(
    const State* state,
    int players,
    const Board** boards,
    const Summary** summaries,
    const int* leads,
    int first_seat,
    uint16_t* features,
    uint16_t* colours,
) noexcept nogil:
    # The arrays are by role. Returns the number of features. `colours` is NULL for a network with a board layer.
    cdef uint32_t sources = state.table.sources, groups = 0, enough
    cdef Tiles supply = 0, center = state.table.heaps[CENTER]
    cdef int role, line, colour, spaces, score, tiles, takes, count = 0, coloured = not state.gray
    cdef int factories = popcount(sources & ~(1U << CENTER))
    for role in range(1 if players == 2 else players):
        features[count] = LEAD.at(role, 32 + clamp(leads[role], -32, 31))
        count += 1
    features[count] = STAGE.at(factories, popcount(colours_in(center)))
    count += 1
    if not sources:
        return count + round_end_features(state, players, boards, summaries, features + count, colours)

    while sources:
        supply += state.table.heaps[lowest_bit(sources)]
        groups |= group_sizes(state.table.heaps[lowest_bit(sources)])
        sources &= sources - 1
    enough = enough_for(supply)
    for role in range(players):
        for line in range(ROWS):
            features[count + line] = FIT.at(role, line, fit_now(summaries[role], line, groups, enough))
        spaces = floor_spaces(boards[role], summaries[role])
        score = boards[role].score + summaries[role].points - floor_cost(spaces)
        features[count + 5] = FLOORED.at(role, spaces, 3 + clamp(score, -3, 6))
        count += 6
    for colour in range(COLOURS):
        tiles = count_of(supply, colour)
        features[count] = SUPPLY.at(0, colour * coloured, least(tiles, 9))
        features[count + 1] = DANGER.at(
            least(count_of(center, colour), 5),
            clamp(tiles - count_of(summaries[0].room, colour), 0, 4),
            clamp(tiles - count_of(summaries[1].room, colour), 0, 4),
        )
        count += 2
        if colours:
            tiles = least(tiles, 12)
            colours[2 * colour] = GROUPED.at(
                tiles, least(count_of(center, colour), 6), highest_bit(2 * (count_of(groups, colour) & 15) + 1)
            )
            colours[2 * colour + 1] = REMAINING.at(players - 2, tiles, factories)
    role = state.marker - first_seat
    features[count] = MARKER.at(0 if state.marker == IN_CENTER else 1 + role + players * (role < 0))
    count += 1
    if players == 2:
        return count
    takes = factories + popcount(colours_in(supply)) - (factories > 0)
    count += offer_features(players, summaries, center, supply, groups, takes, features + count)
    for role in range(players):
        if summaries[role].may_end:
            features += count
            return count + last_round_features(state, players, summaries, supply, groups, enough, takes, features)
    return count
