"""The search tree as Python sees it: plant it, grow it from any number of threads, read it."""
cimport cython
from cpython.buffer cimport PyBUF_WRITE
from cpython.memoryview cimport PyMemoryView_FromMemory
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from azul_core.machine.bits cimport load_shared, mix, store_shared
from azul_core.machine.rng cimport seeded_rng
from azul_core.move cimport Move, move_for
from azul_core.position cimport Position
from azul_core.rules.movegen cimport MAX_MOVES, distinct_moves, play
from azul_core.rules.state cimport State

from azul_search.clock cimport Clock
from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.mcts.backup cimport proof_of
from azul_search.mcts.descent cimport BLOCKED, FINISHED, MAX_STEPS, Outcome, Root, plant, playout
from azul_search.mcts.expand cimport Worker, score_all
from azul_search.mcts.nodes cimport (
    FIRST_BLOCK,
    ROUND_SOLVED,
    SETTLED,
    Arena,
    Block,
    Cursor,
    Edge,
    Tuning,
    best_edge,
    chance,
    clear_arena,
    edges_of,
    next_edge,
)
from azul_search.mcts.recycle cimport recycle
from azul_search.mcts.select cimport rank_moves
from azul_search.mcts.spinlock cimport give_way, lock, unlock
from azul_search.solver.subtrees cimport SubtreeSolver

cdef enum:
    CACHE_LINE = 64
    GAMES_A_GLANCE = 16  # at the clock; a random game takes about a microsecond


cdef bint ask_function(void* context, const State* state, Edge* edges, int count) noexcept with gil:
    cdef Tree tree = <Tree>context
    cdef Position child
    cdef list asked = [i for i in range(count) if edges[i].proof != SETTLED], children = []
    cdef int at, seat
    if not asked:
        return True
    try:
        for at in asked:
            child = Position.__new__(Position)
            child.state = state[0]
            play(&child.state, edges[at].move)
            children.append(child)
        for at, (wins, margins) in zip(asked, tree.function(children)):
            for seat in range(state.players):
                edges[at].value.win[seat] = wins[seat]
                edges[at].value.margin[seat] = margins[seat]
    except BaseException as error:
        tree.clock.fail(error)
        return False
    return True


cdef tuple chances(const Edge* edge, int players):
    return tuple([chance(edge, seat) for seat in range(players)])


@cython.final
cdef class Tree:
    """Holds one search at a time, in a fixed amount of memory."""

    cdef void* memory
    cdef size_t capacity  # in blocks
    cdef Tuning tuning
    cdef object function
    cdef Clock clock
    cdef Arena arena
    cdef int growers  # threads inside grow(); guarded by the arena's spinlock
    cdef uint64_t least_visits  # that saved a subtree from the last recycling
    cdef Root root
    cdef readonly int recyclings

    def __cinit__(self, size_t size, function):
        self.function = function
        self.memory = malloc(size + CACHE_LINE)
        if not self.memory:
            raise MemoryError(f"There is no room for a tree of {size >> 20} MB")
        self.arena.blocks = <Block*>(<size_t>self.memory + CACHE_LINE & ~<size_t>(CACHE_LINE - 1))
        self.capacity = size // sizeof(Block)

    def __dealloc__(self):
        free(self.memory)

    cdef void equip(self, Worker* worker, Evaluator evaluator) noexcept:
        worker.arena = &self.arena
        worker.tuning = &self.tuning
        worker.evaluator = &evaluator.state
        worker.context = <void*>self
        worker.ask = NULL
        worker.solver = NULL
        if self.function is not None:
            worker.ask = ask_function

    def plant(
        self,
        Position position not None,
        dict tuning not None,
        list only,
        int top,
        uint64_t budget,
        uint64_t seed,
        int threads,
        Evaluator evaluator not None,
        Clock clock not None,
        double spare_bytes,
    ):
        """Starts afresh with the first playout, which values every move. Returns whether more are called for.

        Up to half of the memory is left spare.
        """
        cdef Worker worker
        cdef Root* root = &self.root
        cdef int at
        self.clock, self.tuning = clock, tuning
        self.arena.capacity = self.capacity - <size_t>min(spare_bytes / sizeof(Block), self.capacity / 2.0)
        clear_arena(&self.arena)
        self.recyclings = 0
        self.least_visits = 2
        self.equip(&worker, evaluator)
        root.state = position.state
        root.seed = mix(seed)
        root.top = top
        root.budget = budget
        root.batched = self.function is None and not self.tuning.random_games
        if only is None:
            worker.count = distinct_moves(&root.state, worker.moves)
        else:
            worker.count = len(only)
            for at in range(worker.count):
                worker.moves[at] = (<Move?>only[at]).code
        if budget > 1 or self.tuning.random_games:
            score_all(&worker, &root.state)
        else:  # no prior will be used
            memset(worker.scores, 0, sizeof(worker.scores))
        if not plant(&worker, root, worker.count):
            raise clock.error
        if not root.playouts:
            worker.rng = seeded_rng(seed)
            playout(&worker, root)
        return root.proof != SETTLED and root.playouts < budget

    def grow(self, Evaluator evaluator not None, int thread, solver):
        """Runs playouts without the GIL. True if they paused because the tree is full, False if the search is over.

        `solver` is this thread's SubtreeSolver, or None.
        """
        cdef Worker worker
        cdef Outcome outcome = BLOCKED
        cdef Clock clock = self.clock
        cdef bint full, leader = thread == 0
        cdef int _playout, burst = GAMES_A_GLANCE if self.tuning.random_games else 1
        self.equip(&worker, evaluator)
        if solver is not None:
            worker.solver = <SubtreeSolver*>PyCapsule_GetPointer(solver, NULL)
        worker.rng = seeded_rng(self.root.seed + (<uint64_t>thread << 32) + self.recyclings)
        with nogil:
            lock(&self.arena.spinlock)
            full = load_shared(&self.arena.full)
            self.growers += 1
            unlock(&self.arena.spinlock)
            while not full and outcome != FINISHED and not clock.expired(leader):
                for _playout in range(burst):
                    outcome = playout(&worker, &self.root)
                if outcome == BLOCKED:
                    give_way()
                full = load_shared(&self.arena.full)
            lock(&self.arena.spinlock)
            self.growers -= 1
            unlock(&self.arena.spinlock)
        return full and not clock.expired(leader)

    def make_room(self):
        """For the first thread, once grow() has paused: waits for the others to pause too, and recycles."""
        cdef Clock clock = self.clock
        cdef bint alone = False, done = False
        self.recyclings += 1
        with nogil:
            while not alone and not clock.expired(True):
                lock(&self.arena.spinlock)
                alone = not self.growers
                unlock(&self.arena.spinlock)
                give_way()
            done = alone and recycle(&self.arena, self.root.node, &self.least_visits, clock)
            lock(&self.arena.spinlock)
            store_shared(&self.arena.full, not done)
            unlock(&self.arena.spinlock)

    def allow(self, uint64_t budget):
        """Sets the number of playouts in all, while no thread is growing the tree. Returns whether more are due."""
        self.root.budget = max(budget, self.root.playouts)
        return self.root.proof != SETTLED and self.root.playouts < budget

    def spare_memory(self):
        """What plant() was told to leave. It is valid for as long as the tree lives."""
        cdef size_t size = (self.capacity - self.arena.capacity) * sizeof(Block)
        return PyMemoryView_FromMemory(<char*>&self.arena.blocks[self.arena.capacity], size, PyBUF_WRITE)

    def settle(self, Move move not None, float win, float margin, int sure):
        """Takes the solver's value of a move for its mover, while no thread is growing the tree."""
        cdef Cursor cursor = edges_of(&self.arena, self.root.node)
        cdef Edge* edge
        cdef int seat = self.root.state.turn
        while cursor.left:
            edge = next_edge(&cursor)
            if edge.move == move.code:
                edge.value.win[seat], edge.value.margin[seat] = win, margin
                edge.proof, edge.sure = SETTLED, sure
        self.root.proof = proof_of(&self.arena, self.root.node)

    def read(self, int top):
        """The best moves so far, whether all are settled, whether the round is solved, and the number of playouts."""
        cdef Edge* ranked[MAX_MOVES]
        cdef Edge best[MAX_MOVES]
        cdef Root* root = &self.root
        cdef int i, count
        # Making a Python object can run any code, so none is made under a spinlock.
        lock(&root.node.spinlock)
        count = rank_moves(&self.arena, root.node, root.state.turn, top, &self.tuning, ranked)
        for i in range(count):
            best[i] = ranked[i][0]
        playouts, proof = root.playouts, root.proof
        unlock(&root.node.spinlock)
        if not self.tuning.random_games:
            best[0].visits += 1  # the first playout, which valued every move
        return [self.reading(&best[i]) for i in range(count)], proof == SETTLED, proof >= ROUND_SOLVED, playouts

    cdef tuple reading(self, const Edge* edge):
        cdef tuple wins = chances(edge, self.root.state.players)
        return wins, edge.value.margin[self.root.state.turn], edge.sure, *self.line(edge[0]), edge.visits

    cdef tuple line(self, Edge edge):
        # And whether it ends in a settled position.
        cdef State state = self.root.state
        cdef Block* node
        cdef list moves = [move_for(edge.move)]
        while edge.child >= FIRST_BLOCK and not edge.ends_round and len(moves) < MAX_STEPS:
            play(&state, edge.move)
            node = &self.arena.blocks[edge.child]
            lock(&node.spinlock)
            edge = best_edge(&self.arena, node, state.turn, &self.tuning)[0]
            unlock(&node.spinlock)
            moves.append(move_for(edge.move))
        return tuple(moves), edge.proof == SETTLED
