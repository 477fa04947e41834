# A whole position, and how a round and a game end. Seats count from 0 here.
from libc.stdint cimport int8_t, uint8_t, uint16_t, uint32_t

from azul_core.machine.bits cimport copy_bytes, least, lowest_bit, most
from azul_core.rules.board cimport Board, bonus, legal_columns, pay_floor, reopen, spill_line, tile_line
from azul_core.rules.lines cimport full_lines, line_at
from azul_core.rules.table cimport Table
from azul_core.rules.tiles cimport Tiles
from azul_core.rules.wall cimport full_rows


cdef enum:
    MAX_PLAYERS = 4
    IN_CENTER = -1  # the marker, before anyone takes it
    ROUND_LIMIT = 30  # matches, self-play and playouts stop a game after this round
    MAX_ROUND = 10000  # the count stops here
    RANKS_A_POINT = 16  # room below a point for a difference in rows of either sign

cdef enum Phase:
    DRAFT
    TILING
    DEAL
    OVER

# No padding, and all that is unused is 0, so equal positions have equal bytes.
cdef struct State:
    Table table
    Tiles bag
    Tiles lid
    uint16_t round
    uint8_t players
    uint8_t turn
    int8_t marker
    uint8_t starter
    uint8_t factories
    uint8_t gray
    uint32_t rows_break_ties
    Board boards[4]  # last, so that a copy can stop after the seats in use


cdef inline void copy_state(State* into, const State* state) noexcept nogil:
    # With 2 players the unused boards of `into` stay as they were.
    copy_bytes(into, state, sizeof(State) - 2 * sizeof(Board))
    if state.players > 2:
        copy_bytes(&into.boards[2], &state.boards[2], 2 * sizeof(Board))


cdef inline int next_seat(const State* state, int seat) noexcept nogil:
    return (seat + 1) & -<int>(seat + 1 != state.players)


cdef inline bint game_ends(const State* state) noexcept nogil:
    # Asked once the walls are tiled and the floors paid.
    cdef int seat, rows = 0
    for seat in range(state.players):
        rows |= full_rows(state.boards[seat].wall)
    return rows or not state.bag | state.lid


cdef inline Phase phase_of(const State* state) noexcept nogil:
    cdef int seat
    if state.table.sources:
        return DRAFT
    for seat in range(state.players):
        if full_lines(state.boards[seat].lines):
            return TILING
    return OVER if game_ends(state) else DEAL


cdef inline int next_starter(const State* state) noexcept nogil:
    return state.starter if state.marker == IN_CENTER else state.marker


cdef inline void add_bonuses(State* state) noexcept nogil:
    cdef int seat
    for seat in range(state.players):
        state.boards[seat].score += bonus(&state.boards[seat], state.gray)


cdef inline Phase close_round(State* state) noexcept nogil:
    # For an empty table: tiles the walls up to the next gray choice and, past the last one, pays the floors.
    cdef Board* board
    cdef int seat, line, columns
    cdef uint32_t due
    for seat in range(state.players):
        board = &state.boards[seat]
        due = full_lines(board.lines)
        while due:
            line = line_at(lowest_bit(due))
            due &= due - 1
            columns = legal_columns(board, line, state.gray)
            if not state.gray:
                state.lid += tile_line(board, line, lowest_bit(columns), False)
            elif not columns:
                state.lid += spill_line(board, line)
            else:
                reopen(board, True)
                state.turn = seat
                return TILING
        reopen(board, state.gray)
    for seat in range(state.players):
        state.lid += pay_floor(&state.boards[seat])
    state.starter = next_starter(state)
    state.turn = state.starter
    state.marker = IN_CENTER
    if game_ends(state):
        add_bonuses(state)
        return OVER
    state.round = least(state.round + 1, MAX_ROUND)
    return DEAL


cdef inline int final_rank(const State* state, int score, int rows) noexcept nogil:
    # The highest rank wins, and equal ranks share the win.
    return RANKS_A_POINT * score + rows * <int>state.rows_break_ties


cdef inline int winners(const State* state) noexcept nogil:
    # A bit for each winning seat, once the bonuses are in the scores.
    cdef int ranks[MAX_PLAYERS]
    cdef int seat, best = 0, seats = 0
    for seat in range(state.players):
        ranks[seat] = final_rank(state, state.boards[seat].score, full_rows(state.boards[seat].wall))
        best = most(best, ranks[seat])
    for seat in range(state.players):
        seats |= (ranks[seat] == best) << seat
    return seats
