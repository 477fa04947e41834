"""The solver as Python sees it: a round to solve, and threads that each solve one of its moves at a time."""
cimport cython
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from cpython.pycapsule cimport PyCapsule_New
from cpython.ref cimport PyObject
from libc.math cimport exp, fabs, log
from libc.stdint cimport uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport mix, store_shared
from azul_core.move cimport Move, move_for
from azul_core.position cimport Position
from azul_core.rules.board cimport Board, tile_line
from azul_core.rules.movegen cimport MAX_MOVES, MOVE_CODES, MoveCode, colour_of, destination_of, distinct_moves, play
from azul_core.rules.state cimport MAX_PLAYERS, OVER, State, phase_of

from azul_search.clock cimport Clock
from azul_search.evaluation.value cimport final_outlook
from azul_search.solver.choices cimport (
    SURE_LOSS,
    SURE_RESULT,
    SURE_WIN,
    Chances,
    Choosers,
    Option,
    choose,
    choosers_of,
    is_oracle,
    sure_of_result,
    weigh_options,
)
from azul_search.solver.endings cimport Endgame, best_rank, filling_of, is_sure_to_end, prepare
from azul_search.solver.expectimax cimport Worker, key_of, solve, solve_moves
from azul_search.solver.last_takes cimport Node, final_option, is_nearly_over
from azul_search.solver.subtrees cimport SubtreeSolver
from azul_search.solver.table cimport BUCKET_BYTES, HashTable
from azul_search.worth cimport HOPELESS

globals().update(SURE_WIN=<int>SURE_WIN, SURE_LOSS=<int>SURE_LOSS, SURE_RESULT=<int>SURE_RESULT)

cdef enum:
    PROBES = 32
    CLEARED_AT_ONCE = 1 << 18  # bytes, between two looks at the clock

cdef uint64_t UNLIMITED = 1ULL << 62, NEVER = 0
cdef float KINGMAKING = 0.05  # by how much a loser's choice must move the asker's win chance, on average


def tree_size(Position position not None):
    """The typical number of lines up to the last takes, from the choices along a few random ones."""
    cdef MoveCode moves[MAX_MOVES]
    cdef State state
    cdef uint64_t dice = 0
    cdef double total = 0
    cdef int _probe, count
    for _probe in range(PROBES):
        state = position.state
        while not is_nearly_over(&state):
            count = distinct_moves(&state, moves)
            total += log(count)
            dice += 1
            play(&state, moves[mix(dice) % count])
    return exp(total / <int>PROBES)


cdef int rank_after_placement(const State* state, MoveCode move) noexcept nogil:
    cdef Board board = state.boards[state.turn]
    tile_line(&board, colour_of(move), destination_of(move), True)
    return best_rank(state, &board)


cdef MoveCode best_placement(const State* state) noexcept:
    cdef MoveCode moves[MAX_MOVES]
    cdef int at, best = 0
    for at in range(1, distinct_moves(state, moves)):
        if rank_after_placement(state, moves[at]) > rank_after_placement(state, moves[best]):
            best = at
    return moves[best]


cdef bint is_kingmaker(const Option* options, int count, int mover, const Choosers* choosers) noexcept:
    # Whether an opponent who cannot win decides whether the asker does.
    cdef Chances chances
    cdef float swing = 0, total = 0, mean = choose(options, count, mover, choosers).value.win[choosers.asker]
    cdef int at
    if is_oracle(mover, choosers):
        return False
    weigh_options(options, count, mover, choosers, &chances)
    for at in range(count):
        if options[at].value.win[mover] >= HOPELESS:
            return False
        swing += chances.real[at] * fabs(options[at].value.win[choosers.asker] - mean)
        total += chances.real[at]
    return swing >= KINGMAKING * total


@cython.final
cdef class Round:
    """What the threads of a solve share, in a round that may be the last. It serves one solve after another, since
    fresh memory would cost more than a quick search does."""

    cdef Endgame endgame
    cdef State state
    cdef Choosers choosers
    cdef HashTable table
    cdef Clock clock
    cdef object memory  # of the table
    cdef uint64_t solved[MOVE_CODES]

    def begin(self, Position position not None, memory, Clock clock not None, float slip):
        self.memory = memoryview(memory)
        cdef const Py_buffer* room = PyMemoryView_GET_BUFFER(self.memory)
        cdef size_t done = 0, size = room.len // BUCKET_BYTES * BUCKET_BYTES
        if not size or room.readonly or position.last_round is False:
            raise ValueError("A solve needs memory, and a round that may be the last")
        self.clock, self.state = clock, position.state
        self.choosers = choosers_of(&self.state, slip)
        with nogil:
            memset(self.solved, 0, sizeof(self.solved))
            prepare(&self.endgame, &self.state)
            while done < size and not (done and clock.expired(True)):
                memset(<char*>room.buf + done, 0, min(size - done, <size_t>CLEARED_AT_ONCE))
                done += CLEARED_AT_ONCE
        self.table = HashTable(<uint64_t*>room.buf, min(done, size) // BUCKET_BYTES)


@cython.final
cdef class Solver:
    """One thread's search."""

    cdef Round round
    cdef Worker worker
    cdef SubtreeSolver subtrees

    def begin(self, Round round not None, int thread):
        memset(&self.worker, 0, sizeof(Worker))
        self.round = round
        self.worker.endgame = &round.endgame
        self.worker.choosers = round.choosers
        self.worker.table = round.table
        self.worker.clock = <PyObject*>round.clock
        self.worker.thread = thread
        self.subtrees = SubtreeSolver(<void*>self, solve_subtree)

    @property
    def nodes(self):
        return self.worker.nodes

    def for_subtrees(self):
        """A SubtreeSolver that only the clock stops. It is valid for as long as this solver lives."""
        self.allow(UNLIMITED, &NEVER)
        return PyCapsule_New(&self.subtrees, NULL, NULL)

    def rest_of_line(self, tuple line not None, uint64_t nodes):
        """After these legal moves, the likeliest ones and their first kingmaker, as far as the nodes reach."""
        cdef State state = self.round.state
        cdef Move move
        for move in line:
            play(&state, move.code)
        if not self.can_solve(&state):
            return [], None
        self.allow(nodes, &NEVER)
        self.worker.next_look = self.worker.node_limit  # the answer is made once the clock has run out
        return self.line_from(state)

    def solve(self, Move move not None, uint64_t nodes):
        """For a legal move: the fields of a Solution. None if a limit or another thread came first."""
        cdef Worker* worker = &self.worker
        cdef State state = self.round.state
        cdef Option found
        cdef int seat
        self.allow(nodes, &self.round.solved[move.code])
        play(&state, move.code)
        with nogil:
            self.value(&state, &found)
        line, kingmaker = self.line_from(state)
        if worker.stopped:
            return None
        store_shared(&self.round.solved[move.code], 1)
        wins = tuple([found.value.win[seat] for seat in range(state.players)])
        return wins, found.value.margin[worker.choosers.asker], found.sure, (move, *line), kingmaker

    cdef void allow(self, uint64_t nodes, const uint64_t* recalled) noexcept:
        self.worker.node_limit, self.worker.recalled = self.worker.nodes + nodes, recalled
        self.worker.stopped = self.worker.next_look = 0

    cdef bint can_solve(self, const State* state) noexcept nogil:
        return state.round == self.round.state.round and is_sure_to_end(self.worker.endgame, state)

    cdef Node node_at(self, const State* state) noexcept nogil:
        cdef Node node
        cdef int seat
        node.state = state[0]
        for seat in range(state.players):
            node.endings[seat] = &self.worker.endgame.endings[seat][filling_of(&state.boards[seat])]
        node.key = 0 if is_nearly_over(state) else key_of(&self.worker, &node) | 1
        return node

    cdef void value(self, const State* state, Option* found) noexcept nogil:
        cdef Node node
        cdef int ranks[MAX_PLAYERS]
        cdef int seat
        if state.table.sources:
            node = self.node_at(state)
            solve(&self.worker, &node, found)
            return
        self.worker.nodes += 1
        if phase_of(state) == OVER:
            final_outlook(state, &found.value)
            found.sure = sure_of_result(&found.value, self.worker.choosers.asker)
            return
        for seat in range(state.players):
            ranks[seat] = best_rank(state, &state.boards[seat])
        found[0] = final_option(ranks, &self.worker.choosers)

    cdef tuple line_from(self, State state):
        # The likeliest moves, and the seat of the first kingmaker along them.
        cdef Option options[MAX_MOVES]
        cdef const Choosers* choosers = &self.worker.choosers
        cdef Node node
        cdef MoveCode move
        cdef int count
        cdef list line = []
        kingmaker = None
        while phase_of(&state) != OVER and not self.worker.stopped:
            if state.table.sources:
                node = self.node_at(&state)
                with nogil:
                    count = solve_moves(&self.worker, &node, options)
                if self.worker.stopped:
                    break
                move = choose(options, count, state.turn, choosers).move
                if kingmaker is None and is_kingmaker(options, count, state.turn, choosers):
                    kingmaker = state.turn + 1
            else:
                move = best_placement(&state)
            line.append(move_for(move))
            play(&state, move)
        return line, kingmaker


cdef bint solve_subtree(void* solver, const State* state, Option* found) noexcept nogil:
    if not (<Solver>solver).can_solve(state):
        return False
    (<Solver>solver).value(state, found)
    return not (<Solver>solver).worker.stopped
