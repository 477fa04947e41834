"""The game loop, for Python to steer."""
cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t

from azul_core.machine.bits cimport mix
from azul_core.position cimport Position
from azul_core.rules.state cimport DEAL, phase_of

from azul_search.alphabeta.move_filter cimport MoveFilter
from azul_search.alphabeta.transposition cimport TranspositionTable
from azul_search.alphabeta.tuning cimport Tuning
from azul_search.alphabeta.worker cimport Worker
from azul_search.clock cimport Clock
from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.evaluation.value cimport Outlook
from azul_search.rollouts.game_loop cimport Method, Played, add_outlook, outlook_at, play_game, play_round
from azul_search.rollouts.policy cimport forget_boards

cdef int TABLE_ENTRIES = 8192  # more than a round stores, and few enough for the processor's cache


@cython.final
cdef class Player:
    """One thread's game loop. An outlook is a tuple of the win chances by seat, then the margins by seat."""

    cdef Tuning tuning
    cdef Worker worker
    cdef MoveFilter move_filter
    cdef TranspositionTable table
    cdef float confidence
    cdef object owners  # of the memory that the worker points to

    def __cinit__(self, dict tuning not None):
        self.tuning = tuning
        self.table = TranspositionTable(1)
        self.table.renew(TABLE_ENTRIES)
        self.worker.buckets = self.table.buckets

    def begin(self, Evaluator evaluator not None, float confidence, Clock clock not None, bint leader):
        cdef Worker* worker = &self.worker
        self.owners = (evaluator, clock)
        self.confidence = confidence
        worker.evaluator = &evaluator.state
        worker.move_filter = &self.move_filter
        worker.tuning = self.tuning
        worker.clock = <PyObject*>clock
        worker.leader = leader
        worker.alone = True
        worker.nodes = 0

    @property
    def nodes(self):
        return self.worker.nodes

    cdef int allow(self, uint64_t nodes) except -1:
        if self.owners is None:
            raise RuntimeError("The player has not begun")
        self.worker.node_limit = self.worker.nodes + nodes
        self.worker.next_look = 0
        self.worker.stopped = False
        return 0

    def outlook(self, Position position not None):
        """With no search."""
        self.allow(1)
        return as_tuple(outlook_at(&self.worker, &position.state, self.confidence), position.state.players)

    def finish_round(self, Position position not None, int depth, uint64_t nodes):
        """The position at the round's end, or None if the clock or the nodes ran out."""
        cdef Position end = Position.__new__(Position)
        cdef bint finished
        end.state = position.state
        self.allow(nodes)
        with nogil:
            forget_boards(&self.worker)
            finished = play_round(&self.worker, &end.state, depth)
        return end if finished else None

    def play(self, Position end not None, uint64_t seed, uint64_t game, Method method, uint64_t nodes):
        """Plays that game of the seed from a round's end. Gives its result less its luck, and its plain result; or
        None if the clock or the nodes ran out."""
        cdef Played played
        cdef Outlook fair
        cdef bint finished
        if phase_of(&end.state) < DEAL or method.depth < 1 or method.deals < 1 or method.rounds < 0:
            raise ValueError("A game is played from a round's end, at a depth and on one deal at least")
        self.allow(nodes)
        with nogil:
            finished = play_game(&self.worker, end.state, mix(mix(seed) + game), &method, self.confidence, &played)
        if not finished:
            return None
        fair = played.result
        add_outlook(&fair, &played.luck, -1)
        return as_tuple(fair, end.state.players), as_tuple(played.result, end.state.players)


cdef tuple as_tuple(Outlook outlook, int players):
    return tuple([outlook.win[seat] for seat in range(players)] + [outlook.margin[seat] for seat in range(players)])
