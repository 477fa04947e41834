# What a locked node's edges say of the node: its value, and how much of that is proved.
from libc.stdint cimport uint32_t

from azul_core.machine.bits cimport least, move_eight_towards
from azul_core.rules.movegen cimport MAX_MOVES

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
    Tuning,
    best_edge,
    edges_of,
    next_edge,
)
from azul_search.solver.choices cimport Choosers, Option, choose, is_oracle, worth_to


cdef struct Finding:
    Outlook value
    Proof proof
    int sure


cdef inline void move_towards(Outlook* value, const Outlook* target, float share) noexcept nogil:
    move_eight_towards(<float*>value, <const float*>target, share)


cdef inline Proof proof_of(const Arena* arena, Block* node) noexcept nogil:
    cdef Cursor cursor = edges_of(arena, node)
    cdef int proof = SETTLED if node.listed == node.moves else OPEN
    while cursor.left and proof != OPEN:
        proof = least(proof, next_edge(&cursor).proof)
    return <Proof>proof


cdef inline Option choose_at(const Arena* arena, Block* node, int seat, Proof proof) noexcept nogil:
    # As the solver would, had it these values for the moves. Among estimates, though, the win chance tells most.
    cdef Choosers choosers = arena.choosers
    cdef Option options[MAX_MOVES]
    cdef Cursor cursor = edges_of(arena, node)
    cdef const Edge* edge
    cdef int at, count
    for count in range(node.listed):
        edge, at = next_edge(&cursor), count
        while at and options[at - 1].move > edge.move:
            options[at] = options[at - 1]
            at -= 1
        options[at] = Option(edge.value, edge.move, edge.sure)
    if proof != SETTLED:
        choosers.win_worth = 1
    return choose(options, node.listed, seat, &choosers)


cdef inline Outlook blend(
    const Arena* arena, Block* node, const Edge* best, int seat, const Tuning* tuning
) noexcept nogil:
    # Between the best move's value (max^n), which believes every lucky error, and the mean by visits, in which
    # moves count less the further they fall behind.
    cdef Cursor cursor = edges_of(arena, node)
    cdef Outlook mean = best.value
    cdef const Edge* edge
    cdef float top = worth_to(&best.value, seat), total = <float>best.visits + 1, gap, weight
    while cursor.left:
        edge = next_edge(&cursor)
        if not edge.visits:
            if edge.proof == OPEN:
                break
        elif edge != best:
            gap = max(top - worth_to(&edge.value, seat), <float>0) / (tuning.mean_width * node.scale)
            weight = edge.visits / (1 + gap * gap)
            total += weight
            move_towards(&mean, &edge.value, weight / total)
    move_towards(&mean, &best.value, tuning.greed)
    return mean


cdef inline void sum_up_moves(
    const Arena* arena, Block* node, int seat, const Tuning* tuning, Finding* found
) noexcept nogil:
    cdef const Edge* best = best_edge(arena, node, seat, tuning)
    cdef Option chosen
    found.proof, found.sure = proof_of(arena, node), 0
    if found.proof == SETTLED or (best.proof == SETTLED and not is_oracle(seat, &arena.choosers)):
        chosen = choose_at(arena, node, seat, found.proof)
        found.value, found.sure, node.likeliest = chosen.value, chosen.sure * (found.proof == SETTLED), chosen.move
    else:
        found.value = best.value if best.proof >= ROUND_SOLVED else blend(arena, node, best, seat, tuning)
    node.scale = scale_at(found.value.win[seat], tuning)


cdef inline void sum_up_deals(const Arena* arena, Block* node, const Tuning* tuning, Finding* found) noexcept nogil:
    # A few deals are mostly luck, so the value from before the deal counts as several.
    cdef Cursor cursor = edges_of(arena, node)
    cdef const Edge* edge = next_edge(&cursor)
    cdef float total = tuning.round_end_weight
    found.value = edge.value
    found.proof = ROUND_SOLVED
    found.sure = 0
    while cursor.left:
        edge = next_edge(&cursor)
        if edge.visits:
            total += 1
            move_towards(&found.value, &edge.value, 1 / total)


cdef inline void count_visits(uint32_t* visits, int more) noexcept nogil:
    visits[0] += more * (visits[0] < 0xFFFFF000U)  # stops short of the top, to leave room for adding the busy threads
