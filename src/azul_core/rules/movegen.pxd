# Moves: their packed form, which are legal, and what they do.
from libc.stdint cimport uint16_t, uint32_t

from azul_core.machine.bits cimport least, lowest_bit
from azul_core.rules.board cimport FLOOR_SPACES, Board, drop, fill_line, legal_columns, tile_line
from azul_core.rules.lines cimport full_lines, line_at
from azul_core.rules.state cimport DRAFT, IN_CENTER, Phase, State, close_round, next_seat
from azul_core.rules.table cimport CENTER, distinct_sources, take
from azul_core.rules.tiles cimport Tiles, colour_at, colours_in, count_of


# source << 6 | colour << 3 | destination. A gray placement is PLACEMENT << 6 | line << 3 | column.
ctypedef uint16_t MoveCode

cdef enum:
    PLACEMENT = 10
    MOVE_CODES = 11 << 6
    MAX_MOVES = 256  # 9 factories of 4 colours and a center of 5, each to 6 destinations, make 246

cdef struct Hand:
    int seat
    int colour
    int count


cdef inline MoveCode move_code(int source, int colour, int destination) noexcept nogil:
    return source << 6 | colour << 3 | destination


cdef inline int source_of(MoveCode move) noexcept nogil:
    return move >> 6


cdef inline int colour_of(MoveCode move) noexcept nogil:
    return move >> 3 & 7


cdef inline int destination_of(MoveCode move) noexcept nogil:
    return move & 7


cdef inline uint32_t takes_from(Tiles heap, const Board* board) noexcept nogil:
    # Bit 6 * colour + destination for each legal move from this heap.
    return colours_in(heap) * 63 & board.accepts


cdef inline MoveCode take_at(int source, int bit) noexcept nogil:
    # The move for a bit of takes_from().
    return (source << 6) + bit + 2 * colour_at(bit)


cdef inline int line_due(const State* state) noexcept nogil:
    # The line that the player to move must tile, in the tiling phase.
    return line_at(lowest_bit(full_lines(state.boards[state.turn].lines)))


cdef inline int moves_from(const State* state, uint32_t sources, MoveCode* moves) noexcept nogil:
    cdef const Board* board = &state.boards[state.turn]
    cdef int count = 0, source, line
    cdef uint32_t choices
    if not sources and full_lines(board.lines):
        line = line_due(state)
        choices = legal_columns(board, line, state.gray)
        while choices:
            moves[count] = move_code(PLACEMENT, line, lowest_bit(choices))
            count += 1
            choices &= choices - 1
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        choices = takes_from(state.table.heaps[source], board)
        while choices:
            moves[count] = take_at(source, lowest_bit(choices))
            count += 1
            choices &= choices - 1
    return count


cdef inline int legal_moves(const State* state, MoveCode* moves) noexcept nogil:
    # Fills `moves`, which has room for MAX_MOVES, and returns their number: 0 before a deal and after the end.
    return moves_from(state, state.table.sources, moves)


cdef inline int distinct_moves(const State* state, MoveCode* moves) noexcept nogil:
    # As legal_moves(), with identical factories counted once.
    return moves_from(state, distinct_sources(&state.table), moves)


cdef inline int tiles_taken(const State* state, MoveCode move) noexcept nogil:
    return 0 if source_of(move) == PLACEMENT else count_of(state.table.heaps[source_of(move)], colour_of(move))


cdef inline bint takes_marker(const State* state, int source) noexcept nogil:
    return (source == CENTER) & (state.marker == IN_CENTER)


cdef inline Hand pick_up(State* holding, const State* before, int source, int colour) noexcept nogil:
    # The first half of a draft move, which passes the turn. `holding` is `before` itself or a copy of it: to read from
    # a copy that has just been written is slow.
    cdef int seat = before.turn, first = takes_marker(before, source)
    holding.boards[seat].floor_spaces = least(before.boards[seat].floor_spaces + first, FLOOR_SPACES)
    holding.marker = before.marker + first * (seat - IN_CENTER)
    holding.turn = next_seat(before, seat)
    return Hand(seat, colour, take(&holding.table, source, colour))


cdef inline void put_down(State* after, const State* holding, Hand hand, int destination) noexcept nogil:
    # The second half. `after` is `holding` itself or a copy of it.
    cdef Board board = holding.boards[hand.seat]
    after.lid = holding.lid + drop(&board, hand.colour, fill_line(&board, destination, hand.colour, hand.count))
    after.boards[hand.seat].lines = board.lines
    after.boards[hand.seat].accepts = board.accepts
    after.boards[hand.seat].floor = board.floor
    after.boards[hand.seat].floor_spaces = board.floor_spaces


cdef inline void draft(State* state, MoveCode move) noexcept nogil:
    # A legal draft move alone: no wall is tiled, even if the table is now empty.
    cdef Hand hand = pick_up(state, state, source_of(move), colour_of(move))
    put_down(state, state, hand, destination_of(move))


cdef inline Phase play(State* state, MoveCode move) noexcept nogil:
    # Any legal move, with the end of the round if it brings that. Returns the new phase.
    if source_of(move) == PLACEMENT:
        state.lid += tile_line(&state.boards[state.turn], colour_of(move), destination_of(move), True)
    else:
        draft(state, move)
    return DRAFT if state.table.sources else close_round(state)


cdef inline bint is_legal(const State* state, MoveCode move) noexcept nogil:
    # For any well-formed code, in any phase.
    cdef const Board* board = &state.boards[state.turn]
    if source_of(move) != PLACEMENT:
        return takes_from(state.table.heaps[source_of(move)], board) >> 6 * colour_of(move) + destination_of(move) & 1
    if state.table.sources or not full_lines(board.lines) or line_due(state) != colour_of(move):
        return False
    return legal_columns(board, colour_of(move), True) >> destination_of(move) & 1
