"""The game loop, for Python to steer."""
cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from azul_core.machine.bits cimport mix
from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.move cimport move_for
from azul_core.position cimport Position
from azul_core.rules.deal cimport deal_at_random
from azul_core.rules.state cimport DEAL, MAX_PLAYERS, OVER, ROUND_LIMIT, State, phase_of

from azul_search.alphabeta.move_filter cimport MoveFilter
from azul_search.alphabeta.transposition cimport TranspositionTable
from azul_search.alphabeta.tuning cimport Tuning
from azul_search.alphabeta.worker cimport Worker
from azul_search.clock cimport Clock
from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.evaluation.value cimport Outlook, add_outlook
from azul_search.mcts.expand cimport Worker as MctsWorker
from azul_search.mcts.nodes cimport FIRST_BLOCK, Arena, Block, Tuning as MctsTuning
from azul_search.rollouts.game_loop cimport Method, Played, outlook_at, play_game, play_round
from azul_search.rollouts.ledger cimport Ledger, fill_ledger
from azul_search.rollouts.move_choice cimport forget_boards
from azul_search.rollouts.recording cimport Record

cdef int TABLE_ENTRIES = 8192  # more than a round stores, and few enough for the processor's cache
cdef int LEAST_BLOCKS = 256, MOST_PLAYOUTS = 100_000  # of the tree, whose search ends when it is full


@cython.final
cdef class GameLoop:
    """One thread's game loop. An outlook is a tuple of the win chances by seat, then the margins by seat."""

    cdef Tuning tuning
    cdef Worker worker
    cdef MoveFilter move_filter
    cdef TranspositionTable table
    cdef MctsTuning mcts_tuning
    cdef MctsWorker mcts
    cdef Arena arena
    cdef vector[Block] tree
    cdef object owners  # of the memory that the worker points to

    def __cinit__(self, dict tuning not None, dict mcts_tuning not None):
        self.tuning, self.mcts_tuning = tuning, mcts_tuning
        self.mcts.arena, self.mcts.tuning = &self.arena, &self.mcts_tuning
        self.table = TranspositionTable(1)
        self.table.renew(TABLE_ENTRIES)
        self.worker.buckets = self.table.buckets

    def begin(self, Evaluator evaluator not None, Clock clock not None, bint leader):
        cdef Worker* worker = &self.worker
        self.owners = (evaluator, clock)
        worker.evaluator = self.mcts.evaluator = &evaluator.state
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
            raise RuntimeError("The loop has not begun")
        self.worker.node_limit = self.worker.nodes + nodes
        self.worker.next_look = 0
        self.worker.stopped = False
        return 0

    cdef int make_room(self, const State* state, uint64_t playouts) except -1:
        playouts = min(playouts, <uint64_t>MOST_PLAYOUTS) if state.players > 2 else 0
        self.arena.capacity = FIRST_BLOCK + LEAST_BLOCKS + 2 * playouts
        if self.tree.size() < self.arena.capacity:
            self.tree.resize(self.arena.capacity)
        self.arena.blocks = self.tree.data()
        return 0

    def outlook(self, Position position not None):
        """With no search."""
        self.allow(1)
        return as_tuple(outlook_at(&self.worker, &position.state), position.state.players)

    def finish_round(self, Position position not None, int depth, uint64_t nodes):
        """The position at the round's end, or None if the clock or the nodes ran out."""
        cdef Position end = Position.__new__(Position)
        cdef bint finished
        end.state = position.state
        self.allow(nodes)
        self.make_room(&end.state, 1ULL << depth)
        with nogil:
            forget_boards(&self.worker)
            finished = play_round(&self.worker, &self.mcts, &end.state, depth, NULL, NULL)
        return end if finished else None

    def play(self, Position end not None, uint64_t seed, uint64_t game, Method method, uint64_t nodes):
        """Plays that game of the seed from a round's end. Gives its result less its luck, its plain result, where it
        stopped, and each seat's ledger; or None if the clock or the nodes ran out."""
        cdef Position last = Position.__new__(Position)
        cdef Played played
        cdef Outlook fair
        cdef Ledger ledgers[MAX_PLAYERS]
        cdef int seat, players = end.state.players
        cdef bint finished
        if phase_of(&end.state) < DEAL or method.depth < 0 or method.deals < 1 or method.rounds < 0:
            raise ValueError("A game is played from a round's end, on one deal at least")
        self.allow(nodes)
        self.make_room(&end.state, 1ULL << method.depth + method.last_round_depth)
        with nogil:
            finished = play_game(&self.worker, &self.mcts, end.state, mix(mix(seed) + game), &method, &played)
        if not finished:
            return None
        fair = played.result
        add_outlook(&fair, &played.luck, -1)
        last.state = played.end
        for seat in range(players):
            fill_ledger(&played.end, seat, played.floors[seat], &ledgers[seat])
        return (
            as_tuple(fair, players),
            as_tuple(played.result, players),
            last,
            (<char*>&ledgers[0])[:players * sizeof(Ledger)],
        )

    def record_game(self, Position start not None, uint64_t seed, uint64_t nodes, double random_share):
        """Plays a game of self-play. Gives its moves and the position after each deal, and 32-bit floats with a row for
        each move: the win chances by seat, the mover's margin, and 1 if it was random. None if the clock ran out."""
        cdef State state = start.state
        cdef Rng deals = seeded_rng(mix(seed))
        cdef Record record
        cdef Position dealt
        cdef vector[float] rows
        cdef list steps = []
        cdef int at, seat
        cdef bint finished
        self.allow(nodes)
        self.make_room(&state, nodes)
        record.nodes, record.random_moves, record.rng = nodes, <int>(1000 * random_share), seeded_rng(mix(seed + 1))
        while phase_of(&state) != OVER and state.round <= ROUND_LIMIT:
            if phase_of(&state) == DEAL:
                deal_at_random(&state, &deals)
                dealt = Position.__new__(Position)
                dealt.state = state
                steps.append(dealt)
            record.count = 0
            with nogil:
                forget_boards(&self.worker)
                finished = play_round(&self.worker, &self.mcts, &state, 0, &record, NULL)
            if not finished:
                return None
            for at in range(record.count):
                steps.append(move_for(record.moves[at].move))
                for seat in range(state.players):
                    rows.push_back(record.moves[at].value.win[seat])
                rows.push_back(record.moves[at].value.margin[record.moves[at].seat])
                rows.push_back(record.moves[at].explored)
        return steps, (<char*>rows.data())[:rows.size() * sizeof(float)]


cdef tuple as_tuple(Outlook outlook, int players):
    return tuple([outlook.win[seat] for seat in range(players)] + [outlook.margin[seat] for seat in range(players)])
