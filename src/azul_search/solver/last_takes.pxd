# The end of a game, once no player has two takes left. It is worked out without playing them.
from libc.stdint cimport uint64_t

from azul_core.machine.bits cimport least, lowest_bit, mix, most, popcount
from azul_core.rules.board cimport Board
from azul_core.rules.movegen cimport takes_marker
from azul_core.rules.state cimport MAX_PLAYERS, RANKS_A_POINT, State, next_seat
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport Tiles, colour_at, colours_in, count_of

from azul_search.solver.choices cimport Choosers, Option, choose, sure_of_result
from azul_search.solver.endings cimport Ending, best_last_take, rank_of


cdef enum:
    TAKE_BITS = 11
    END_BITS = 13

cdef struct Node:
    State state
    const Ending* endings[MAX_PLAYERS]  # of each board, if it fills no more lines
    uint64_t key  # 0 if the round is nearly over

cdef struct CachedEnd:
    uint64_t key
    Option found

# The same boards meet the same last tiles again and again, and many lines end with the same ranks to choose from.
cdef struct Caches:
    uint64_t takes[1 << TAKE_BITS]  # a key above a rank's 16 bits
    CachedEnd ends[1 << END_BITS]

cdef struct LastTakes:
    int count
    int seats[MAX_PLAYERS]  # in turn
    int ranks[MAX_PLAYERS][MAX_PLAYERS]  # by turn and take
    int finals[MAX_PLAYERS]  # by seat


cdef inline bint is_nearly_over(const State* state) noexcept nogil:
    if state.table.sources & ~(1U << CENTER):
        return False
    return popcount(colours_in(state.table.heaps[CENTER])) <= state.players


cdef inline Option final_option(const int* ranks, const Choosers* choosers) noexcept nogil:
    cdef Option found
    cdef int seat, rival, first = -1, second = -1, winners = 0
    for seat in range(choosers.players):
        second, first = most(second, least(first, ranks[seat])), most(first, ranks[seat])
    for seat in range(choosers.players):
        winners += ranks[seat] == first
    for seat in range(MAX_PLAYERS):
        found.value.win[seat] = found.value.margin[seat] = 0
    for seat in range(choosers.players):
        rival = second if ranks[seat] == first else first
        found.value.win[seat] = <float>(ranks[seat] == first) / winners
        found.value.margin[seat] = ranks[seat] // <int>RANKS_A_POINT - rival // <int>RANKS_A_POINT
    found.move, found.sure = 0, sure_of_result(&found.value, choosers.asker)
    return found


cdef inline int best_take(Caches* caches, const Node* node, int seat, int colour) noexcept nogil:
    cdef const Board* board = &node.state.boards[seat]
    cdef int spaces = board.floor_spaces + (takes_marker(&node.state, CENTER) & (seat == node.state.turn))
    cdef int tiles = count_of(node.state.table.heaps[CENTER], colour) << 3 | colour
    cdef uint64_t key = <uint64_t>board.lines << 14 | tiles << 6 | spaces << 2 | seat
    cdef uint64_t* entry = &caches.takes[key * 0xD6E8FEB86659FD93ULL >> 64 - TAKE_BITS]
    if entry[0] >> 16 != key:
        entry[0] = key << 16 | best_last_take(board, node.endings[seat], spaces, colour, tiles >> 3)
    return entry[0] & 0xFFFF


cdef inline Option share_out(LastTakes* takes, int turn, int left, const Choosers* choosers) noexcept nogil:
    # `left` has a bit for each take that is still there.
    cdef Option options[MAX_PLAYERS]
    cdef int take, count = 0
    if turn == takes.count:
        return final_option(takes.finals, choosers)
    if turn == takes.count - 1:
        takes.finals[takes.seats[turn]] = takes.ranks[turn][lowest_bit(left)]
        return final_option(takes.finals, choosers)
    for take in range(takes.count):
        if left >> take & 1:
            takes.finals[takes.seats[turn]] = takes.ranks[turn][take]
            options[count] = share_out(takes, turn + 1, left ^ 1 << take, choosers)
            options[count].move = take << 3
            count += 1
    return choose(options, count, takes.seats[turn], choosers)


cdef inline Option finish(Caches* caches, const Node* node, const Choosers* choosers) noexcept nogil:
    # For a position that is nearly over. It finds no move.
    cdef const State* state = &node.state
    cdef Tiles colours = colours_in(state.table.heaps[CENTER]), left
    cdef LastTakes takes
    cdef CachedEnd* cached
    cdef int turn, take, seat = state.turn
    takes.count = popcount(colours)
    cdef uint64_t key = takes.count << 2 | seat, ranks
    for turn in range(state.players):
        takes.seats[turn], left = seat, colours
        ranks = takes.finals[seat] = rank_of(node.endings[seat], state.boards[seat].floor_spaces)
        for take in range(takes.count if turn < takes.count else 0):
            takes.ranks[turn][take] = best_take(caches, node, seat, colour_at(lowest_bit(left)))
            ranks = (ranks << 16 if take else 0) | takes.ranks[turn][take]
            left &= left - 1
        key = mix(key + 0x9E3779B97F4A7C15ULL) ^ ranks
        seat = next_seat(state, seat)
    key = mix(key) | 1
    cached = &caches.ends[key >> 64 - END_BITS]
    if cached.key != key:
        cached.key, cached.found = key, share_out(&takes, 0, (1 << takes.count) - 1, choosers)
    return cached.found
