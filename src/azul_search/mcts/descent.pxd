# One playout: down the tree, a new node or a random game at the bottom, and the result carried back up.
#
# One playout changes little at a well-visited node, and would pass it from one core's cache to another's. So playouts
# go in batches: several start from the last well-visited node of a path, and are backed up from there together.
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport mix, most
from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.rules.deal cimport deal_at_random
from azul_core.rules.movegen cimport play
from azul_core.rules.random_play cimport play_out
from azul_core.rules.state cimport State
from azul_core.rules.table cimport takes_left

from azul_search.evaluation.value cimport Outlook, final_outlook
from azul_search.mcts.backup cimport Finding, count_visits, move_towards, proof_of, sum_up_deals, sum_up_moves
from azul_search.mcts.expand cimport Worker, list_moves, new_deal_node, new_node, rate_moves, widen
from azul_search.mcts.nodes cimport (
    GROWING,
    NOWHERE,
    OPEN,
    ROUND_SOLVED,
    SETTLED,
    Block,
    Edge,
    Index,
    Proof,
    Tuning,
)
from azul_search.mcts.select cimport Choice, choose_among_top, choose_deal, choose_move
from azul_search.mcts.spinlock cimport lock, unlock
from azul_search.solver.choices cimport Option, choosers_of, worth_to


cdef enum:
    MAX_STEPS = 256
    DEALER = -1  # in place of a seat
    BATCH_SHARE = 64  # a batch is a small part of the playouts so far
    LONGEST_MEAN = 1 << 20  # games; the share of one more would be lost in rounding

# The search as a whole. Its counts are guarded by the root node's spinlock.
cdef struct Root:
    State state
    Block* node
    uint64_t seed
    int top
    uint64_t budget
    bint batched
    uint64_t descents
    uint64_t begun
    uint64_t playouts
    Proof proof

cdef struct Step:
    Block* node
    Edge* edge
    const Edge* settled
    int seat

cdef struct Place:
    State state
    int depth
    uint64_t deals_so_far

cdef struct Path:
    Place end
    Place batch_root  # at depth 0 if there is none
    Proof done  # edges with this much proof are passed over
    int booked  # playouts of the budget
    bint grows  # this thread is to make the node below the last edge
    Outlook last_value  # of the last edge
    Step steps[MAX_STEPS]

# What goes up the path.
cdef struct Backup:
    Finding found
    Index grown  # the node to hang below the last edge, if any
    int playouts
    float basis  # all the playouts that `found` rests on

cdef enum Outcome:
    PLAYED
    BLOCKED  # by other threads, a full tree or a failed evaluation
    FINISHED  # by the budget or a proof


cdef inline bint plant(Worker* worker, Root* root, int moves) noexcept nogil:
    # The first playout, which values the worker's scored moves, of so many in all. False if the evaluation failed.
    worker.arena.choosers = choosers_of(&root.state, worker.tuning.slip)
    if not rate_moves(worker, &root.state):
        return False
    root.node = &worker.arena.blocks[list_moves(worker, root.state.turn, moves)]
    root.proof = proof_of(worker.arena, root.node)
    root.descents = root.begun = root.playouts = not worker.tuning.random_games or root.proof == SETTLED
    return True


cdef inline Choice choose(Worker* worker, Block* node, const State* state, Proof done) noexcept nogil:
    cdef Choice choice = choose_move(worker.arena, node, state.turn, done, worker.tuning)
    if node.listed == node.moves or node.widening:
        return choice
    if choice.edge and node.visits < worker.tuning.widen_visits * most(node.listed, 3) * most(node.listed, 3):
        return choice
    if not widen(worker, node, state):
        return Choice(NULL, NULL, False)
    return choose_move(worker.arena, node, state.turn, done, worker.tuning)


cdef inline uint32_t visits_to_grow(const Edge* edge, const Tuning* tuning) noexcept nogil:
    return tuning.deal_after if edge.ends_round else tuning.grow_after


cdef inline Outcome descend(Worker* worker, Path* path, Block* node, Choice choice) noexcept nogil:
    # From a locked node at the path's end, and the choice that was made there.
    cdef Place* end = &path.end
    cdef Edge* edge
    cdef Index child
    cdef Rng rng
    cdef int seat = end.state.turn
    cdef bint seeks_batch_root = path.booked > 1 and not end.depth
    path.grows = False
    while True:
        edge = choice.edge
        if not edge:
            unlock(&node.spinlock)
            # If each deal is settled and no more are due, the visit still counts towards the next.
            if seat != DEALER:
                return BLOCKED
            path.steps[end.depth] = Step(node, NULL, NULL, seat)
            end.depth += 1
            return PLAYED
        child = edge.child
        edge.busy += 1
        if not child and edge.visits >= visits_to_grow(edge, worker.tuning):
            edge.child = GROWING
            path.grows = True
        path.last_value = edge.value
        if seeks_batch_root and seat != DEALER and node.visits >= worker.tuning.batch_visits:
            path.batch_root = end[0]
        unlock(&node.spinlock)
        path.steps[end.depth] = Step(node, edge, choice.settled, seat)
        end.depth += 1
        if seat == DEALER:
            # The generator knows only the seed and the deals' numbers, so lines that end a round meet the same deals.
            end.deals_so_far = mix(end.deals_so_far + 0x9E3779B97F4A7C15ULL) + edge.move
            rng = seeded_rng(end.deals_so_far)
            deal_at_random(&end.state, &rng)
        else:
            play(&end.state, edge.move)
        if not child or end.depth == MAX_STEPS:
            return PLAYED
        node = &worker.arena.blocks[child]
        lock(&node.spinlock)
        if edge.ends_round:
            seat = DEALER
            choice = Choice(choose_deal(worker.arena, node), NULL, False)
        else:
            seat = end.state.turn
            choice = choose(worker, node, &end.state, path.done)


cdef inline Outcome leave_root(Worker* worker, Root* root, Path* path) noexcept nogil:
    cdef Block* node = root.node
    cdef Choice choice = Choice(NULL, NULL, False)
    cdef Outcome outcome
    cdef uint64_t batch
    path.end.state = root.state
    path.end.deals_so_far = root.seed
    path.end.depth = path.batch_root.depth = path.booked = 0
    path.done = SETTLED
    lock(&node.spinlock)
    if root.proof == SETTLED or root.begun == root.budget:
        outcome = FINISHED if root.proof == SETTLED or root.playouts == root.budget else BLOCKED
        unlock(&node.spinlock)
        return outcome
    # Most playouts keep to the lines of this round that are still open, for as long as there are any.
    if root.proof == OPEN and root.descents // 2 % worker.tuning.cross_every:
        path.done = ROUND_SOLVED
    if root.top > 1 and root.descents % 2:
        choice.edge = choose_among_top(worker.arena, node, root.state.turn, root.top, path.done, worker.tuning)
    if not choice.edge:
        choice = choose(worker, node, &root.state, path.done)
    if choice.edge:
        batch = 1 + root.batched * min(root.playouts // BATCH_SHARE, <uint64_t>worker.tuning.batch_playouts - 1)
        path.booked = min(root.budget - root.begun, batch)
        root.begun += path.booked
        root.descents += 1
    return descend(worker, path, node, choice)


cdef inline Outcome leave_batch_root(Worker* worker, Path* path) noexcept nogil:
    cdef Block* node = path.steps[path.batch_root.depth].node
    path.end = path.batch_root
    lock(&node.spinlock)
    return descend(worker, path, node, choose(worker, node, &path.end.state, path.done))


cdef inline void retreat(Root* root, const Path* path, int to) noexcept nogil:
    # Leaves no trace, from this depth down, of a playout that could not be finished.
    cdef const Step* step
    cdef int depth
    for depth in range(to, path.end.depth):
        step = &path.steps[depth]
        lock(&step.node.spinlock)
        step.edge.busy -= 1
        if path.grows and depth == path.end.depth - 1:
            step.edge.child = NOWHERE
        if not depth:
            root.begun -= path.booked
            root.descents -= 1
        unlock(&step.node.spinlock)


cdef inline void record(Edge* edge, const Finding* found, int playouts, float share) noexcept nogil:
    count_visits(&edge.visits, playouts)
    edge.busy -= 1
    if edge.proof == SETTLED:
        return  # by another thread meanwhile
    if share < 1 and found.proof != SETTLED:
        move_towards(&edge.value, &found.value, share)
    else:
        edge.value = found.value
    if found.proof > edge.proof:
        edge.proof = found.proof
        edge.sure = found.sure


cdef inline void pass_on_game(Worker* worker, const Step* step, Finding* found) noexcept nogil:
    # Random games are averaged as they come, unless the player has something better that is sure.
    cdef const Tuning* tuning = worker.tuning
    cdef Finding summed
    if step.seat == DEALER:
        found.proof = ROUND_SOLVED
        return
    if step.settled and worth_to(&step.settled.value, step.seat) >= worth_to(&step.edge.value, step.seat):
        found.value = step.settled.value
    if found.proof != OPEN:
        found.proof = proof_of(worker.arena, step.node)
    if found.proof == SETTLED:
        sum_up_moves(worker.arena, step.node, step.seat, tuning, &summed)
        found[0] = summed


cdef inline void back_up(
    Worker* worker, Root* root, const Path* path, int start, int to, Backup* backup
) noexcept nogil:
    # Through the steps above depth `start`, as far as the one at depth `to`.
    cdef const Tuning* tuning = worker.tuning
    cdef Finding* found = &backup.found
    cdef const Step* step
    cdef float share
    cdef int depth
    for depth in range(start - 1, to - 1, -1):
        step = &path.steps[depth]
        lock(&step.node.spinlock)
        if path.grows and depth == path.end.depth - 1:
            step.edge.child = backup.grown
        if step.edge:
            if tuning.random_games:
                share = 1 / <float>min(step.edge.visits + 1, <uint32_t>LONGEST_MEAN)
            elif found.proof > step.edge.proof or step.edge.ends_round:
                share = 1
            else:  # a subtree that was recycled takes over from the old value only as it grows back
                share = backup.basis / (step.edge.visits + backup.playouts)
            record(step.edge, found, backup.playouts, share)
        count_visits(&step.node.visits, backup.playouts)
        backup.basis = <float>step.node.visits + 1
        if not depth:
            root.playouts += backup.playouts
            root.begun -= path.booked - backup.playouts
            if step.edge.proof > root.proof:
                root.proof = proof_of(worker.arena, step.node)
        elif tuning.random_games:
            pass_on_game(worker, step, found)
        elif step.seat == DEALER:
            sum_up_deals(worker.arena, step.node, tuning, found)
        else:
            sum_up_moves(worker.arena, step.node, step.seat, tuning, found)
        unlock(&step.node.spinlock)


cdef inline bint solve_subtree(const Worker* worker, const State* state, Option* found) noexcept nogil:
    if not worker.solver or takes_left(&state.table) > worker.tuning.solved_takes:
        return False
    return worker.solver.solve(worker.solver.context, state, found)


cdef inline bint value_end(Worker* worker, Path* path, Backup* backup) noexcept nogil:
    # False, with the result untouched, if the tree is full or the evaluation failed.
    cdef State* state = &path.end.state
    cdef Index grown = NOWHERE
    cdef bint deal_is_due = path.grows and path.steps[path.end.depth - 1].edge.ends_round
    cdef Option solved
    if solve_subtree(worker, state, &solved):
        backup[0] = Backup(Finding(solved.value, SETTLED, solved.sure), NOWHERE, 1, 1)
        return True
    if path.grows:
        grown = new_deal_node(worker.arena, &path.last_value) if deal_is_due else new_node(worker, state)
        if not grown:
            return False
    backup[0] = Backup(Finding(path.last_value, OPEN, 0), grown, 1, 1)
    if grown and not deal_is_due:
        sum_up_moves(worker.arena, &worker.arena.blocks[grown], state.turn, worker.tuning, &backup.found)
    if worker.tuning.random_games and backup.found.proof != SETTLED:
        play_out(state, &worker.rng)
        memset(&backup.found.value, 0, sizeof(Outlook))
        final_outlook(state, &backup.found.value)
    return True


cdef inline Outcome playout(Worker* worker, Root* root) noexcept nogil:
    cdef Path path
    cdef Backup backup
    cdef Outcome outcome = leave_root(worker, root, &path)
    cdef int batch_depth = path.batch_root.depth, playouts = 1
    if outcome != PLAYED or not value_end(worker, &path, &backup):
        retreat(root, &path, 0)
        return FINISHED if outcome == FINISHED else BLOCKED
    back_up(worker, root, &path, path.end.depth, batch_depth, &backup)
    while batch_depth and playouts < path.booked and backup.found.proof < path.done:
        if leave_batch_root(worker, &path) != PLAYED or not value_end(worker, &path, &backup):
            retreat(root, &path, batch_depth)
            break
        back_up(worker, root, &path, path.end.depth, batch_depth, &backup)
        playouts += 1
    backup.playouts = playouts
    back_up(worker, root, &path, batch_depth, 0, &backup)
    return PLAYED
