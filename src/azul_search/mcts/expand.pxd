# Growing the tree: valuing the moves of a position, and listing the best.
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset
from libcpp.algorithm cimport partial_sort

from azul_core.machine.bits cimport least
from azul_core.machine.rng cimport Rng
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves, play
from azul_core.rules.state cimport DEAL, OVER, ROUND_LIMIT, Phase, State, add_bonuses

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.value cimport Outlook, evaluate, final_outlook
from azul_search.mcts.move_filter cimport MoveFilter, keep_likely, update_filter
from azul_search.mcts.nodes cimport (
    BLOCK_EDGES,
    NOWHERE,
    ROUND_SOLVED,
    SETTLED,
    Arena,
    Block,
    Cursor,
    Edge,
    Index,
    Tuning,
    edges_of,
    last_block,
    new_chain,
    next_edge,
    worth,
)
from azul_search.mcts.spinlock cimport lock, unlock


# Fills in the value of each edge that is not settled. False if the function failed.
ctypedef bint (*Ask)(void* context, const State* state, Edge* edges, int count) noexcept nogil

# What one thread works with.
cdef struct Worker:
    Arena* arena
    const Tuning* tuning
    EvalState* evaluator
    Ask ask  # used instead of the evaluator, if set
    void* context
    MoveFilter* move_filter  # without it every move is rated
    Rng rng
    int count
    MoveCode moves[MAX_MOVES]
    Edge rated[MAX_MOVES]  # by move
    uint64_t order[MAX_MOVES]  # sort keys, whose low byte is an index into `rated`


cdef inline bint rate_moves(Worker* worker, const State* state) noexcept nogil:
    # A first estimate for each of worker.moves.
    cdef State child
    cdef Phase phase
    cdef Edge* edge
    cdef int i
    memset(worker.rated, 0, worker.count * sizeof(Edge))
    for i in range(worker.count):
        edge = &worker.rated[i]
        edge.move = worker.moves[i]
        child = state[0]
        phase = play(&child, edge.move)
        if phase == OVER or (phase == DEAL and child.round > ROUND_LIMIT):
            if phase == DEAL:
                add_bonuses(&child)
                edge.tied = True  # the rules have no limit, so this result proves nothing
            final_outlook(&child, &edge.value)
            edge.proof = SETTLED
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


cdef inline Index list_moves(Worker* worker, int seat, const MoveCode* listed, int first, int last) noexcept nogil:
    # A new chain that holds the rated moves from rank `first` to just before `last`. `listed` has the earlier ranks.
    cdef const Tuning* tuning = worker.tuning
    cdef Index chain = new_chain(worker.arena, last - first)
    cdef float worths[MAX_MOVES]
    cdef float top, width, total = 0
    cdef Block* block = &worker.arena.blocks[chain]
    cdef int i, rank, best = 0, at = 0
    if not chain:
        return NOWHERE
    for i in range(worker.count):
        worths[i] = worth(&worker.rated[i].value, seat, tuning)
        best = i if worths[i] > worths[best] else best
        worker.order[i] = sort_key(worths[i], i)
        for rank in range(first):
            if listed[rank] == worker.moves[i]:
                worker.order[i] = i  # before all others
    partial_sort(&worker.order[0], &worker.order[last], &worker.order[0] + worker.count)
    top = worths[best]
    block.scale = scale_at(worker.rated[best].value.win[seat], tuning)
    block.moves = worker.count
    block.listed = last
    width = tuning.prior_width * block.scale
    for i in range(worker.count):
        total += liking(top - worths[i], width)
    for rank in range(first, last):
        if at == BLOCK_EDGES:
            block = &worker.arena.blocks[block.next]
            at = 0
        i = worker.order[rank] & 255
        block.edges[at] = worker.rated[i]
        block.edges[at].prior = 1 + <uint16_t>(65534 * (liking(top - worths[i], width) / total))
        at += 1
    return chain


cdef inline Index new_node(Worker* worker, const State* state) noexcept nogil:
    # NOWHERE if the tree is full or the evaluation failed.
    cdef int moves = distinct_moves(state, worker.moves)
    cdef Index node
    cdef bint choosy = worker.move_filter and moves > BLOCK_EDGES
    worker.count = keep_likely(worker.move_filter, state, worker.moves, moves, worker.tuning) if choosy else moves
    if not rate_moves(worker, state):
        return NOWHERE
    if choosy:
        update_filter(worker.move_filter, state, worker.rated, worker.count)
    # To list more moves later they are all rated again, which a Python function is too slow for.
    node = list_moves(worker, state.turn, NULL, 0, moves if worker.ask else least(moves, BLOCK_EDGES))
    if node:
        worker.arena.blocks[node].moves = moves
    return node


cdef inline bint widen(Worker* worker, Block* node, const State* state) noexcept nogil:
    # Lists three times as many moves. Called with the node locked, which it lets go meanwhile.
    cdef int first = node.listed, last = least(3 * first, node.moves)
    cdef Cursor cursor = edges_of(worker.arena, node)
    cdef MoveCode listed[MAX_MOVES]
    cdef Index chain
    cdef int i
    for i in range(first):
        listed[i] = next_edge(&cursor).move
    node.widening = True
    unlock(&node.spinlock)
    worker.count = distinct_moves(state, worker.moves)
    rate_moves(worker, state)
    if worker.move_filter:
        update_filter(worker.move_filter, state, worker.rated, worker.count)
    chain = list_moves(worker, state.turn, listed, first, last)
    lock(&node.spinlock)
    node.widening = False
    if chain:
        last_block(worker.arena, node).next = chain
        node.listed = last
    return chain != NOWHERE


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
