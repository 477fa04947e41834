# Searches a game that is sure to end with this round to its end. choices.pxd says how each player chooses.
from cpython.ref cimport PyObject
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport load_shared, lowest_bit, mix, prefetch
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport (
    MAX_MOVES,
    Hand,
    MoveCode,
    colour_of,
    destination_of,
    move_code,
    pick_up,
    put_down,
    source_of,
    takes_marker,
    tiles_taken,
)
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER, distinct_sources, takes_left, tiles_on
from azul_core.rules.tiles cimport colour_at, colours_in

from azul_search.clock cimport Clock
from azul_search.solver.choices cimport Choosers, Option, choose
from azul_search.solver.destinations cimport DestinationCache, good_destinations
from azul_search.solver.endings cimport Endgame, Ending, digit_of, worthwhile
from azul_search.solver.last_takes cimport Caches, Node, finish, is_nearly_over
from azul_search.solver.table cimport HashTable, bucket_of, probe, store


cdef enum:
    CLOCK_EVERY = 1024  # nodes

# One thread's part of a solve.
cdef struct Worker:
    const Endgame* endgame
    Choosers choosers
    HashTable table
    PyObject* clock
    const uint64_t* recalled  # set when another thread has solved the move that this one is on
    int thread
    bint stopped
    uint64_t nodes
    uint64_t next_look  # at the clock and the node limit
    uint64_t node_limit
    Caches caches
    DestinationCache destinations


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
    key = mix(key << 32 | state.table.heaps[CENTER])
    for seat in range(state.players):
        board = &state.boards[seat]
        lines = board.accepts & wanted
        lines = (lines | lines >> 6 | lines >> 12 | lines >> 18 | lines >> 24) & 31
        # The product spreads the lines' bits six apart.
        rest = (node.endings[seat] - &worker.endgame.endings[seat][0]) << 8 | lines << 3 | board.floor_spaces
        key = mix(key ^ (rest << 32 | board.lines & (lines * 0x108421U & 0o01_01_01_01_01) * 63))
    return key


cdef inline int list_moves(Worker* worker, const Node* node, Option* options) noexcept nogil:
    # Those that may be best.
    cdef const State* state = &node.state
    cdef const Board* board = &state.boards[state.turn]
    cdef const Ending* ending = node.endings[state.turn]
    cdef uint32_t accepts = worthwhile(board, tiles_on(&state.table), worker.endgame.harmless[state.turn])
    cdef uint32_t sources = distinct_sources(&state.table), colours, lines
    cdef int source, colour, later = (takes_left(&state.table) - 1) // state.players, count = 0
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        colours = colours_in(state.table.heaps[source])
        while colours:
            colour = colour_at(lowest_bit(colours))
            colours &= colours - 1
            lines = accepts >> 6 * colour & 63
            if later <= 1:  # the mover's takes after this one, at most
                lines = good_destinations(&worker.destinations, state, ending, source, colour, not later)
            while lines:
                options[count].move = move_code(source, colour, lowest_bit(lines))
                lines &= lines - 1
                count += 1
    return count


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


cdef inline int solve_moves(Worker* worker, const Node* node, Option* options) noexcept nogil:
    # Lists and values the moves, and counts them. They mean nothing if the worker has stopped.
    cdef Node children[2]
    cdef MoveCode move
    cdef int step, following, count = list_moves(worker, node, options)
    # Threads on one move gain from each other only if they go different ways.
    cdef int at = mix(worker.thread + node.key) % count if worker.thread else 0
    make_move(worker, &children[0], node, options[at].move)
    for step in range(count):
        following = at + 1 if at + 1 < count else 0
        if step + 1 < count:  # one ahead, so that its entry has time to arrive
            make_move(worker, &children[step + 1 & 1], node, options[following].move)
        move = options[at].move
        solve(worker, &children[step & 1], &options[at])
        options[at].move, at = move, following
        if worker.stopped:
            break
    return count


cdef inline void solve(Worker* worker, const Node* node, Option* found) noexcept nogil:
    cdef Option options[MAX_MOVES]
    cdef int count
    worker.nodes += 1
    if not node.key:
        found[0] = finish(&worker.caches, node, &worker.choosers)
    elif not must_stop(worker) and not probe(&worker.table, node.key, found):
        count = solve_moves(worker, node, options)
        if not worker.stopped:
            found[0] = choose(options, count, node.state.turn, &worker.choosers)
            store(&worker.table, node.key, found, takes_left(&node.state.table))
