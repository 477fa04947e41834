"""The root of the search, for Python to steer."""
cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from azul_core.machine.bits cimport least, mix, store_shared
from azul_core.move cimport Move, move_for
from azul_core.position cimport Position
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves
from azul_core.rules.table cimport takes_left

from azul_search.alphabeta.leaf cimport estimate
from azul_search.alphabeta.move_filter cimport MoveFilter, clear_filter
from azul_search.alphabeta.move_picker cimport MovePicker, has_moves, keep_order, pick_move, put_off_if_busy
from azul_search.alphabeta.node cimport search_late_move, search_move
from azul_search.alphabeta.reductions cimport is_selective, reduction
from azul_search.alphabeta.root_moves cimport RootList, RootMove, longest_line, note_outcome, promote
from azul_search.alphabeta.transposition cimport TranspositionTable
from azul_search.alphabeta.tuning cimport Tuning
from azul_search.alphabeta.values cimport (
    HORIZON,
    INFINITE,
    POINT,
    WON,
    Score,
    Value,
    margin_of,
    outcome_of,
    shifted_by,
    value_of,
    win_of,
)
from azul_search.alphabeta.worker cimport Line, Worker, extend, release
from azul_search.clock cimport Clock
from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.solver.endings cimport Endgame, prepare

globals()["HORIZON"] = <int>HORIZON


def win_and_margin(Value value):
    return win_of(value), <double>margin_of(value) / <int>POINT


def outcome(Value value):
    """1 if the value's line wins the game, -1 if it loses it, and else 0."""
    return outcome_of(value)


def shifted(Value value, double points):
    """The value with this many points more."""
    return shifted_by(value, <int>(points * <int>POINT))


@cython.final
cdef class RootMoves:
    """A position's moves, best first. A Searcher lists and searches them."""

    cdef RootList root

    @property
    def count(self):
        return self.root.count

    @property
    def rests_on(self):
        return self.root.rests_on

    @property
    def has_outcomes(self):
        return self.root.has_outcomes

    @property
    def longest_line(self):
        return longest_line(&self.root.state)

    cdef RootMove* at(self, int rank) except NULL:
        if not 0 <= rank < self.root.count:
            raise IndexError(rank)
        return &self.root.moves[self.root.order[rank]]

    def ranked(self, int rank):
        """The value of the move at this rank, its line, and what the value rests on."""
        cdef RootMove* move = self.at(rank)
        line = tuple([move_for(move.line.moves[ply]) for ply in range(move.line.length)])
        return move.score.value, line, move.score.rests_on

    def outcomes(self, int rank):
        """The worst and the best that are still possible for the move at this rank, from -1 to 1."""
        cdef RootMove* move = self.at(rank)
        return move.worst, move.best

    def promote(self, int rank, int to):
        self.at(rank)
        if not 0 <= to <= rank:
            raise IndexError(to)
        promote(&self.root, self.root.order[rank], to)


@cython.final
cdef class Searcher:
    """One thread's alpha-beta search."""

    cdef Tuning tuning
    cdef Worker worker
    cdef Endgame endgame
    cdef MoveFilter move_filter
    cdef readonly RootMoves moves  # of the position that it began with
    cdef object owners  # of the memory that the worker points to

    def __cinit__(self, dict tuning not None):
        self.tuning = tuning
        self.moves = RootMoves()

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
        cdef Worker* worker = &self.worker
        self.owners = (evaluator, table, clock)
        memset(worker, 0, sizeof(Worker))
        clear_filter(&self.move_filter)
        worker.move_filter = &self.move_filter
        worker.evaluator = &evaluator.state
        worker.tuning = self.tuning
        worker.buckets = table.buckets
        worker.clock = <PyObject*>clock
        worker.leader = thread == 0
        worker.alone = threads == 1
        worker.node_limit = node_limit
        self.list_moves(self.moves, position, only)

    cpdef list_moves(self, RootMoves moves, Position position, list only):
        """Ranks the moves by their estimates, which is a search to depth 1. `only` holds legal moves, and the position
        is in the round that the searcher began with."""
        cdef RootList* root = &(<RootMoves?>moves).root
        cdef MoveCode codes[MAX_MOVES]
        cdef RootMove* move
        cdef int index, rank
        root.state = (<Position?>position).state
        root.count = distinct_moves(&root.state, codes)
        if only is not None:
            root.count = least(len(only), MAX_MOVES)
            for index in range(root.count):
                codes[index] = (<Move?>only[index]).code
        root.rests_on = root.has_outcomes = 0
        for index in range(root.count):
            move = &root.moves[index]
            move.move = codes[index]
            move.score = estimate(&self.worker, &root.state, move.move)
            move.estimate = move.score.value
            move.line.length = 1
            move.line.moves[0] = move.move
            move.worst, move.best = -1, 1
            note_outcome(root, move, move.score, -INFINITE, INFINITE)
            root.rests_on |= move.score.rests_on
            rank = index
            while rank and root.moves[root.order[rank - 1]].estimate < move.estimate:
                root.order[rank] = root.order[rank - 1]
                rank -= 1
            root.order[rank] = index

    def prepare_last_round(self):
        """For a game that may end with this round: where it is sure to, a quicker search takes over."""
        prepare(&self.endgame, &self.moves.root.state)
        self.worker.endgame = &self.endgame

    def full_depth(self):
        """A depth that reaches the round's end on every line, with nothing reduced."""
        return self.moves.longest_line + self.tuning.spare_depth

    @property
    def nodes(self):
        return self.worker.nodes

    @property
    def nodes_left(self):
        return self.worker.node_limit - min(self.worker.nodes, self.worker.node_limit)

    def charge(self, uint64_t nodes):
        """Counts nodes that this thread has spent elsewhere."""
        self.worker.nodes += nodes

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

    def search(self, RootMoves moves not None, int depth, int rank, Value alpha=-INFINITE):
        """Brings the best of the moves from `rank` on to `rank`. False if none is above `alpha`, or if a limit cut
        the search short: the move at `rank` is then the best that was searched to the end."""
        cdef bint found
        moves.at(rank)
        with nogil:
            found = search_root(&self.worker, &moves.root, depth, rank, alpha)
        return found

    def prove_win(self, RootMoves moves not None, int rank):
        """Finds whether the move at this rank wins, and no more. Its outcomes then say so, unless a limit was met."""
        cdef RootMove* move = moves.at(rank)
        cdef Value below_a_win = value_of(WON - 1, 0x7FFF)
        cdef int depth = self.full_depth()
        cdef Score score
        with nogil:
            score = search_move(&self.worker, &moves.root.state, move.move, depth, below_a_win, below_a_win + 1, NULL)
        if not self.worker.stopped:
            note_outcome(&moves.root, move, score, below_a_win, below_a_win + 1)


cdef bint search_root(Worker* worker, RootList* root, int depth, int first, Value low) noexcept nogil:
    # As a node's search, but each move that raises alpha keeps its value and its line, and moves to the front.
    cdef bint selective = is_selective(depth, takes_left(&root.state.table), &worker.tuning)
    cdef Value alpha = low
    cdef MovePicker picker
    cdef RootMove* move
    cdef Score score
    cdef Line rest
    cdef int order[MAX_MOVES]
    cdef int rank, reduced_by, rests_on = 0
    memcpy(order, &root.order[first], (root.count - first) * sizeof(int))
    keep_order(&picker, root.count - first)
    while has_moves(&picker):
        rank = pick_move(&picker, worker, &root.state)
        move = &root.moves[order[rank]]
        if alpha == -INFINITE:
            score = search_move(worker, &root.state, move.move, depth, alpha, INFINITE, &rest)
        else:
            reduced_by = reduction(depth, rank, move.estimate, alpha, &worker.tuning) if selective else 0
            if depth - reduced_by == 1 and move.estimate <= alpha and move.score.rests_on & HORIZON:
                rests_on |= move.score.rests_on  # as in a node, a search would only give its estimate again
                continue
            if put_off_if_busy(&picker, worker, rank, mix(move.move + 1)):
                continue
            score = search_late_move(worker, &root.state, move.move, depth, reduced_by, alpha, INFINITE, &rest)
            release(worker, mix(move.move + 1))
        if worker.stopped:
            return False
        rests_on |= score.rests_on
        note_outcome(root, move, score, alpha, INFINITE)
        if score.value > alpha:
            alpha = score.value
            move.score = score
            extend(&move.line, move.move, &rest)
            promote(root, order[rank], first)
    root.rests_on = rests_on
    return alpha > low
