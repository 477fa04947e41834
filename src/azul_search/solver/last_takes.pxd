# The last three takes of a game, worked out without playing them.
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport least, lowest_bit, most, popcount
from azul_core.rules.board cimport Board
from azul_core.rules.movegen cimport takes_marker
from azul_core.rules.state cimport MAX_PLAYERS, State, next_seat
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport Tiles, colour_at, colours_in, count_of

from azul_search.solver.endings cimport Ending, best_last_take, rank_after, rank_of
from azul_search.solver.findings cimport (
    NO_PLAYER,
    UNBOUNDED,
    Finding,
    Results,
    choose,
    prefers,
    result_of,
    results_of,
    set_final,
    widen_span,
)


cdef enum:
    CACHE_BITS = 11

cdef struct Node:
    State state
    const Ending* endings[MAX_PLAYERS]  # of each board, if it fills no more lines
    uint64_t key  # 0 if the round is nearly over

# The same boards meet the same last tiles again and again. An entry is its key above a rank's 16 bits.
cdef struct TakeCache:
    uint64_t entries[1 << CACHE_BITS]

# Two players share two colours, in one of two ways. Each way gives each of them a rank.
cdef struct LastTwo:
    int mover
    int last
    int movers[2]
    int lasts[2]


cdef inline bint is_nearly_over(const State* state) noexcept nogil:
    # Three takes at most are left, and no player has two.
    if state.table.sources & ~(1U << CENTER):
        return False
    return popcount(colours_in(state.table.heaps[CENTER])) <= least(state.players, 3)


cdef inline int best_take(TakeCache* cache, const Node* node, int seat, int colour) noexcept nogil:
    cdef const Board* board = &node.state.boards[seat]
    cdef int spaces = board.floor_spaces + (takes_marker(&node.state, CENTER) & (seat == node.state.turn))
    cdef int tiles = count_of(node.state.table.heaps[CENTER], colour) << 3 | colour
    cdef uint64_t key = <uint64_t>board.lines << 14 | tiles << 6 | spaces << 2 | seat
    cdef uint64_t* entry = &cache.entries[key * 0xD6E8FEB86659FD93ULL >> 64 - CACHE_BITS]
    if entry[0] >> 16 != key:
        entry[0] = key << 16 | best_last_take(&node.state, board, node.endings[seat], spaces, colour)
    return entry[0] & 0xFFFF


cdef inline Results results_by(const LastTwo* takes, int way, int earlier, int rank, const int* ranks) noexcept nogil:
    # `rank` is that of the seat `earlier`.
    cdef int final[MAX_PLAYERS]
    cdef int seat
    for seat in range(MAX_PLAYERS):
        final[seat] = rank if seat == earlier else ranks[seat]
        final[seat] = takes.movers[way] if seat == takes.mover else final[seat]
        final[seat] = takes.lasts[way] if seat == takes.last else final[seat]
    return results_of(final)


cdef inline void last_two(
    const LastTwo* takes, int earlier, int rank, const int* ranks, int players, bint any_ties, Finding* found
) noexcept nogil:
    cdef Results one = results_by(takes, 0, earlier, rank, ranks), other = results_by(takes, 1, earlier, rank, ranks)
    cdef Finding passed_over
    if prefers(&other, &one, takes.mover, players):
        one, other = other, one
    set_final(found, one)
    if any_ties and one.of[takes.mover] == other.of[takes.mover]:
        set_final(&passed_over, other)
        widen_span(found, &passed_over)


cdef inline int best_hope(const LastTwo* takes, int rank, int finished) noexcept nogil:
    # The most that the player before the last two gets with this rank. It is exact unless the next has a tie.
    cdef int one = result_of(takes.movers[0], takes.lasts[0], rank, finished)
    cdef int other = result_of(takes.movers[1], takes.lasts[1], rank, finished)
    return most(
        result_of(rank, takes.movers[0], takes.lasts[0], finished) if one >= other else -UNBOUNDED,
        result_of(rank, takes.movers[1], takes.lasts[1], finished) if other >= one else -UNBOUNDED,
    )


cdef inline void last_three(
    TakeCache* cache, const Node* node, const int* colours, const int* ranks, bint any_ties, Finding* found
) noexcept nogil:
    # The mover's best destination need not be the best move: with fewer points, another player becomes the target.
    cdef const State* state = &node.state
    cdef int me = state.turn, you = next_seat(state, me), last = next_seat(state, you)
    cdef const Board* board = &state.boards[me]
    cdef Finding children[3 * 6]
    cdef LastTwo rest[3]
    cdef int mine[3]
    cdef int yours[3]
    cdef int lasts[3]
    cdef int hopes[3]
    cdef uint32_t lines
    cdef int at, one, other, rival, rank, taken, count = 0, assured = -UNBOUNDED
    cdef int spaces = board.floor_spaces + takes_marker(state, CENTER)
    cdef int finished = ranks[next_seat(state, last)] if state.players == 4 else NO_PLAYER
    for at in range(3):
        mine[at] = best_take(cache, node, me, colours[at])
        yours[at] = best_take(cache, node, you, colours[at])
        lasts[at] = best_take(cache, node, last, colours[at])
    for at in range(3):
        one, other = at == 0, 2 - (at == 2)
        rest[at].mover, rest[at].movers[0], rest[at].movers[1] = you, yours[one], yours[other]
        rest[at].last, rest[at].lasts[0], rest[at].lasts[1] = last, lasts[other], lasts[one]
        hopes[at] = best_hope(&rest[at], mine[at], finished)
    while True:
        at = hopes[1] > hopes[0]
        at = 2 if hopes[2] > hopes[at] else at
        if hopes[at] < assured:
            break
        hopes[at] = -UNBOUNDED - 1
        last_two(&rest[at], me, mine[at], ranks, state.players, any_ties, &children[count])
        children[count].move = 0
        assured = most(assured, children[count].low.of[me])
        count += 1
    for at in range(3):
        rival = least(most(rest[at].movers[0], rest[at].lasts[0]), most(rest[at].movers[1], rest[at].lasts[1]))
        if result_of(mine[at] - 1, rival, finished, NO_PLAYER) < assured:
            continue
        lines = board.accepts >> 6 * colours[at] & 63
        taken = count_of(state.table.heaps[CENTER], colours[at])
        while lines:
            rank = rank_after(board, node.endings[me], spaces, colours[at], taken, lowest_bit(lines))
            lines &= lines - 1
            if (rank < mine[at]) & (best_hope(&rest[at], rank, finished) >= assured):
                last_two(&rest[at], me, rank, ranks, state.players, any_ties, &children[count])
                children[count].move = 0
                assured = most(assured, children[count].low.of[me])
                count += 1
    if count == 1:
        found[0] = children[0]
    else:
        choose(found, children, count, me, state.players, assured, any_ties)


cdef inline void finish(TakeCache* cache, const Node* node, bint any_ties, Finding* found) noexcept nogil:
    # For a position that is nearly over. It finds no move.
    cdef const State* state = &node.state
    cdef Tiles left = colours_in(state.table.heaps[CENTER])
    cdef LastTwo takes
    cdef int ranks[MAX_PLAYERS]
    cdef int colours[3]
    cdef int seat, way, count = 0
    for seat in range(MAX_PLAYERS):
        ranks[seat] = NO_PLAYER
        if seat < state.players:
            ranks[seat] = rank_of(node.endings[seat], state.boards[seat].floor_spaces)
    while left:
        colours[count] = colour_at(lowest_bit(left))
        left &= left - 1
        count += 1
    if count == 3:
        last_three(cache, node, colours, ranks, any_ties, found)
    elif count == 2:
        takes.mover = state.turn
        takes.last = next_seat(state, state.turn)
        for way in range(2):
            takes.movers[way] = best_take(cache, node, takes.mover, colours[way])
            takes.lasts[way] = best_take(cache, node, takes.last, colours[1 - way])
        last_two(&takes, 0, ranks[0], ranks, state.players, any_ties, found)
    else:
        if count:
            ranks[state.turn] = best_take(cache, node, state.turn, colours[0])
        set_final(found, results_of(ranks))
