"""The root of the search, for Python to steer."""
cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from azul_core.machine.bits cimport least, mix, store_shared
from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.move cimport Move
from azul_core.position cimport Position
from azul_core.rules.deal cimport deal_at_random
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves, play
from azul_core.rules.state cimport DEAL, State, phase_of
from azul_core.rules.table cimport takes_left
from azul_core.rules.wall cimport ROWS

from azul_search.alphabeta.leaf cimport estimate
from azul_search.alphabeta.move_filter cimport MoveFilter, clear_filter
from azul_search.alphabeta.move_picker cimport MovePicker, has_moves, keep_order, pick_move, put_off_if_busy
from azul_search.alphabeta.node cimport search, search_late_move, search_move
from azul_search.alphabeta.reductions cimport is_selective, reduction
from azul_search.alphabeta.transposition cimport TranspositionTable
from azul_search.alphabeta.tuning cimport Tuning
from azul_search.alphabeta.values cimport HORIZON, INFINITE, POINT, Score, Value, margin_of, moved, win_of
from azul_search.alphabeta.worker cimport Line, Worker, extend, release
from azul_search.clock cimport Clock
from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.solver.endings cimport Endgame, prepare

INSIDE_THE_ROUND = <int>HORIZON

cdef int LAST_TAKES = 2  # a round that is played out is searched to its end from this many takes beyond the depth

cdef struct RootMove:
    MoveCode move
    Value estimate
    Score score
    Line line


def win_and_margin(Value value):
    return win_of(value), <double>margin_of(value) / <int>POINT


def shifted(Value value, double points):
    """The value with this many points more."""
    return moved(value, <int>(points * <int>POINT))


cdef int margin_after_next_round(Worker* worker, State state, int seat, uint64_t seed, int depth) noexcept nogil:
    # Deals, and plays the round with a search of this depth for each move, until a search sees the round's end.
    cdef Rng rng = seeded_rng(seed)
    cdef Score found
    cdef Line line
    cdef bint last
    deal_at_random(&state, &rng)
    while True:
        last = takes_left(&state.table) <= depth + LAST_TAKES
        found = search(worker, &state, depth + (LAST_TAKES + 1) * last, -INFINITE, INFINITE, &line)
        if worker.stopped:
            return 0
        if last or not found.rests_on & HORIZON:
            return margin_of(found.value) * (1 if state.turn == seat else -1)
        play(&state, line.moves[0])


@cython.final
cdef class Searcher:
    """One thread's alpha-beta search. It keeps the root's moves ranked, best first."""

    cdef Tuning tuning
    cdef Worker worker
    cdef Endgame endgame
    cdef MoveFilter move_filter
    cdef uint64_t rounds_dealt  # each thread counts from a start of its own
    cdef State root
    cdef RootMove moves[MAX_MOVES]
    cdef int order[MAX_MOVES]
    cdef readonly int count
    cdef readonly int longest_line  # to the round's end, gray placements included
    cdef readonly int rests_on  # of the moves that the last call to begin() or to search() looked at
    cdef object owners  # of the memory that the worker points to

    def __cinit__(self, dict tuning not None):
        self.tuning = tuning

    def begin(
        self,
        Position position not None,
        list only,
        Evaluator evaluator not None,
        TranspositionTable table not None,
        Clock clock not None,
        uint64_t node_limit,
        int thread,
        int threads,
    ):
        """Ranks the moves by their estimates, which is a search to depth 1. `only` holds legal moves."""
        cdef MoveCode codes[MAX_MOVES]
        cdef Worker* worker = &self.worker
        cdef RootMove* move
        cdef int index, rank
        self.owners = (evaluator, table, clock)
        self.root = position.state
        self.longest_line = takes_left(&self.root.table) + 2 * ROWS * self.root.gray
        memset(worker, 0, sizeof(Worker))
        clear_filter(&self.move_filter)
        worker.move_filter = &self.move_filter
        worker.evaluator = &evaluator.state
        worker.tuning = self.tuning
        worker.buckets = table.buckets
        worker.clock = <PyObject*>clock
        worker.leader = thread == 0
        worker.alone = threads == 1
        self.rounds_dealt = <uint64_t>thread << 32
        worker.node_limit = node_limit
        self.count = distinct_moves(&self.root, codes)
        if only is not None:
            self.count = least(len(only), MAX_MOVES)
            for index in range(self.count):
                codes[index] = (<Move?>only[index]).code
        self.rests_on = 0
        for index in range(self.count):
            move = &self.moves[index]
            move.move = codes[index]
            move.score = estimate(worker, &self.root, move.move)
            move.estimate = move.score.value
            move.line.length = 1
            move.line.moves[0] = move.move
            self.rests_on |= move.score.rests_on
            rank = index
            while rank and self.moves[self.order[rank - 1]].estimate < move.estimate:
                self.order[rank] = self.order[rank - 1]
                rank -= 1
            self.order[rank] = index

    def prepare_last_round(self):
        """For a game that may end with this round: where it is sure to, a quicker search takes over."""
        prepare(&self.endgame, &self.root)
        self.worker.endgame = &self.endgame

    def full_depth(self):
        """A depth that reaches the round's end on every line, with nothing reduced."""
        return self.longest_line + self.tuning.spare_depth

    @property
    def nodes(self):
        return self.worker.nodes

    @property
    def stopped(self):
        return self.worker.stopped

    def recall(self):
        """From another thread: stops this searcher soon."""
        store_shared(&self.worker.recalled, 1)

    def resume(self):
        """Undoes recall(). A limit that has been met stops it again at once."""
        store_shared(&self.worker.recalled, 0)
        self.worker.stopped = False
        self.worker.next_look = 0

    cdef RootMove* at(self, int rank) except NULL:
        if not 0 <= rank < self.count:
            raise IndexError(rank)
        return &self.moves[self.order[rank]]

    def search(self, int depth, int rank, Value alpha=-INFINITE):
        """Brings the best of the moves from `rank` on to `rank`. False if none is above `alpha`, or if a limit cut
        the search short: the move at `rank` is then the best that was searched to the end."""
        cdef bint found
        self.at(rank)
        with nogil:
            found = self.search_from(depth, rank, alpha)
        return found

    cdef bint search_from(self, int depth, int first, Value low) noexcept nogil:
        # As a node's search, but each move that raises alpha keeps its value and its line, and moves to the front.
        cdef Worker* worker = &self.worker
        cdef bint selective = is_selective(depth, takes_left(&self.root.table), &worker.tuning)
        cdef Value alpha = low
        cdef MovePicker picker
        cdef RootMove* move
        cdef Score score
        cdef Line rest
        cdef int order[MAX_MOVES]
        cdef int rank, reduced_by, rests_on = 0
        memcpy(order, &self.order[first], (self.count - first) * sizeof(int))
        keep_order(&picker, self.count - first)
        while has_moves(&picker):
            rank = pick_move(&picker, worker, &self.root)
            move = &self.moves[order[rank]]
            if alpha == -INFINITE:
                score = search_move(worker, &self.root, move.move, depth, alpha, INFINITE, &rest)
            else:
                reduced_by = reduction(depth, rank, move.estimate, alpha, &worker.tuning) if selective else 0
                if depth - reduced_by == 1 and move.estimate <= alpha and move.score.rests_on & HORIZON:
                    rests_on |= move.score.rests_on
                    continue
                if put_off_if_busy(&picker, worker, rank, mix(move.move + 1)):
                    continue
                score = search_late_move(worker, &self.root, move.move, depth, reduced_by, alpha, INFINITE, &rest)
                release(worker, mix(move.move + 1))
            if worker.stopped:
                return False
            rests_on |= score.rests_on
            if score.value > alpha:
                alpha = score.value
                move.score = score
                extend(&move.line, move.move, &rest)
                self.promote(order[rank], first)
        self.rests_on = rests_on
        return alpha > low

    cdef void promote(self, int index, int to) noexcept nogil:
        cdef int rank, displaced = index
        for rank in range(to, self.count):
            self.order[rank], displaced = displaced, self.order[rank]
            if displaced == index:
                break

    def ranked(self, int rank):
        """The value of the move at this rank, and its line as packed moves."""
        cdef RootMove* move = self.at(rank)
        return move.score.value, [move.line.moves[ply] for ply in range(move.line.length)]

    def margin_after_deals(self, Position position not None, uint64_t seed, int deals, int depth):
        """The root player's mean margin once the next round has been dealt, by this seed and those after it, and
        played at this depth. It means nothing if the search has stopped."""
        cdef Worker* worker = &self.worker
        cdef Endgame* endgame = worker.endgame
        cdef int deal, total = 0
        if position.state.players != 2 or phase_of(&position.state) != DEAL:
            raise ValueError("No deal is due")
        with nogil:
            clear_filter(&self.move_filter)
            worker.endgame = NULL
            for deal in range(deals):
                self.rounds_dealt += 1
                worker.round_key = mix(self.rounds_dealt)
                total += margin_after_next_round(worker, position.state, self.root.turn, seed + deal, depth)
            worker.round_key = 0
            worker.endgame = endgame
            clear_filter(&self.move_filter)
        return <double>total / (deals * <int>POINT)
