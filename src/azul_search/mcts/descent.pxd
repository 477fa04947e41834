# One playout: down the tree, a new node or a random game at the bottom, and the news carried back up.
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from azul_core.bits cimport mix
from azul_core.deal cimport Dice, deal_at_random, seeded_dice
from azul_core.moves cimport play
from azul_core.playout cimport play_out
from azul_core.state cimport State

from azul_search.evaluation.value cimport Outlook, final_outlook
from azul_search.mcts.backup cimport Finding, count_visit, move_towards, proof_of, sum_up_deals, sum_up_moves
from azul_search.mcts.expand cimport Worker, new_deal_node, new_node, widen
from azul_search.mcts.latch cimport lock, unlock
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
    worth,
)
from azul_search.mcts.select cimport Choice, choose_among_top, choose_deal, choose_move


cdef enum:
    MAX_STEPS = 256
    DEALER = -1  # in place of a seat
    LONGEST_MEAN = 1 << 20  # games; the share of one more would be lost in rounding

# The search as a whole. Its counts are guarded by the root node's latch.
cdef struct Root:
    State state
    Block* node
    uint64_t seed
    int top
    uint64_t budget
    uint64_t begun
    uint64_t playouts
    Proof proof

cdef struct Step:
    Block* node
    Edge* edge
    const Edge* settled
    int seat

cdef struct Path:
    State state
    int length
    bint grows  # this thread is to make the node below the last edge
    Outlook last_value  # of the last edge
    Step steps[MAX_STEPS]

cdef enum Outcome:
    PLAYED
    BLOCKED  # by other threads, a full tree or a failed evaluation
    FINISHED  # by the budget or a proof


cdef inline Choice choose(Worker* worker, Block* node, const State* state, Proof done) noexcept nogil:
    cdef Choice choice = choose_move(worker.arena, node, state.turn, done, worker.tuning)
    if choice.all_tried and node.listed < node.moves and not node.widening:
        if not widen(worker, node, state):
            return Choice(NULL, NULL, False)
        return choose_move(worker.arena, node, state.turn, done, worker.tuning)
    return choice


cdef inline uint32_t visits_to_grow(const Edge* edge, const Tuning* tuning) noexcept nogil:
    return tuning.deal_after if edge.ends_round else tuning.grow_after


cdef inline Outcome descend(Worker* worker, Root* root, Path* path) noexcept nogil:
    cdef const Tuning* tuning = worker.tuning
    cdef Block* node = root.node
    cdef Choice choice
    cdef Edge* edge
    cdef Index child
    cdef Dice dice
    cdef Proof done = SETTLED
    cdef uint64_t deals_so_far = root.seed
    cdef int seat = root.state.turn
    cdef Outcome outcome
    path.state = root.state
    path.length = 0
    path.grows = False
    lock(&node.latch)
    if root.proof == SETTLED or root.begun == root.budget:
        outcome = FINISHED if root.proof == SETTLED or root.playouts == root.budget else BLOCKED
        unlock(&node.latch)
        return outcome
    # Most playouts keep to the lines of this round that are still open, for as long as there are any.
    if root.proof == OPEN and root.begun // 2 % tuning.cross_every:
        done = ROUND_SOLVED
    choice = Choice(NULL, NULL, False)
    if root.top > 1 and root.begun % 2:
        choice.edge = choose_among_top(worker.arena, node, seat, root.top, done, tuning)
    if not choice.edge:
        choice = choose(worker, node, &path.state, done)
    root.begun += choice.edge != NULL
    while True:
        edge = choice.edge
        if not edge:
            unlock(&node.latch)
            # If each deal is settled and no more are due, the visit still counts towards the next.
            if seat != DEALER:
                return BLOCKED
            path.steps[path.length] = Step(node, NULL, NULL, seat)
            path.length += 1
            return PLAYED
        child = edge.child
        edge.busy += 1
        if not child and edge.visits >= visits_to_grow(edge, tuning):
            edge.child = GROWING
            path.grows = True
        path.last_value = edge.value
        unlock(&node.latch)
        path.steps[path.length] = Step(node, edge, choice.settled, seat)
        path.length += 1
        if seat == DEALER:
            # The dice know only the seed and the deals' numbers, so lines that end a round meet the same deals.
            deals_so_far = mix(deals_so_far + 0x9E3779B97F4A7C15ULL) + edge.move
            dice = seeded_dice(deals_so_far)
            deal_at_random(&path.state, &dice)
        else:
            play(&path.state, edge.move)
        if not child or path.length == MAX_STEPS:
            return PLAYED
        node = &worker.arena.blocks[child]
        lock(&node.latch)
        if edge.ends_round:
            seat = DEALER
            choice = Choice(choose_deal(worker.arena, node), NULL, False)
        else:
            seat = path.state.turn
            choice = choose(worker, node, &path.state, done)


cdef inline void retreat(Root* root, const Path* path) noexcept nogil:
    # Leaves no trace of a playout that could not be finished.
    cdef const Step* step
    cdef int depth
    for depth in range(path.length):
        step = &path.steps[depth]
        lock(&step.node.latch)
        step.edge.busy -= 1
        if path.grows and depth == path.length - 1:
            step.edge.child = NOWHERE
        if not depth:
            root.begun -= 1
        unlock(&step.node.latch)


cdef inline void record(Edge* edge, const Finding* found, float share) noexcept nogil:
    count_visit(&edge.visits)
    edge.busy -= 1
    if edge.proof == SETTLED:
        return  # by another thread meanwhile
    if share < 1 and found.proof != SETTLED:
        move_towards(&edge.value, &found.value, share)
    else:
        edge.value = found.value
    if found.proof > edge.proof:
        edge.proof = found.proof
        edge.tied = found.tied


cdef inline void pass_on_game(Worker* worker, const Step* step, Finding* found) noexcept nogil:
    # Random games are averaged as they come, unless the player has something better that is sure.
    cdef const Tuning* tuning = worker.tuning
    cdef Finding summed
    if step.seat == DEALER:
        found.proof = ROUND_SOLVED
        return
    if step.settled and worth(&step.settled.value, step.seat, tuning) >= worth(&step.edge.value, step.seat, tuning):
        found.value = step.settled.value
    if found.proof != OPEN:
        found.proof = proof_of(worker.arena, step.node)
    if found.proof == SETTLED:
        sum_up_moves(worker.arena, step.node, step.seat, tuning, &summed)
        found[0] = summed


cdef inline void back_up(Worker* worker, Root* root, const Path* path, Index grown, Finding* found) noexcept nogil:
    cdef const Tuning* tuning = worker.tuning
    cdef const Step* step
    cdef float basis = 1  # the playouts that `found` rests on
    cdef bint solved_now
    cdef int depth
    for depth in range(path.length - 1, -1, -1):
        step = &path.steps[depth]
        lock(&step.node.latch)
        if grown:
            step.edge.child = grown
            grown = NOWHERE
        if step.edge and tuning.random_games:
            record(step.edge, found, 1 / <float>min(step.edge.visits + 1, <uint32_t>LONGEST_MEAN))
        elif step.edge:
            # A subtree that was recycled takes over from the old value only as it grows back.
            solved_now = found.proof > step.edge.proof
            record(step.edge, found, 1 if solved_now or step.edge.ends_round else basis / (step.edge.visits + 1))
        count_visit(&step.node.visits)
        basis = <float>step.node.visits + 1
        if not depth:
            root.playouts += 1
            if step.edge.proof > root.proof:
                root.proof = proof_of(worker.arena, step.node)
        elif tuning.random_games:
            pass_on_game(worker, step, found)
        elif step.seat == DEALER:
            sum_up_deals(worker.arena, step.node, tuning, found)
        else:
            sum_up_moves(worker.arena, step.node, step.seat, tuning, found)
        unlock(&step.node.latch)


cdef inline Outcome playout(Worker* worker, Root* root) noexcept nogil:
    cdef Path path
    cdef Finding found
    cdef Index grown = NOWHERE
    cdef Outcome outcome = descend(worker, root, &path)
    cdef bint deal_is_due = outcome == PLAYED and path.grows and path.steps[path.length - 1].edge.ends_round
    if outcome == PLAYED and path.grows:
        grown = new_deal_node(worker.arena, &path.last_value) if deal_is_due else new_node(worker, &path.state)
        if not grown:
            outcome = BLOCKED
    if outcome != PLAYED:
        retreat(root, &path)
        return outcome
    found = Finding(path.last_value, OPEN, False)
    if grown and not deal_is_due:
        sum_up_moves(worker.arena, &worker.arena.blocks[grown], path.state.turn, worker.tuning, &found)
    if worker.tuning.random_games and found.proof != SETTLED:
        play_out(&path.state, &worker.dice)
        memset(&found.value, 0, sizeof(Outlook))
        final_outlook(&path.state, &found.value)
    back_up(worker, root, &path, grown, &found)
    return PLAYED
