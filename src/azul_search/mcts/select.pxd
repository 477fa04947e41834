# Which edge of a locked node a playout takes. Each function gives NULL if none can be taken now.
from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport uint32_t, uint64_t
from libcpp.algorithm cimport partial_sort

from azul_core.machine.bits cimport least
from azul_core.rules.movegen cimport MAX_MOVES

from azul_search.mcts.expand cimport add_deal, sort_key
from azul_search.mcts.nodes cimport (
    GROWING,
    SETTLED,
    Arena,
    Block,
    Cursor,
    Edge,
    Proof,
    Tuning,
    edges_of,
    next_edge,
    trust,
)
from azul_search.solver.choices cimport SURE_LOSS, SURE_WIN, worth_to
from azul_search.worth cimport HOPELESS


cdef enum:
    MAX_DEALS = 250  # of one round's end

cdef struct Choice:
    Edge* edge
    const Edge* settled  # the best move passed over because it is settled
    bint all_tried


cdef inline bint is_available(const Edge* edge, Proof done) noexcept nogil:
    return edge.proof < done and edge.child != GROWING


cdef inline Choice choose_move(
    const Arena* arena, Block* node, int seat, Proof done, const Tuning* tuning
) noexcept nogil:
    # PUCT, among the moves with less proof than `done`.
    cdef Choice choice = Choice(NULL, NULL, True)
    cdef Cursor cursor = edges_of(arena, node)
    cdef Edge* edge
    cdef float urge = tuning.exploration / 65535 * node.scale * sqrtf(<float>node.visits + 1)
    cdef float value, tries, most = -INFINITY, total = 0
    while cursor.left and choice.all_tried:
        edge = next_edge(&cursor)
        value = worth_to(&edge.value, seat)
        total += value * edge.visits
        if not is_available(edge, done):
            if edge.proof == SETTLED and (not choice.settled or value > worth_to(&choice.settled.value, seat)):
                choice.settled = edge
            continue
        tries = <float>edge.visits + edge.busy
        if not edge.visits:
            if tuning.random_games:
                value = total / (<float>node.visits + 1)
            value -= tuning.reluctance * node.scale
            choice.all_tried = edge.busy != 0  # later untried moves are rated lower, so the scan can end
        value += (urge * edge.prior - tuning.virtual_loss * node.scale * edge.busy) / (tries + 1)
        if value > most:
            most = value
            choice.edge = edge
    return choice


cdef inline float standing(
    const Edge* edge, const Block* node, int seat, bint hope, const Tuning* tuning
) noexcept nogil:
    # What the root's moves are ranked by. A sure win comes first, and a sure loss last while some move has `hope`.
    return trust(edge, node, seat, tuning) + 200 * ((edge.sure & SURE_WIN != 0) - (hope and edge.sure & SURE_LOSS != 0))


cdef inline int rank_moves(
    const Arena* arena, Block* node, int seat, int top, const Tuning* tuning, Edge** ranked
) noexcept nogil:
    # Fills `ranked` with every move, the `top` most trusted first and in order. Returns how many those are.
    cdef Edge* edges[MAX_MOVES]
    cdef uint64_t keys[MAX_MOVES]
    cdef Cursor cursor = edges_of(arena, node)
    cdef bint hope = False
    cdef int i
    top = least(top, node.listed)
    for i in range(node.listed):
        edges[i] = next_edge(&cursor)
        hope |= edges[i].value.win[seat] >= HOPELESS
    for i in range(node.listed):
        keys[i] = sort_key(standing(edges[i], node, seat, hope, tuning), i)
    partial_sort(&keys[0], &keys[top], &keys[node.listed])
    for i in range(node.listed):
        ranked[i] = edges[keys[i] & 255]
    return top


cdef inline Edge* choose_among_top(
    const Arena* arena, Block* node, int seat, int top, Proof done, const Tuning* tuning
) noexcept nogil:
    # The least visited of the moves that would be listed, so that each of their values rests on some search.
    cdef Edge* ranked[MAX_MOVES]
    cdef Edge* chosen = NULL
    cdef int i
    for i in range(rank_moves(arena, node, seat, top, tuning, ranked)):
        if is_available(ranked[i], done) and (not chosen or ranked[i].visits < chosen.visits):
            chosen = ranked[i]
    return chosen


cdef inline Edge* choose_deal(Arena* arena, Block* node) noexcept nogil:
    # Progressive widening: n visits are spread evenly over twice the root of n deals.
    cdef Cursor cursor = edges_of(arena, node)
    cdef Edge* chosen = NULL
    cdef Edge* edge
    cdef uint32_t deals = node.listed - 1
    if deals < MAX_DEALS and deals * deals // 4 <= node.visits:
        return add_deal(arena, node)
    while cursor.left:
        edge = next_edge(&cursor)
        if is_available(edge, SETTLED) and (not chosen or edge.visits + edge.busy < chosen.visits + chosen.busy):
            chosen = edge
    return chosen
