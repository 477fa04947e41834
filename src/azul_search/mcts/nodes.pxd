# The tree: blocks of one size in one array, linked by index.
from libc.math cimport fabs, rint, sqrtf
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport store_shared
from azul_core.rules.movegen cimport MAX_MOVES

from azul_search.evaluation.value cimport Outlook
from azul_search.mcts.spinlock cimport lock, unlock
from azul_search.solver.choices cimport Choosers, worth_to


ctypedef uint32_t Index

cdef enum:
    NOWHERE = 0
    GROWING = 1  # a thread is making this node
    FIRST_BLOCK = 2
    BLOCK_EDGES = 6  # the last take of a round has 6 destinations at most, so one block holds them all

cdef enum Proof:
    OPEN
    ROUND_SOLVED  # every line is followed to the round's end
    SETTLED  # to the game's end, or to the round limit

# A move, or one sampled deal, and what is known of the position after it. 48 bytes.
cdef struct Edge:
    Outlook value
    uint32_t visits
    Index child
    uint16_t move  # or the deal's number
    uint16_t prior  # in 65,535ths
    uint8_t proof
    uint8_t sure  # once settled: what is sure of the root player's result, as in solver/choices.pxd
    uint8_t ends_round  # a deal comes next
    uint8_t busy  # threads that are below it

# A node is a chain of blocks. Its untried moves are in the order of their priors. Only the likeliest are listed,
# and more as it is visited. The fields after `next` count in the first block only. 320 bytes.
cdef struct Block:
    Index next
    uint8_t spinlock  # guards the node and all its edges
    uint8_t widening  # a thread is listing more moves
    uint8_t moves
    uint8_t listed
    uint32_t visits
    float scale  # how much a point matters to the player to move: 1 in a close game, less in a decided one
    uint16_t likeliest  # its move, once the node is settled
    uint8_t padding[14]
    Edge edges[BLOCK_EDGES]

cdef struct Arena:
    Block* blocks
    Index capacity
    Index untouched  # the system lends memory only as it is first written
    Index spare  # a chain of blocks that were cut off, each still holding whatever hung below it
    Index used
    uint8_t spinlock
    uint64_t full
    Choosers choosers

# Described in tuning.py.
cdef struct Tuning:
    float exploration
    float prior_width
    float reluctance
    float virtual_loss
    float doubt
    float greed
    float mean_width
    float slip
    float least_scale
    float round_end_weight
    float policy_weight
    float first_gap
    float widen_visits
    int first_moves
    int unscored_moves
    uint32_t deal_after
    uint32_t grow_after
    uint32_t cross_every
    uint32_t batch_visits
    int batch_playouts
    int solved_takes
    bint random_games

cdef struct Cursor:  # goes through the edges of a node
    Block* blocks
    Block* block
    int at
    int left


cdef inline Cursor edges_of(const Arena* arena, Block* node) noexcept nogil:
    cdef Cursor cursor
    cursor.blocks = arena.blocks
    cursor.block = node
    cursor.at = 0
    cursor.left = node.listed
    return cursor


cdef inline Edge* next_edge(Cursor* cursor) noexcept nogil:
    # While cursor.left is not 0.
    if cursor.at == BLOCK_EDGES:
        cursor.block = &cursor.blocks[cursor.block.next]
        cursor.at = 0
    cursor.at += 1
    cursor.left -= 1
    return &cursor.block.edges[cursor.at - 1]


cdef inline double chance(const Edge* edge, int seat) noexcept nogil:
    cdef inline double win = edge.value.win[seat]
    # A final share is a whole number of twelfths, which single precision cannot always hold.
    cdef double share = rint(12 * win) / 12
    return share if edge.proof == SETTLED and fabs(win - share) < 1e-7 else min(max(win, 0), 1)


cdef inline float trust(const Edge* edge, const Block* node, int seat, const Tuning* tuning) noexcept nogil:
    # The worth less an allowance for how little it rests on. The best move is the one most trusted.
    cdef float value = worth_to(&edge.value, seat)
    if edge.proof >= (SETTLED if tuning.random_games else ROUND_SOLVED):
        return value
    if tuning.random_games and not edge.visits:
        return value - 100  # a first estimate cannot be compared with the results of random games
    return value - tuning.doubt * node.scale / sqrtf(<float>edge.visits + 1)


cdef inline Edge* best_edge(const Arena* arena, Block* node, int seat, const Tuning* tuning) noexcept nogil:
    cdef Cursor cursor = edges_of(arena, node)
    cdef Edge* best = next_edge(&cursor)
    cdef Edge* edge
    cdef float most = trust(best, node, seat, tuning), trusted
    while cursor.left:
        edge = next_edge(&cursor)
        trusted = trust(edge, node, seat, tuning)
        if trusted > most:
            most = trusted
            best = edge
        if not edge.visits and edge.proof == OPEN:
            break  # the rest are untried too, and rated lower
    return best


cdef inline void clear_arena(Arena* arena) noexcept nogil:
    arena.untouched, arena.spare = FIRST_BLOCK, NOWHERE
    arena.used = arena.full = arena.spinlock = 0


cdef inline void discard(Arena* arena, Index node) noexcept nogil:
    # Frees a whole subtree at the price of one node: what hangs below is freed as the blocks are used again.
    cdef Index last = node
    while arena.blocks[last].next:
        last = arena.blocks[last].next
    arena.blocks[last].next = arena.spare
    arena.spare = node


cdef inline Index take_block(Arena* arena) noexcept nogil:
    cdef Index index = arena.spare
    cdef int at
    if not index:
        arena.untouched += 1
        return arena.untouched - 1
    arena.spare = arena.blocks[index].next
    for at in range(BLOCK_EDGES):
        if arena.blocks[index].edges[at].child:
            discard(arena, arena.blocks[index].edges[at].child)
    return index


cdef inline int blocks_for(int edges) noexcept nogil:
    return (edges + BLOCK_EDGES - 1) // <int>BLOCK_EDGES


cdef inline Index new_chain(Arena* arena, int edges) noexcept nogil:
    # Cleared blocks with room for so many edges, or NOWHERE if the tree is full.
    cdef Index taken[MAX_MOVES]
    cdef Index chain = NOWHERE
    cdef int i, count = blocks_for(edges)
    lock(&arena.spinlock)
    if arena.used + count > arena.capacity - FIRST_BLOCK:
        store_shared(&arena.full, 1)
        count = 0
    arena.used += count
    for i in range(count):
        taken[i] = take_block(arena)
    unlock(&arena.spinlock)
    for i in range(count - 1, -1, -1):
        memset(&arena.blocks[taken[i]], 0, sizeof(Block))
        arena.blocks[taken[i]].next = chain
        chain = taken[i]
    return chain


cdef inline Block* last_block(const Arena* arena, Block* node) noexcept nogil:
    while node.next:
        node = &arena.blocks[node.next]
    return node
