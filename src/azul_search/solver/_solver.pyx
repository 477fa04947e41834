"""The solver as Python sees it: a round to solve, and threads that each solve one of its moves at a time."""
cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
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
    Choosers,
    Option,
    choose,
    is_oracle,
    sure_of_result,
    weigh_options,
)
from azul_search.solver.endings cimport Endgame, best_rank, filling_of, prepare
from azul_search.solver.expectimax cimport Worker, key_of, solve, solve_moves
from azul_search.solver.last_takes cimport Node, final_option, is_nearly_over
from azul_search.solver.table cimport BUCKET_BYTES, HashTable
from azul_search.worth cimport HOPELESS

globals().update(SURE_WIN=<int>SURE_WIN, SURE_LOSS=<int>SURE_LOSS, SURE_RESULT=<int>SURE_RESULT)

cdef enum:
    PROBES = 32
    CLEARED_AT_ONCE = 1 << 18  # bytes, between two looks at the clock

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
    cdef float weights[MAX_MOVES]
    cdef float swing = 0, total = 0, mean = choose(options, count, mover, choosers).value.win[choosers.asker]
    cdef int at
    if is_oracle(mover, choosers):
        return False
    weigh_options(options, count, mover, choosers.slip, weights)
    for at in range(count):
        if options[at].value.win[mover] >= HOPELESS:
            return False
        swing += weights[at] * fabs(options[at].value.win[choosers.asker] - mean)
        total += weights[at]
    return swing >= KINGMAKING * total


@cython.final
cdef class Round:
    """What the threads of a solve share. The game must be sure to end with this round."""

    cdef Endgame endgame
    cdef State state
    cdef Choosers choosers
    cdef HashTable table
    cdef Clock clock
    cdef Py_buffer memory
    cdef uint64_t solved[MOVE_CODES]

    def __cinit__(self, Position position not None, memory, Clock clock not None, float slip):
        PyObject_GetBuffer(memory, &self.memory, PyBUF_WRITABLE)
        cdef size_t done = 0, size = self.memory.len // BUCKET_BYTES * BUCKET_BYTES
        if not size or not position.last_round:
            raise ValueError("A solve needs memory, and a round that is sure to be the last")
        self.clock, self.state = clock, position.state
        self.choosers = Choosers(self.state.players, self.state.turn, slip)
        with nogil:
            prepare(&self.endgame, &self.state)
            while done < size and not (done and clock.expired(True)):
                memset(<char*>self.memory.buf + done, 0, min(size - done, <size_t>CLEARED_AT_ONCE))
                done += CLEARED_AT_ONCE
        self.table = HashTable(<uint64_t*>self.memory.buf, min(done, size) // BUCKET_BYTES)

    def __dealloc__(self):
        PyBuffer_Release(&self.memory)


@cython.final
cdef class Solver:
    """One thread's search."""

    cdef Round round
    cdef Worker worker

    def __cinit__(self, Round round not None, int thread):
        self.round = round
        self.worker.endgame = &round.endgame
        self.worker.choosers = round.choosers
        self.worker.table = round.table
        self.worker.clock = <PyObject*>round.clock
        self.worker.thread = thread

    @property
    def nodes(self):
        return self.worker.nodes

    def solve(self, Move move not None, uint64_t nodes):
        """For a legal move: the fields of a Solution. None if a limit or another thread came first."""
        cdef Worker* worker = &self.worker
        cdef State state = self.round.state
        cdef Option found
        cdef int seat
        worker.recalled = &self.round.solved[move.code]
        worker.stopped = False
        worker.next_look = 0
        worker.node_limit = worker.nodes + nodes
        play(&state, move.code)
        with nogil:
            self.value(&state, &found)
        line, kingmaker = self.line_from(state)
        if worker.stopped:
            return None
        store_shared(&self.round.solved[move.code], 1)
        wins = tuple([found.value.win[seat] for seat in range(state.players)])
        return wins, found.value.margin[worker.choosers.asker], found.sure, (move, *line), kingmaker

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
