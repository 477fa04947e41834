# A board as if its full lines were tiled now. Both evaluations start from it.
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t

from azul_core.machine.bits cimport least, lowest_bit, most, popcount
from azul_core.rules.board cimport (
    FLOOR_SPACES,
    Board,
    after_floor,
    bonus,
    legal_columns,
    spaces_of,
    spill_line,
    tile_line,
)
from azul_core.rules.lines cimport full_lines, line_at, line_colour, line_count, line_room
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, Tiles, bits_in_each, tiles_of
from azul_core.rules.wall cimport ROWS, Wall, column_bits, full_rows, row_bits, tile_points

from azul_search.evaluation.features.placements cimport PLACEMENT_SLOTS, Tiling, placement_features, survey_tiling
from azul_search.evaluation.network cimport run_policy


# It depends on the wall, the lines and the bag only, not on the score or the floor.
cdef struct Summary:
    Wall wall  # after tiling
    Tiles held  # on the wall and in the lines, after tiling
    Tiles room  # before tiling: how many of each colour the roomiest line takes
    int16_t points  # from tiling
    int16_t bonus
    int16_t promise  # the hand-made evaluation's worth of the tiled board
    uint8_t spilled  # floor spaces taken by gray lines that have no column
    uint8_t full_rows
    uint8_t longest_row
    # With a network: see colour_features() and prepare_fits().
    uint8_t uses[COLOURS]
    uint8_t least_fits[ROWS]
    uint8_t colour_bits[ROWS]
    uint8_t worths[ROWS]
    uint8_t empty_lines
    uint8_t may_end  # before tiling, a row lacks one tile
    uint32_t wanted[ROWS]
    uint32_t any_wanted
    Tiles started  # one of each colour that has an unfinished line
    uint32_t gains[ROWS]  # by the tiles that a line lacks, from 1: each colour's best gain_of()


cdef inline int likely_column(const Board* board, int line, bint gray) noexcept nogil:
    # The legal column that scores most, then the fuller, then the more central one. -1 if there is none.
    cdef int columns = legal_columns(board, line, gray), column, worth, best = -1, best_worth = 0
    if not gray:
        return lowest_bit(columns)
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        worth = 16 * tile_points(board.wall, line, column) + 5 * popcount(column_bits(board.wall, column))
        worth += least(column, 4 - column)
        if worth > best_worth:
            best = column
            best_worth = worth
    return best


cdef inline int policy_column(const Board* board, int line, const int16_t* move_weights) noexcept nogil:
    # The gray column that the policy likes best. -1 if there is none.
    cdef int columns = legal_columns(board, line, True), score, best = -1, best_score = -0x7FFFFFFF
    cdef uint16_t features[PLACEMENT_SLOTS]
    cdef Tiling tiling
    if not columns & columns - 1:
        return lowest_bit(columns) if columns else -1
    survey_tiling(board, line, &tiling)
    while columns:
        placement_features(board, &tiling, line, lowest_bit(columns), features)
        score = run_policy(move_weights, features, PLACEMENT_SLOTS)
        if score > best_score:
            best, best_score = lowest_bit(columns), score
        columns &= columns - 1
    return best


cdef inline int chosen_column(const Board* board, int line, bint gray, const int16_t* move_weights) noexcept nogil:
    return policy_column(board, line, move_weights) if gray and move_weights else likely_column(board, line, gray)


cdef inline void summarise(
    const Board* board, bint gray, const int16_t* move_weights, Board* tiled, Summary* summary
) noexcept nogil:
    cdef uint32_t due = full_lines(board.lines)
    cdef int line, column, colour, room, longest = 0
    cdef Tiles held = 0, rooms = 0
    tiled[0] = board[0]
    tiled.score = 0
    tiled.floor_spaces = 0
    while due:
        line = line_at(lowest_bit(due))
        due &= due - 1
        column = chosen_column(tiled, line, gray, move_weights)
        if column < 0:
            spill_line(tiled, line)
        else:
            tile_line(tiled, line, column, gray)
    for line in range(ROWS):
        room = line_room(board.lines, line)
        # A run of 1s for each colour, as long as the room, so that OR keeps the longest.
        rooms |= (board.accepts >> line & ONE_OF_EACH) * ((1 << room) - 1)
        held += tiles_of(line_colour(tiled.lines, line), line_count(tiled.lines, line))
        longest = most(longest, popcount(row_bits(tiled.wall, line)))
    for colour in range(COLOURS):
        held += tiles_of(colour, popcount(spaces_of(tiled, colour, gray)))
    summary.wall = tiled.wall
    summary.held = held
    summary.room = bits_in_each(rooms)
    summary.points = tiled.score
    summary.bonus = bonus(tiled, gray)
    summary.spilled = tiled.floor_spaces
    summary.full_rows = full_rows(tiled.wall)
    summary.longest_row = longest


cdef inline int floor_spaces(const Board* board, const Summary* summary) noexcept nogil:
    return least(board.floor_spaces + summary.spilled, FLOOR_SPACES)


cdef inline int standing(const Board* board, const Summary* summary) noexcept nogil:
    # The final score, if the game ended now.
    return after_floor(board.score + summary.points, floor_spaces(board, summary)) + summary.bonus
