# Max^n to the end of a game that is sure to end with this round.
#
# `alphas` holds, by seat, what each player is sure of by another move earlier in the line. One player's gain limits the
# others' results, so it can cut a search off as in alpha-beta (shallow pruning). A cutoff on behalf of a player further
# up holds only if every move between fails for that player too; if not, it is searched again (speculative pruning).
from cpython.ref cimport PyObject
from libc.stdint cimport int16_t, uint32_t, uint64_t

from azul_core.machine.bits cimport least, load_shared, lowest_bit, mix, most, prefetch
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport (
    MAX_MOVES,
    Hand,
    MoveCode,
    colour_of,
    destination_of,
    pick_up,
    put_down,
    source_of,
    take_at,
    takes_from,
    takes_marker,
    tiles_taken,
)
from azul_core.rules.state cimport MAX_PLAYERS, State
from azul_core.rules.table cimport CENTER, distinct_sources, takes_left, tiles_on
from azul_core.rules.tiles cimport colours_in

from azul_search.clock cimport Clock
from azul_search.solver.endings cimport Endgame, digit_of, rank_after
from azul_search.solver.findings cimport UNBOUNDED, Finding, Results, assure, choose, each_seat, fails_low
from azul_search.solver.last_takes cimport Node, TakeCache, finish, is_nearly_over
from azul_search.solver.table cimport HashTable, bucket_of, probe, store


cdef enum:
    CLOCK_EVERY = 1024  # nodes
    NO_MOVE = 1023
    RANK_SCORE = 6  # in move ordering, for each sixteenth of a point that the mover's board gains
    HISTORY_BONUS = 1024
    HISTORY_MALUS = -256

# One thread's part of a solve.
cdef struct Worker:
    const Endgame* endgame
    HashTable table
    PyObject* clock
    const uint64_t* recalled  # set when another thread has solved the move that this one is on
    int thread
    bint any_ties
    bint stopped
    uint64_t nodes
    uint64_t next_look  # at the clock and the node limit
    uint64_t node_limit
    TakeCache last_takes
    int16_t history[MAX_PLAYERS << 10]


cdef inline bint must_stop(Worker* worker) noexcept nogil:
    if worker.nodes >= worker.next_look and not worker.stopped:
        worker.next_look = min(worker.nodes + CLOCK_EVERY, worker.node_limit)
        worker.stopped = (
            worker.nodes >= worker.node_limit
            or load_shared(worker.recalled)
            or (<Clock>worker.clock).expired(worker.thread == 0)
        )
    return worker.stopped


cdef inline uint64_t key_of(const Worker* worker, const Node* node) noexcept nogil:
    # Of a line that can take none of the colours left, all that matters is in the ending.
    cdef const State* state = &node.state
    cdef const Board* board
    cdef uint32_t wanted = colours_in(tiles_on(&state.table)) * 31, lines
    cdef uint64_t key = state.turn << 11 | takes_marker(state, CENTER) << 10 | state.table.sources, rest
    cdef int seat
    key = mix((key << 1 | worker.any_ties) << 32 | state.table.heaps[CENTER])
    for seat in range(state.players):
        board = &state.boards[seat]
        lines = board.accepts & wanted
        lines = (lines | lines >> 6 | lines >> 12 | lines >> 18 | lines >> 24) & 31
        # The product spreads the lines' bits six apart.
        rest = (node.endings[seat] - &worker.endgame.endings[seat][0]) << 8 | lines << 3 | board.floor_spaces
        key = mix(key ^ (rest << 32 | board.lines & (lines * 0x108421U & 0o01_01_01_01_01) * 63))
    return key


cdef inline int16_t* history_of(Worker* worker, const State* state, MoveCode move) noexcept nogil:
    cdef int take = (source_of(move) == CENTER) << 3 | least(tiles_taken(state, move), 7)
    return &worker.history[(state.turn << 4 | take) << 6 | move & 63]


cdef inline void learn(Worker* worker, const State* state, MoveCode move, int aim) noexcept nogil:
    cdef int16_t* score = history_of(worker, state, move)
    score[0] += aim - score[0] >> 4


cdef inline int order_moves(Worker* worker, const Node* node, MoveCode first, int* ranked) noexcept nogil:
    # Each is a score above the move's 10 bits, best first.
    cdef const State* state = &node.state
    cdef const Board* board = &state.boards[state.turn]
    cdef uint32_t sources = distinct_sources(&state.table), choices
    cdef MoveCode move
    cdef int source, spaces, rank, score, at, previous = -1, count = 0
    cdef bint is_last_take = sources == 1 << CENTER and takes_left(&state.table) <= state.players
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        spaces = board.floor_spaces + takes_marker(state, source)
        choices = takes_from(state.table.heaps[source], board)
        while choices:
            move = take_at(source, lowest_bit(choices))
            choices &= choices - 1
            rank = rank_after(
                board, node.endings[state.turn], spaces, colour_of(move), tiles_taken(state, move), destination_of(move)
            )
            if is_last_take and previous == rank << 3 | colour_of(move):
                continue  # nothing is left of a last take but its rank
            previous = rank << 3 | colour_of(move)
            score = RANK_SCORE * rank + history_of(worker, state, move)[0] + ((move == first) << 19)
            score = score * 1024 + (move ^ 1023)
            at = count
            while at and ranked[at - 1] < score:
                ranked[at] = ranked[at - 1]
                at -= 1
            ranked[at] = score
            count += 1
    return count


cdef inline MoveCode move_in(int ranked) noexcept nogil:
    return ~ranked & 1023


cdef inline void make_move(const Worker* worker, Node* child, const Node* node, MoveCode move) noexcept nogil:
    cdef int seat = node.state.turn, line = destination_of(move)
    cdef int filled = tiles_taken(&node.state, move) >= line_room(node.state.boards[seat].lines, line)
    cdef Hand hand
    child[0] = node[0]
    hand = pick_up(&child.state, &node.state, source_of(move), colour_of(move))
    put_down(&child.state, &child.state, hand, line)
    child.endings[seat] = node.endings[seat] + (digit_of(line, hand.colour) & -filled)
    child.key = 0
    if not is_nearly_over(&child.state):
        child.key = key_of(worker, child) | 1
        prefetch(bucket_of(&worker.table, child.key))


cdef inline bint cuts_off(Finding* found, int mover, int assured, const Results* alphas) noexcept nogil:
    found.low = each_seat(-UNBOUNDED)
    found.high = each_seat(UNBOUNDED)
    found.complete = False
    assure(found, mover, assured)
    return fails_low(&found.high, alphas)


cdef inline void search_moves(
    Worker* worker, const Node* node, Results alphas, MoveCode first, Finding* found
) noexcept nogil:
    cdef Finding children[MAX_MOVES]
    cdef int ranked[MAX_MOVES]
    cdef const State* state = &node.state
    cdef Results below = alphas
    cdef Finding* child
    cdef Node nodes[2]
    cdef int me = state.turn, count = order_moves(worker, node, first, ranked), assured = -UNBOUNDED, at, seat
    cdef bint again = False
    while True:
        make_move(worker, &nodes[0], node, move_in(ranked[0]))
        for at in range(count):
            child = &children[at]
            if at + 1 < count:  # one ahead, so that its entry has time to arrive
                make_move(worker, &nodes[at + 1 & 1], node, move_in(ranked[at + 1]))
            if again and (child.complete or child.high.of[me] < assured):
                continue
            solve(worker, &nodes[at & 1], below, child)
            child.move = move_in(ranked[at])
            if worker.stopped:
                return
            if child.low.of[me] <= assured:
                continue
            assured = child.low.of[me]
            if cuts_off(found, me, assured, &alphas):
                found.move = child.move
                learn(worker, state, child.move, HISTORY_BONUS)
                for seat in range(least(at, 8)):
                    learn(worker, state, children[seat].move, HISTORY_MALUS)
                return
            for seat in range(MAX_PLAYERS):
                # A cutoff for a player whom the best move so far does not fail would most likely be searched again.
                below.of[seat] = -UNBOUNDED if again or child.high.of[seat] >= alphas.of[seat] else alphas.of[seat]
            below.of[me] = assured if again else most(assured, alphas.of[me])
        choose(found, children, count, me, state.players, assured, worker.any_ties)
        if found.complete or fails_low(&found.high, &alphas):
            break
        again = True
        below = each_seat(-UNBOUNDED)
        below.of[me] = assured
    if found.complete:
        learn(worker, state, found.move, HISTORY_BONUS)


cdef inline void solve(Worker* worker, const Node* node, Results alphas, Finding* found) noexcept nogil:
    # The finding is complete, or fails low. It means nothing if the worker has stopped.
    cdef MoveCode first = NO_MOVE
    worker.nodes += 1
    if not node.key:
        finish(&worker.last_takes, node, worker.any_ties, found)
        return
    if must_stop(worker):
        return
    if probe(&worker.table, node.key, found):
        if found.complete or fails_low(&found.high, &alphas):
            return
        first = found.move
    search_moves(worker, node, alphas, first, found)
    if not worker.stopped:
        store(&worker.table, node.key, found, takes_left(&node.state.table))
