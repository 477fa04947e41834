# Growing the tree: the policy picks the moves of a position that are worth valuing, and they are listed best first.
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset
from libcpp.algorithm cimport sort

from azul_core.machine.bits cimport least, most
from azul_core.machine.rng cimport Rng
from azul_core.rules.movegen cimport MAX_MOVES, MOVE_CODES, MoveCode, distinct_moves, draft, play
from azul_core.rules.projection cimport NO, is_last_round
from azul_core.rules.state cimport DEAL, OVER, ROUND_LIMIT, Phase, State, add_bonuses, copy_state
from azul_core.rules.table cimport takes_left

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.network cimport ACTIVATION_ONE
from azul_search.evaluation.policy cimport NO_GAP, keep_likeliest, score_moves
from azul_search.evaluation.value cimport Outlook, evaluate, final_outlook
from azul_search.mcts.nodes cimport (
    BLOCK_EDGES,
    NOWHERE,
    OPEN,
    ROUND_SOLVED,
    SETTLED,
    Arena,
    Block,
    Cursor,
    Edge,
    Index,
    Tuning,
    blocks_for,
    edges_of,
    last_block,
    new_chain,
    next_edge,
)
from azul_search.mcts.spinlock cimport lock, unlock
from azul_search.solver.choices cimport sure_of_result, worth_to
from azul_search.solver.subtrees cimport SubtreeSolver


# Fills in the value of each edge that is not settled. False if the function failed.
ctypedef bint (*Ask)(void* context, const State* state, Edge* edges, int count) noexcept nogil

# What one thread works with.
cdef struct Worker:
    Arena* arena
    const Tuning* tuning
    EvalState* evaluator
    Ask ask  # used instead of the evaluator, if set
    void* context
    const SubtreeSolver* solver  # or NULL
    Rng rng
    int count
    MoveCode moves[MAX_MOVES]
    int scores[MAX_MOVES]  # by move, from the policy
    Edge rated[MAX_MOVES]
    uint64_t order[MAX_MOVES]  # sort keys, whose low byte is an index into `rated`


cdef inline bint rate_moves(Worker* worker, const State* state) noexcept nogil:
    # A first estimate for each of worker.moves.
    cdef State child
    cdef Phase phase
    cdef Edge* edge
    cdef int i
    # The evaluation tiles the walls for itself, and already knows the boards of a round that is not closed.
    cdef bint left_open = not state.gray and takes_left(&state.table) == 1 and state.round < ROUND_LIMIT
    left_open = left_open and is_last_round(state) == NO
    memset(worker.rated, 0, worker.count * sizeof(Edge))
    for i in range(worker.count):
        edge = &worker.rated[i]
        edge.move = worker.moves[i]
        copy_state(&child, state)
        if left_open:
            draft(&child, edge.move)
            phase = DEAL
        else:
            phase = play(&child, edge.move)
        if phase == OVER or (phase == DEAL and child.round > ROUND_LIMIT):
            if phase == DEAL:
                add_bonuses(&child)
            final_outlook(&child, &edge.value)
            edge.proof = SETTLED
            if phase == OVER:  # the rules have no round limit, so a result there proves nothing
                edge.sure = sure_of_result(&edge.value, worker.arena.choosers.asker)
            continue
        if phase == DEAL:
            edge.proof = ROUND_SOLVED
            edge.ends_round = True
        if not worker.ask:
            evaluate(worker.evaluator, &child, &edge.value)
    return not worker.ask or worker.ask(worker.context, state, worker.rated, worker.count)


cdef inline uint64_t sort_key(float value, int index) noexcept nogil:
    # Ascending keys put high values first, and equal values in the order of their indexes.
    cdef uint32_t bits
    memcpy(&bits, &value, sizeof(float))
    return <uint64_t>(bits if bits >> 31 else bits ^ 0x7FFFFFFFU) << 8 | index


cdef inline float scale_at(float win, const Tuning* tuning) noexcept nogil:
    if tuning.random_games:
        return 1
    return tuning.least_scale + (1 - tuning.least_scale) * 4 * win * (1 - win)


cdef inline float liking(float gap, float width) noexcept nogil:
    # Falls slowly, so that no move is left untried for ever.
    cdef float near = width / (width + gap)
    return near * near


cdef inline void score_all(Worker* worker, const State* state) noexcept nogil:
    # Of worker.moves. A few moves are as quickly rated as scored.
    if worker.count > worker.tuning.unscored_moves and not worker.ask:
        score_moves(worker.evaluator, state, worker.moves, worker.count, worker.scores)
    else:
        memset(worker.scores, 0, worker.count * sizeof(int))


cdef inline void narrow(Worker* worker, int limit, int gap) noexcept nogil:
    worker.count = keep_likeliest(worker.moves, worker.scores, worker.count, limit, gap)


cdef inline int fill_worths(const Worker* worker, int seat, float* worths) noexcept nogil:
    # Of the rated moves. Returns the index of the first that is worth most.
    cdef int i, best = 0
    for i in range(worker.count):
        worths[i] = worth_to(&worker.rated[i].value, seat)
        best = i if worths[i] > worths[best] else best
    return best


cdef inline float weigh_moves(Worker* worker, int seat) noexcept nogil:
    # Gives the rated moves their priors and their order. Returns the node's scale.
    cdef const Tuning* tuning = worker.tuning
    cdef float worths[MAX_MOVES]
    cdef float top, scale, total = 0
    cdef int i, best = fill_worths(worker, seat, worths)
    scale = scale_at(worker.rated[best].value.win[seat], tuning)
    top = -INFINITY
    for i in range(worker.count):
        if worker.rated[i].proof == OPEN:
            worths[i] += tuning.policy_weight / <int>ACTIVATION_ONE * scale * (worker.scores[i] - worker.scores[best])
        top = max(top, worths[i])
    for i in range(worker.count):
        worker.order[i] = sort_key(worths[i], i)
        worths[i] = liking(top - worths[i], tuning.prior_width * scale)
        total += worths[i]
    for i in range(worker.count):
        worker.rated[i].prior = 1 + <uint16_t>(65534 * (worths[i] / total))
    sort(&worker.order[0], &worker.order[0] + worker.count)
    return scale


cdef inline void write_edges(Worker* worker, Block* node) noexcept nogil:
    # The rated moves, into a node that has room for them. An edge that has been tried keeps its place.
    cdef uint8_t indexes[MOVE_CODES]
    cdef Cursor cursor = edges_of(worker.arena, node)
    cdef Edge* edge
    cdef int i, rank, _tried, kept = 0
    for i in range(worker.count if node.listed else 0):
        indexes[worker.moves[i]] = i
    for i in range(node.listed):
        edge = next_edge(&cursor)
        kept = i + 1 if edge.visits or edge.busy else kept
    node.listed = worker.count
    cursor = edges_of(worker.arena, node)
    for _tried in range(kept):
        edge = next_edge(&cursor)
        edge.prior = worker.rated[indexes[edge.move]].prior
        worker.rated[indexes[edge.move]].prior = 0
    for rank in range(worker.count):
        edge = &worker.rated[worker.order[rank] & 255]
        if edge.prior:
            next_edge(&cursor)[0] = edge[0]


cdef inline Index list_moves(Worker* worker, int seat, int moves) noexcept nogil:
    # A new node of the rated moves, out of so many. NOWHERE if the tree is full.
    cdef Index index = new_chain(worker.arena, worker.count)
    cdef Block* node = &worker.arena.blocks[index]
    if index:
        node.scale = weigh_moves(worker, seat)
        node.moves = moves
        write_edges(worker, node)
    return index


cdef inline Index new_node(Worker* worker, const State* state) noexcept nogil:
    # NOWHERE if the tree is full or the evaluation failed.
    cdef const Tuning* tuning = worker.tuning
    cdef int moves = distinct_moves(state, worker.moves)
    worker.count = moves
    if takes_left(&state.table) > 1:
        score_all(worker, state)
    else:
        memset(worker.scores, 0, moves * sizeof(int))
    # To list more moves later they are all rated again, which a Python function is too slow for.
    if moves > tuning.unscored_moves and not worker.ask and takes_left(&state.table) > 1:
        narrow(worker, tuning.first_moves, <int>(tuning.first_gap * <int>ACTIVATION_ONE))
    return list_moves(worker, state.turn, moves) if rate_moves(worker, state) else NOWHERE


cdef inline bint widen(Worker* worker, Block* node, const State* state) noexcept nogil:
    # Lists more moves. Called with the node locked, which it lets go meanwhile.
    cdef int wanted = least(most(2 * node.listed, BLOCK_EDGES), node.moves)
    cdef int blocks = blocks_for(wanted) - blocks_for(node.listed)
    cdef Index chain = NOWHERE
    node.widening = True
    unlock(&node.spinlock)
    worker.count = distinct_moves(state, worker.moves)
    score_all(worker, state)
    narrow(worker, wanted, NO_GAP)
    rate_moves(worker, state)
    weigh_moves(worker, state.turn)
    if blocks:
        chain = new_chain(worker.arena, blocks * <int>BLOCK_EDGES)
    lock(&node.spinlock)
    node.widening = False
    if blocks and not chain:
        return False
    last_block(worker.arena, node).next = chain
    write_edges(worker, node)
    return True


cdef inline Index new_deal_node(Arena* arena, const Outlook* before) noexcept nogil:
    # Its first edge is no deal: it keeps the value that the round's end had before any deal was tried.
    cdef Index index = new_chain(arena, 1)
    if index:
        arena.blocks[index].listed = 1
        arena.blocks[index].edges[0].value = before[0]
        arena.blocks[index].edges[0].proof = SETTLED
    return index


cdef inline Edge* add_deal(Arena* arena, Block* node) noexcept nogil:
    # For a locked node. NULL if the tree is full.
    cdef Block* block = last_block(arena, node)
    cdef int at = node.listed % <int>BLOCK_EDGES
    if not at:
        block.next = new_chain(arena, 1)
        if not block.next:
            return NULL
        block = &arena.blocks[block.next]
    block.edges[at].move = node.listed
    node.listed += 1
    return &block.edges[at]
