# Where a played-out game's points came from. points.py reads the same layout.
from libc.stdint cimport int16_t
from libc.string cimport memset

from azul_core.machine.bits cimport popcount
from azul_core.rules.board cimport Board, bonus, spaces_of, tile_line
from azul_core.rules.movegen cimport PLACEMENT, MoveCode, colour_of, destination_of, draft, source_of
from azul_core.rules.projection cimport Tiling, best_tiling
from azul_core.rules.state cimport OVER, State, phase_of
from azul_core.rules.wall cimport ROWS, column_bits, row_bits, space_at


# One seat's. The arrays hold 1 for what is complete or filled at the game's end.
cdef struct Ledger:
    int16_t score  # with the bonuses
    int16_t floors  # the points that they really took, as a score stops at 0
    int16_t rows[5]
    int16_t columns[5]
    int16_t colours[5]
    int16_t spaces[25]


cdef inline void add_floors(State state, MoveCode move, int* floors) noexcept nogil:
    # For a move that closes the round. No choice is left after it, so the best tiling is the only one.
    cdef Tiling tiling
    cdef int seat, line
    if source_of(move) == PLACEMENT:
        tile_line(&state.boards[state.turn], colour_of(move), destination_of(move), True)
    else:
        draft(&state, move)
    for seat in range(state.players):
        memset(&tiling, 0, sizeof(Tiling))
        best_tiling(&state.boards[seat], state.gray, False, &tiling)
        floors[seat] += state.boards[seat].score - tiling.board.score
        for line in range(ROWS):
            floors[seat] += tiling.points[line]


cdef inline void fill_ledger(const State* end, int seat, int floors, Ledger* ledger) noexcept nogil:
    cdef const Board* board = &end.boards[seat]
    cdef int index, column
    ledger.score = board.score + (0 if phase_of(end) == OVER else bonus(board, end.gray))
    ledger.floors = floors
    for index in range(ROWS):
        ledger.rows[index] = row_bits(board.wall, index) == 31
        ledger.columns[index] = column_bits(board.wall, index) == 31
        ledger.colours[index] = popcount(spaces_of(board, index, end.gray)) == ROWS
        for column in range(ROWS):
            ledger.spaces[5 * index + column] = board.wall & space_at(index, column) != 0
