# To rate every move is most of a playout's cost, and most kinds of move are poor all through a search. So each thread
# keeps how far each kind has fallen short of the best move, and a new node rates only the kinds that come close.
from libc.stdint cimport uint8_t

from azul_core.machine.bits cimport clamp, least
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, destination_of, source_of, tiles_taken
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER

from azul_search.mcts.nodes cimport BLOCK_EDGES, Edge, Tuning


cdef enum:
    UNSEEN = 0
    A_POINT = 16  # in a shortfall
    WORST = 255

cdef struct MoveFilter:
    uint8_t shortfalls[1 << 16]  # by kind_of(); 1 is the best move's


cdef inline int kind_of(const State* state, MoveCode move) noexcept nogil:
    # For a draft move. Rounds take turns at two halves, since a move's worth changes with the walls.
    cdef int taken = least(tiles_taken(state, move), 7)
    cdef int room = line_room(state.boards[state.turn].lines, destination_of(move))
    cdef int mover = (state.round & 1) << 2 | state.turn
    return mover << 13 | (source_of(move) == CENTER) << 12 | taken << 9 | room << 6 | move & 63


cdef inline int keep_likely(
    const MoveFilter* move_filter, const State* state, MoveCode* moves, int count, const Tuning* tuning
) noexcept nogil:
    # Of more moves than a block holds, keeps at least that many. Returns how many.
    cdef uint8_t shortfalls[MAX_MOVES]
    cdef int i, kept, allowed = WORST
    for i in range(count):
        shortfalls[i] = move_filter.shortfalls[kind_of(state, moves[i])]
        allowed = least(allowed, <uint8_t>(shortfalls[i] - 1))  # UNSEEN wraps round
    allowed += <int>(tuning.likely_points * <int>A_POINT)
    while True:
        kept = 0
        for i in range(count):
            kept += shortfalls[i] <= allowed
        if kept >= BLOCK_EDGES:
            break
        allowed += A_POINT // 2
    kept = 0
    for i in range(count):
        moves[kept] = moves[i]
        kept += shortfalls[i] <= allowed
    return kept


cdef inline void update_filter(
    MoveFilter* move_filter, const State* state, const Edge* rated, int count
) noexcept nogil:
    cdef float best = rated[0].value.margin[state.turn]
    cdef uint8_t* usual
    cdef int i, shortfall, eighths
    for i in range(count):
        best = max(best, rated[i].value.margin[state.turn])
    for i in range(count):
        usual = &move_filter.shortfalls[kind_of(state, rated[i].move)]
        shortfall = clamp(1 + <int>(<int>A_POINT * (best - rated[i].value.margin[state.turn])), 1, WORST)
        # Good news counts for more than bad, since a kind that is passed over seldom gets another chance.
        eighths = 8 if usual[0] == UNSEEN else 4 if shortfall < usual[0] else 1
        usual[0] += (shortfall - usual[0]) * eighths + 4 >> 3
