# What would happen if the round ended now, and whether it can be the last.
from azul_core.machine.bits cimport lowest_bit, popcount
from azul_core.rules.board cimport Board, bonus, legal_columns, pay_floor, spaces_of, spill_line, tile_line
from azul_core.rules.lines cimport full_lines, line_at, line_colour, line_count, line_room
from azul_core.rules.state cimport DEAL, State, game_ends, phase_of
from azul_core.rules.table cimport FACTORY_TILES, tiles_on
from azul_core.rules.tiles cimport COLOURS, Tiles, count_of, total
from azul_core.rules.wall cimport ROWS, column_bits, full_rows, row_bits, space_at


cdef enum:
    SPILLED = -1

cdef enum Certainty:
    NO
    MAYBE
    YES

# One way to finish a board's round.
cdef struct Tiling:
    Board board  # tiled, with its floor paid and no bonus
    Tiles to_lid
    int floor_spaces
    int columns[5]  # by line, for those that were full; or SPILLED
    int points[5]
    int worth


cdef inline void keep_best_tiling(Tiling tiling, bint gray, bint with_bonus, Tiling* best) noexcept nogil:
    # Tries every choice of columns, 120 at most. A board that ends the game itself always counts its bonus.
    cdef Tiling further
    cdef int line, columns
    if not full_lines(tiling.board.lines):
        tiling.floor_spaces = tiling.board.floor_spaces
        tiling.to_lid += pay_floor(&tiling.board)
        tiling.worth = tiling.board.score
        if with_bonus or full_rows(tiling.board.wall):
            tiling.worth += bonus(&tiling.board, gray)
        if tiling.worth > best.worth:
            best[0] = tiling
        return
    line = line_at(lowest_bit(full_lines(tiling.board.lines)))
    columns = legal_columns(&tiling.board, line, gray)
    if not columns:
        tiling.columns[line] = SPILLED
        tiling.points[line] = 0
        tiling.to_lid += spill_line(&tiling.board, line)
        keep_best_tiling(tiling, gray, with_bonus, best)
    while columns:
        further = tiling
        further.columns[line] = lowest_bit(columns)
        further.to_lid += tile_line(&further.board, line, lowest_bit(columns), gray)
        further.points[line] = further.board.score - tiling.board.score
        keep_best_tiling(further, gray, with_bonus, best)
        columns &= columns - 1


cdef inline void best_tiling(const Board* board, bint gray, bint with_bonus, Tiling* best) noexcept nogil:
    best.board = board[0]
    best.to_lid = 0
    best.worth = -1
    keep_best_tiling(best[0], gray, with_bonus, best)


cdef inline bint project(const State* state, bint stopping, State* after, Tiling* tilings) noexcept nogil:
    # Tiles each board as is best for it, and pays the floors. Returns whether the game ends, but adds no bonus.
    cdef int seat
    after[0] = state[0]
    after.lid += tiles_on(&state.table)
    for seat in range(state.players):
        best_tiling(&state.boards[seat], state.gray, stopping, &tilings[seat])
        after.boards[seat] = tilings[seat].board
        after.lid += tilings[seat].to_lid
    if stopping or not game_ends(after):
        return stopping
    for seat in range(state.players):
        # If the game ends whatever this board does, it chooses again with its bonus in mind.
        after.boards[seat].wall = 0
        best_tiling(&state.boards[seat], state.gray, game_ends(after), &tilings[seat])
        after.boards[seat] = tilings[seat].board
    return True


cdef inline bint can_finish(const Board* board, int line, int colour, Tiles supply) noexcept nogil:
    if not line_room(board.lines, line):
        return line_colour(board.lines, line) == colour
    return board.accepts >> 6 * colour + line & 1 and count_of(supply, colour) >= line_room(board.lines, line)


cdef inline Certainty completes_row(const Board* board, int row, bint gray, Tiles supply) noexcept nogil:
    cdef int colour = 0, column, above
    if popcount(row_bits(board.wall, row)) < ROWS - 1:
        return NO
    if row_bits(board.wall, row) == 31:
        return YES
    while colour < COLOURS - 1 and row_bits(spaces_of(board, colour, gray), row):
        colour += 1
    column = lowest_bit(~row_bits(board.wall, row))
    if column_bits(spaces_of(board, colour, gray), column) or not can_finish(board, row, colour, supply):
        return NO
    for above in range(row if gray else 0):
        # A higher line is tiled first, and may put the same colour into this column.
        if not board.wall & space_at(above, column) and can_finish(board, above, colour, supply):
            return MAYBE
    return MAYBE if line_room(board.lines, row) else YES


cdef inline bint may_use_every_tile(const State* state, Tiles supply) noexcept nogil:
    # Only if no tile reaches the lid: none on a floor, and no full line but the first.
    cdef int seat, line, room = 0
    for seat in range(state.players):
        if state.boards[seat].floor or full_lines(state.boards[seat].lines) >> 6:
            return False
        for line in range(ROWS):
            room += line + (line == 0) - line_count(state.boards[seat].lines, line)
    return total(supply) <= room


cdef inline Certainty is_last_round(const State* state) noexcept nogil:
    # Before a deal, this is about the round to come.
    cdef Tiles supply = tiles_on(&state.table), spare = state.bag + state.lid
    cdef Certainty found = NO, this_row
    cdef int seat, row
    if phase_of(state) == DEAL:
        supply = spare
        if total(spare) <= FACTORY_TILES * state.factories:
            spare = 0
    for seat in range(state.players):
        for row in range(ROWS):
            this_row = completes_row(&state.boards[seat], row, state.gray, supply)
            if this_row > found:
                found = this_row
    return MAYBE if found == NO and not spare and may_use_every_tile(state, supply) else found
