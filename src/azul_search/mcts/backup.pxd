# What a locked node's edges say of the node: its value, and how much of that is proved.
from libc.stdint cimport INT16_MAX, INT16_MIN, uint32_t

from azul_core.machine.bits cimport least, most, move_eight_towards
from azul_core.rules.state cimport MAX_PLAYERS

from azul_search.evaluation.value cimport Outlook
from azul_search.mcts.expand cimport scale_at
from azul_search.mcts.nodes cimport (
    OPEN,
    ROUND_SOLVED,
    SETTLED,
    Arena,
    Block,
    Cursor,
    Edge,
    Proof,
    Span,
    Tuning,
    best_edge,
    edges_of,
    next_edge,
    worth,
)


cdef struct Finding:
    Outlook value
    Proof proof
    bint tied


cdef inline void move_towards(Outlook* value, const Outlook* target, float share) noexcept nogil:
    move_eight_towards(<float*>value, <const float*>target, share)


cdef inline Proof proof_of(const Arena* arena, Block* node) noexcept nogil:
    cdef Cursor cursor = edges_of(arena, node)
    cdef int proof = SETTLED if node.listed == node.moves else OPEN
    while cursor.left and proof != OPEN:
        proof = least(proof, next_edge(&cursor).proof)
    return <Proof>proof


cdef inline Span span_of(const Arena* arena, const Edge* edge) noexcept nogil:
    # For a settled edge. A result is 16 a point of margin and 12 for the whole win; no margin reaches 2,000.
    cdef Span span
    cdef int seat
    if edge.tied and edge.child:
        return arena.blocks[edge.child].span
    for seat in range(MAX_PLAYERS):
        if edge.tied:
            span.low[seat] = INT16_MIN
            span.high[seat] = INT16_MAX
        else:
            span.low[seat] = span.high[seat] = 16 * <int>edge.value.margin[seat] + <int>(12.5 * edge.value.win[seat])
    return span


cdef inline bint settle(const Arena* arena, Block* node, int mover) noexcept nogil:
    # Sets the node's span from those of the moves that could be best. Returns whether a tie changes any result.
    cdef Cursor cursor = edges_of(arena, node)
    cdef Span span, whole
    cdef int seat, assured = INT16_MIN
    cdef bint tied = False
    while cursor.left:
        assured = most(assured, span_of(arena, next_edge(&cursor)).low[mover])
    for seat in range(MAX_PLAYERS):
        whole.low[seat] = INT16_MAX
        whole.high[seat] = INT16_MIN
    cursor = edges_of(arena, node)
    while cursor.left:
        span = span_of(arena, next_edge(&cursor))
        if span.high[mover] >= assured:
            for seat in range(MAX_PLAYERS):
                whole.low[seat] = least(whole.low[seat], span.low[seat])
                whole.high[seat] = most(whole.high[seat], span.high[seat])
    whole.low[mover] = assured
    for seat in range(MAX_PLAYERS):
        tied |= whole.low[seat] != whole.high[seat]
    node.span = whole
    return tied


cdef inline Outlook blend(
    const Arena* arena, Block* node, const Edge* best, int seat, const Tuning* tuning
) noexcept nogil:
    # Between the best move's value (max^n), which believes every lucky error, and the mean by visits, in which
    # moves count less the further they fall behind.
    cdef Cursor cursor = edges_of(arena, node)
    cdef Outlook mean = best.value
    cdef const Edge* edge
    cdef float top = worth(&best.value, seat, tuning), total = <float>best.visits + 1, gap, weight
    while cursor.left:
        edge = next_edge(&cursor)
        if not edge.visits:
            if edge.proof == OPEN:
                break
        elif edge != best:
            gap = max(top - worth(&edge.value, seat, tuning), <float>0) / (tuning.mean_width * node.scale)
            weight = edge.visits / (1 + gap * gap)
            total += weight
            move_towards(&mean, &edge.value, weight / total)
    move_towards(&mean, &best.value, tuning.greed)
    return mean


cdef inline void sum_up_moves(
    const Arena* arena, Block* node, int seat, const Tuning* tuning, Finding* found
) noexcept nogil:
    cdef const Edge* best = best_edge(arena, node, seat, tuning)
    found.proof = proof_of(arena, node)
    found.tied = found.proof == SETTLED and settle(arena, node, seat)
    found.value = best.value if best.proof >= ROUND_SOLVED else blend(arena, node, best, seat, tuning)
    node.scale = scale_at(found.value.win[seat], tuning)


cdef inline void sum_up_deals(const Arena* arena, Block* node, const Tuning* tuning, Finding* found) noexcept nogil:
    # A few deals are mostly luck, so the value from before the deal counts as several.
    cdef Cursor cursor = edges_of(arena, node)
    cdef const Edge* edge = next_edge(&cursor)
    cdef float total = tuning.round_end_weight
    found.value = edge.value
    found.proof = ROUND_SOLVED
    found.tied = False
    while cursor.left:
        edge = next_edge(&cursor)
        if edge.visits:
            total += 1
            move_towards(&found.value, &edge.value, 1 / total)


cdef inline void count_visits(uint32_t* visits, int more) noexcept nogil:
    visits[0] += more * (visits[0] < 0xFFFFF000U)  # stops short of the top, to leave room for adding the busy threads
