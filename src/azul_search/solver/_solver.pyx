"""The max^n solver as Python sees it: a round to solve, and threads that each solve one of its moves at a time."""
cimport cython
from cpython.ref cimport PyObject
from libc.math cimport exp, log
from libc.stdint cimport uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport mix, store_shared
from azul_core.move cimport Move, move_for
from azul_core.position cimport Position
from azul_core.rules.board cimport Board, tile_line
from azul_core.rules.movegen cimport (
    MAX_MOVES,
    MOVE_CODES,
    PLACEMENT,
    MoveCode,
    colour_of,
    destination_of,
    distinct_moves,
    draft,
    play,
    source_of,
)
from azul_core.rules.state cimport MAX_PLAYERS, State

from azul_search.clock cimport Clock
from azul_search.solver.endings cimport Endgame, best_rank, filling_of, prepare
from azul_search.solver.findings cimport (
    NO_PLAYER,
    POINT,
    UNBOUNDED,
    WIN,
    Finding,
    Results,
    each_seat,
    results_of,
    set_final,
)
from azul_search.solver.last_takes cimport Node, is_nearly_over
from azul_search.solver.maxn cimport NO_MOVE, Worker, make_move, search_moves, solve
from azul_search.solver.table cimport BUCKET_BYTES, HashTable

LOWEST = -UNBOUNDED
WON = <int>WIN

cdef enum:
    PROBES = 32
    CLEARED_AT_ONCE = 1 << 18  # bytes, between two looks at the clock


def win_and_margin(int result):
    return <double>(result & POINT - 1) / <int>WIN, <double>((result & -POINT) // <int>POINT)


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
            draft(&state, moves[mix(dice) % count])
    return exp(total / <int>PROBES)


cdef int rank_after_placement(const State* state, MoveCode move) noexcept nogil:
    cdef Board board = state.boards[state.turn]
    tile_line(&board, colour_of(move), destination_of(move), True)
    return best_rank(state, &board)


cdef list best_placements(State state):
    cdef MoveCode moves[MAX_MOVES]
    cdef MoveCode best
    cdef list line = []
    cdef int at, count = distinct_moves(&state, moves)
    while count:
        best = moves[0]
        for at in range(1, count):
            if rank_after_placement(&state, moves[at]) > rank_after_placement(&state, best):
                best = moves[at]
        line.append(move_for(best))
        play(&state, best)
        count = distinct_moves(&state, moves)
    return line


@cython.final
cdef class Round:
    """What the threads of a solve share. The game must be sure to end with this round."""

    cdef Endgame endgame
    cdef Node root
    cdef HashTable table
    cdef Clock clock
    cdef unsigned char[::1] memory
    cdef uint64_t solved[2][MOVE_CODES]

    def __cinit__(self, Position position not None, unsigned char[::1] memory not None, Clock clock not None):
        cdef size_t done = 0, size = memory.shape[0] // BUCKET_BYTES * BUCKET_BYTES
        cdef int seat
        if not size or not position.last_round:
            raise ValueError("A solve needs memory, and a round that is sure to be the last")
        self.memory, self.clock = memory, clock
        self.root.state = position.state
        with nogil:
            prepare(&self.endgame, &self.root.state)
            while done < size and not (done and clock.expired(True)):
                memset(&memory[done], 0, min(size - done, <size_t>CLEARED_AT_ONCE))
                done += CLEARED_AT_ONCE
        self.table = HashTable(<uint64_t*>&memory[0], min(done, size) // BUCKET_BYTES)
        for seat in range(position.state.players):
            self.root.endings[seat] = &self.endgame.endings[seat][filling_of(&position.state.boards[seat])]


@cython.final
cdef class Solver:
    """One thread's search."""

    cdef Round round
    cdef Worker worker

    def __cinit__(self, Round round not None, int thread):
        cdef int kind
        self.round = round
        self.worker.endgame = &round.endgame
        self.worker.table = round.table
        self.worker.clock = <PyObject*>round.clock
        self.worker.thread = thread
        for kind in range(MAX_PLAYERS << 10 if thread else 0):
            # Threads on one move gain from each other only if they go different ways.
            self.worker.history[kind] = mix(thread << 16 | kind) & 511

    @property
    def nodes(self):
        return self.worker.nodes

    def solve(self, Move move not None, int alpha, bint any_ties, uint64_t nodes):
        """For a legal move: the mover's lowest and highest result, every seat's by the rule for ties, and the line.

        The last two are empty for `any_ties`, or if the highest is below `alpha`. None if a limit or another thread
        came first.
        """
        cdef Worker* worker = &self.worker
        cdef const Node* root = &self.round.root
        cdef Results alphas = each_seat(-UNBOUNDED)
        cdef Node child
        cdef Finding found
        cdef int seat = root.state.turn
        cdef list results = [], line = []
        alphas.of[seat] = alpha
        worker.recalled = &self.round.solved[any_ties][move.code]
        worker.any_ties = any_ties
        worker.stopped = False
        worker.next_look = 0
        worker.node_limit = worker.nodes + nodes
        if source_of(move.code) == PLACEMENT:
            self.solve_placement(move.code, &found)
        else:
            with nogil:
                make_move(worker, &child, root, move.code)
                solve(worker, &child, alphas, &found)
        if not worker.stopped and not any_ties and found.high.of[seat] >= alpha:
            results = [found.value.of[other] for other in range(root.state.players)]
            line = self.line_from(move.code)
        if worker.stopped:
            return None
        store_shared(&self.round.solved[any_ties][move.code], 1)
        return found.low.of[seat], found.high.of[seat], tuple(results), tuple(line)

    cdef void solve_placement(self, MoveCode move, Finding* found) noexcept:
        cdef const State* state = &self.round.root.state
        cdef int ranks[MAX_PLAYERS]
        cdef int seat
        for seat in range(MAX_PLAYERS):
            ranks[seat] = best_rank(state, &state.boards[seat]) if seat < state.players else NO_PLAYER
        ranks[state.turn] = rank_after_placement(state, move)
        self.worker.nodes += 1
        set_final(found, results_of(ranks))

    cdef list line_from(self, MoveCode move):
        cdef Node before, node = self.round.root
        cdef Finding found
        cdef State state = node.state
        cdef list line = [move_for(move)]
        play(&state, move)
        while state.table.sources:
            before = node
            make_move(&self.worker, &node, &before, move)
            with nogil:
                if is_nearly_over(&state):
                    search_moves(&self.worker, &node, each_seat(-UNBOUNDED), NO_MOVE, &found)
                else:
                    solve(&self.worker, &node, each_seat(-UNBOUNDED), &found)
            if self.worker.stopped:
                return line
            move = found.move
            line.append(move_for(move))
            play(&state, move)
        return line + best_placements(state)
