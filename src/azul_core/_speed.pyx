"""The loops that measure the rules alone: perft and random games."""
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport align_to_cache_line, barrier, lowest_bit, popcount
from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.position cimport Position
from azul_core.rules.deal cimport new_game, usual_factories
from azul_core.rules.lines cimport FLOOR
from azul_core.rules.movegen cimport MAX_MOVES, Hand, MoveCode, draft, legal_moves, pick_up, put_down, takes_from
from azul_core.rules.random_play cimport play_out
from azul_core.rules.state cimport State, copy_state
from azul_core.rules.tiles cimport colour_at


cdef enum:
    MAX_TAKES = MAX_MOVES // 6

cdef struct Take:
    Hand hand
    uint32_t destinations


cdef inline int list_takes(const State* state, Take* takes, State* holdings) noexcept nogil:
    # Each take, and the state with its tiles picked up.
    cdef uint32_t sources = state.table.sources, choices
    cdef int source, colour, count = 0
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        choices = takes_from(state.table.heaps[source], &state.boards[state.turn])
        while choices:
            colour = colour_at(lowest_bit(choices))
            copy_state(&holdings[count], state)
            takes[count] = Take(pick_up(&holdings[count], state, source, colour), choices >> 6 * colour & 63)
            choices &= ~(63U << 6 * colour)
            count += 1
    return count


cdef inline void play_leaf(State* leaf, const State* holding, Hand hand, int destination) noexcept nogil:
    copy_state(leaf, holding)
    put_down(leaf, holding, hand, destination)
    barrier(leaf)


cdef uint64_t play_leaves(const State* state) noexcept nogil:
    # Tiles are picked up once for all their destinations, and in a pass of their own: to copy a state that has just
    # been changed stalls the processor.
    cdef Take takes[MAX_TAKES]
    cdef State room[MAX_TAKES + 2]
    # A store that straddles two pages would halve the speed.
    cdef State* leaf = <State*>align_to_cache_line(room)
    cdef State* holdings = leaf + 1
    cdef const State* holding
    cdef Hand hand
    cdef uint64_t leaves = 0
    cdef uint32_t destinations
    cdef int index
    for index in range(list_takes(state, takes, holdings)):
        holding, hand, destinations = &holdings[index], takes[index].hand, takes[index].destinations
        leaves += popcount(destinations)
        # Spelled out, so that each destination's shifts and masks are constants.
        if destinations & 1:
            play_leaf(leaf, holding, hand, 0)
        if destinations & 2:
            play_leaf(leaf, holding, hand, 1)
        if destinations & 4:
            play_leaf(leaf, holding, hand, 2)
        if destinations & 8:
            play_leaf(leaf, holding, hand, 3)
        if destinations & 16:
            play_leaf(leaf, holding, hand, 4)
        play_leaf(leaf, holding, hand, FLOOR)
    return leaves


cdef long long count_leaves(const State* state, int depth) except -1 nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef State child
    cdef long long leaves = 0
    cdef int index
    if depth == 1:
        return play_leaves(state)
    if not state.table.sources:
        return 0
    if depth == 4:  # often enough for Ctrl-C, too seldom to be measured
        with gil:
            PyErr_CheckSignals()
    for index in range(legal_moves(state, moves)):
        copy_state(&child, state)
        draft(&child, moves[index])
        leaves += count_leaves(&child, depth - 1)
    return leaves


def perft(Position position not None, int depth):
    cdef long long leaves = 1
    if depth > 0:
        with nogil:
            leaves = count_leaves(&position.state, depth)
    return leaves


def random_games(int players, uint64_t games, uint64_t seed):
    """Plays whole games of uniformly random moves, and returns the number of moves."""
    cdef Rng rng = seeded_rng(seed)
    cdef State start, state
    cdef uint64_t moves = 0, _game
    if not 2 <= players <= 4:
        raise ValueError("A game has 2 to 4 players")
    with nogil:
        new_game(&start, players, usual_factories(players), False, True)
        for _game in range(games):
            state = start
            moves += play_out(&state, &rng)
    return moves
