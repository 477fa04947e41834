# The policy's inputs for a draft move, in two parts: the take, and where its tiles go.
from libc.stdint cimport uint16_t, uint32_t

from azul_core.machine.bits cimport clamp, least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board, floor_cost, spaces_of
from azul_core.rules.lines cimport FLOOR, line_colour, line_count, line_room
from azul_core.rules.movegen cimport takes_marker
from azul_core.rules.state cimport MAX_PLAYERS, State
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport COLOURS, Tiles, colour_at, colours_in, count_of, tiles_of, without
from azul_core.rules.wall cimport ROWS, Wall, column_bits, row_bits, space_at, standard_column, tile_points

from azul_search.evaluation.features.blocks cimport (
    BESIDE,
    CLOSED,
    DENIED,
    DROPPED,
    FILLED,
    HEAPED,
    IN_COLOUR,
    IN_COLUMN,
    IN_ROW,
    LEFT,
    PUSHED,
    SCORED,
    SHARED,
    SPARED,
    TAKEN,
    UNFILLED,
)
from azul_search.evaluation.features.matchings cimport open_to
from azul_search.evaluation.features.table cimport group_sizes
from azul_search.evaluation.summary cimport Summary, floor_spaces


cdef enum:
    MAX_TAKE_SLOTS = 2 + 2 * MAX_PLAYERS + 2 * (COLOURS - 1)
    MAX_DESTINATION_SLOTS = 10

# What all the moves of a position share.
cdef struct Draft:
    Tiles supply
    uint32_t groups  # see group_sizes()
    int factories
    int stage
    int turns
    Tiles needs[MAX_PLAYERS]  # by role
    Tiles rooms[MAX_PLAYERS]
    # The rest is the mover's.
    Wall wall  # tiled
    Wall started  # the spaces that started lines lead to; their whole rows on the gray wall
    Tiles started_lines  # how many of each colour
    Tiles tiled  # on the wall or in a full line
    int empty_lines
    int floor_spaces
    int score_class
    int lead_class


cdef inline Tiles needs_of(const Board* board) noexcept nogil:
    # For each colour, the tiles missing in its longest started line.
    cdef Tiles needs = 0
    cdef int line, colour, missing
    for line in range(1, ROWS):
        colour, missing = line_colour(board.lines, line), line_room(board.lines, line)
        needs = without(needs, colour) + tiles_of(colour, missing) if 0 < missing <= line else needs
    return needs


cdef inline void survey_draft(
    const State* state, const Board** boards, const Summary** summaries, int lead, Draft* draft
) noexcept nogil:
    # The arrays are by role.
    cdef const Board* board = boards[0]
    cdef uint32_t sources = state.table.sources
    cdef int role, line, colour, missing, score
    draft.supply = draft.groups = draft.stage = draft.started = draft.started_lines = draft.empty_lines = 0
    draft.factories = popcount(sources & ~(1U << CENTER))
    while sources:
        draft.supply += state.table.heaps[lowest_bit(sources)]
        draft.groups |= group_sizes(state.table.heaps[lowest_bit(sources)])
        sources &= sources - 1
    draft.turns = least((draft.factories + popcount(colours_in(draft.supply)) - 1) // <int>state.players, 4)
    for role in range(state.players):
        draft.stage = most(draft.stage, summaries[role].longest_row)
        draft.needs[role] = needs_of(boards[role])
        draft.rooms[role] = summaries[role].room
    draft.wall = summaries[0].wall
    draft.tiled = 0
    for line in range(ROWS):
        draft.tiled += tiles_of(line, popcount(spaces_of(board, line, state.gray)))
        colour, missing = line_colour(board.lines, line), line_room(board.lines, line)
        if not missing:
            draft.tiled += tiles_of(colour, 1)
        elif not line_count(board.lines, line):
            draft.empty_lines += 1
        else:
            draft.started_lines += tiles_of(colour, 1)
            draft.started |= 31 << 5 * line if state.gray else space_at(line, standard_column(line, colour))
    draft.floor_spaces = floor_spaces(board, summaries[0])
    score = board.score + summaries[0].points - floor_cost(draft.floor_spaces)
    draft.score_class = (score > 0) + (score > 2) + (score > 5)
    draft.lead_class = (lead > -4) + (lead > 3)


cdef inline int take_features(
    const State* state, const Draft* draft, int source, int colour, uint16_t* features
) noexcept nogil:
    # Returns the number of features.
    cdef Tiles heap = state.table.heaps[source], center = state.table.heaps[CENTER]
    cdef Tiles pushed = 0 if source == CENTER else without(heap, colour)
    cdef Tiles others = colours_in(pushed)
    cdef int taken = count_of(heap, colour), supply = count_of(draft.supply, colour), left = supply - taken
    cdef int role, need, other, there, more, count = 2, from_center = source == CENTER
    features[0] = TAKEN.at(from_center + takes_marker(state, source), least(taken, 7), draft.turns, draft.stage)
    there = popcount(colours_in(without(center, colour) if from_center else center + pushed))
    features[1] = LEFT.at(state.players - 2, draft.factories - (not from_center), there, from_center)
    for role in range(state.players):
        need = count_of(draft.needs[role], colour)
        features[count] = DENIED.at(role, least(taken, 5), need, least(left, 5), least(draft.turns, 2))
        features[count + 1] = SPARED.at(role, count_of(draft.rooms[role], colour), least(supply, 9), least(left, 7))
        count += 2
    while others:
        other = colour_at(lowest_bit(others))
        others &= others - 1
        there, more = count_of(center, other), count_of(pushed, other)
        features[count] = PUSHED.at(
            more - 1, least(there, 5), count_of(draft.needs[1], other), count_of(draft.needs[0], other)
        )
        features[count + 1] = HEAPED.at(
            least(there + more, 7), count_of(draft.rooms[0], other), count_of(draft.rooms[1], other), draft.turns
        )
        count += 2
    return count


cdef inline int best_column(const State* state, Wall wall, int line, int colour, int* points) noexcept nogil:
    # The one that scores most, and its points: 0 if the gray wall has none for the colour.
    cdef int columns, column, best = standard_column(line, colour)
    if not state.gray:
        points[0] = tile_points(wall, line, best)
        return best
    points[0] = 0
    columns = row_bits(open_to(&state.boards[state.turn], colour) & ~wall, line)
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        if tile_points(wall, line, column) > points[0]:
            points[0], best = tile_points(wall, line, column), column
    return best


cdef inline int destination_features(
    const State* state, const Draft* draft, int colour, int taken, bint marker, int line, uint16_t* features
) noexcept nogil:
    # Returns the number of features.
    cdef int room = line_room(state.boards[state.turn].lines, line), stage = draft.stage
    features[0] = FILLED.at(line, room, least(taken, 7), stage)
    features[1] = DROPPED.at(draft.floor_spaces, clamp(taken - room, 0, 7 - marker) + marker, draft.score_class)
    if line == FLOOR:
        return 2
    cdef int missing = most(room - taken, 0), lacking = least(missing, 2), points
    cdef int left = least(count_of(draft.supply, colour) - taken, 7), was_empty = room > line
    cdef int column = best_column(state, draft.wall, line, colour, &points)
    cdef int in_column = least(popcount(column_bits(draft.wall, column)), 4)
    cdef int fits = draft.groups >> 6 * colour << 1 >> missing & 1
    cdef Wall space = space_at(line, column), vertical = space << 5 | space >> 5
    cdef int beside = popcount(draft.wall & vertical) + popcount(row_bits(draft.wall, line) & 5 << column >> 1)
    cdef int other_lines = least(count_of(draft.started_lines, colour) - (not was_empty), 2)
    features[2] = UNFILLED.at(line, missing, left, draft.turns, fits)
    features[3] = SCORED.at(missing, points, stage, least(draft.turns, 2))
    features[4] = IN_COLUMN.at(lacking, in_column, column, stage, line)
    features[5] = IN_COLOUR.at(lacking, least(count_of(draft.tiled, colour), 4), stage, line)
    features[6] = IN_ROW.at(lacking, least(popcount(row_bits(draft.wall, line)), 4), stage, line, draft.lead_class)
    features[7] = CLOSED.at(line, draft.empty_lines, was_empty, draft.turns)
    features[8] = SHARED.at(missing, other_lines, left, least(count_of(state.bag, colour), 9))
    features[9] = BESIDE.at(lacking, least(beside, 3), popcount(draft.started & vertical), stage)
    return MAX_DESTINATION_SLOTS
