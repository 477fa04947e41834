# Making room in a full tree, while no playout is under way. An edge that loses its subtree keeps what was learned.
from libc.stdint cimport uint64_t

from azul_search.clock cimport Clock
from azul_search.mcts.nodes cimport (
    NOWHERE,
    SETTLED,
    Arena,
    Block,
    Cursor,
    Edge,
    Index,
    blocks_for,
    discard,
    edges_of,
    next_edge,
)


cdef enum:
    SETTLED_FAVOUR = 16  # a settled move keeps only its best line, so it is cheap to keep

cdef struct Sweep:
    uint64_t least_visits
    Index kept
    Index nodes
    bint interrupted


cdef inline void sweep_below(Arena* arena, Block* node, const Edge* above, Sweep* sweep, Clock clock) noexcept nogil:
    cdef Cursor cursor = edges_of(arena, node)
    cdef Edge* edge
    cdef bint settled = above and above.proof == SETTLED, keep
    sweep.kept += blocks_for(node.listed)
    sweep.nodes += 1
    if not sweep.nodes % 256 and clock.expired(True):
        sweep.interrupted = True
    while cursor.left and not sweep.interrupted:
        edge = next_edge(&cursor)
        if settled:
            keep = edge.move == node.likeliest
        else:
            keep = <uint64_t>edge.visits * (SETTLED_FAVOUR if edge.proof == SETTLED else 1) >= sweep.least_visits
        if edge.child and keep:
            sweep_below(arena, &arena.blocks[edge.child], edge, sweep, clock)
        elif edge.child:
            discard(arena, edge.child)
            edge.child = NOWHERE


cdef inline bint recycle(Arena* arena, Block* root, uint64_t* least_visits, Clock clock) noexcept nogil:
    # Cuts off little-visited subtrees until half of the room is free. False if the clock ended the search first.
    cdef Sweep sweep
    while True:
        sweep = Sweep(least_visits[0], 0, 0, False)
        sweep_below(arena, root, NULL, &sweep, clock)
        if sweep.interrupted:
            return False
        if sweep.kept <= arena.capacity // 2:
            break
        least_visits[0] += least_visits[0] // 2
    if sweep.kept < arena.capacity // 4:
        least_visits[0] = max(<uint64_t>2, least_visits[0] * 2 // 3)
    arena.used = sweep.kept
    return True
