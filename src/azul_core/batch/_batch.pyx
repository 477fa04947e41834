"""The loops of a batch. They take plain buffers, whose shapes and types batch/games.py has checked."""
cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from azul_core.batch.observation cimport Spread, fill_spread, observation_size, observe
from azul_core.machine.bits cimport mix, popcount
from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.position cimport Position
from azul_core.rules.board cimport Board, legal_columns
from azul_core.rules.deal cimport deal_at_random, new_game
from azul_core.rules.movegen cimport MOVE_CODES, PLACEMENT, MoveCode, is_legal, line_due, move_code, play, takes_from
from azul_core.rules.random_play cimport random_move
from azul_core.rules.state cimport DEAL, OVER, TILING, Phase, State, add_bonuses, phase_of, winners
from azul_core.rules.table cimport CENTER
from azul_core.rules.wall cimport ROWS


cdef enum:
    TAKES = 30  # actions of one source
    MAX_ACTIONS = TAKES * (CENTER + 1) + ROWS * ROWS
    WAITING = MOVE_CODES  # in place of a move, for a game that has none

cdef struct Game:
    State state
    Rng deals
    Rng choices  # apart from the deals, so that asking for random actions does not change them
    uint64_t next_seed  # of the game that will follow, so that nothing played in this one bears on it
    MoveCode move  # checked, and about to be played

STATE_BYTES = sizeof(State)

cdef Spread spread
fill_spread(&spread)


cdef inline uint64_t first_seed(uint64_t seed, uint64_t index) noexcept nogil:
    return mix(seed) + 2 * index


cdef inline uint64_t seed_after(Rng deals) noexcept nogil:
    return mix(deals.state)


cdef inline void seed_game(Game* game, uint64_t seed) noexcept nogil:
    game.deals = seeded_rng(seed)
    game.choices = seeded_rng(seed + 1)
    game.next_seed = seed_after(game.deals)


cdef inline void put_takes(uint8_t* out, uint32_t takes) noexcept nogil:
    # The last eight overlap the eight before, so that nothing is written past the thirtieth.
    memcpy(out, &spread.words[takes & 255], 8)
    memcpy(out + 8, &spread.words[takes >> 8 & 255], 8)
    memcpy(out + 16, &spread.words[takes >> 16 & 255], 8)
    memcpy(out + 22, &spread.words[takes >> 22 & 255], 8)


@cython.final
cdef class Buffer:
    """An array's memory, held for as long as this object lives."""
    cdef Py_buffer view

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef Buffer hold(object array, Py_ssize_t size, int flags):
    cdef Buffer held = Buffer.__new__(Buffer)
    PyObject_GetBuffer(array, &held.view, flags)
    if held.view.len != size:
        raise ValueError(f"The array has {held.view.len} bytes, not {size}")
    return held


cdef const uint8_t* bytes_of(Buffer held) noexcept:
    return <const uint8_t*>(NULL if held is None else held.view.buf)


def position_of(row):
    cdef Buffer state = hold(row, sizeof(State), PyBUF_SIMPLE)
    cdef Position position = Position.__new__(Position)
    memcpy(&position.state, state.view.buf, sizeof(State))
    return position


def copy_states(list positions not None, out):
    """Returns the index of the first item that is no Position with the first one's rules, else None."""
    cdef Buffer states = hold(out, len(positions) * sizeof(State), PyBUF_WRITABLE)
    cdef State* first = <State*>states.view.buf
    cdef const State* state
    cdef Py_ssize_t index
    for index in range(len(positions)):
        if not isinstance(positions[index], Position):
            return index
        state = &(<Position>positions[index]).state
        first[index] = state[0]
        if (
            state.players != first.players
            or state.factories != first.factories
            or state.gray != first.gray
            or state.rows_break_ties != first.rows_break_ties
        ):
            return index
    return None


@cython.final
cdef class Games:
    cdef Game* games
    cdef Py_ssize_t size
    cdef State fresh  # before the first deal
    cdef int round_limit
    cdef int actions
    cdef bint center_first
    cdef MoveCode code_of[MAX_ACTIONS]
    cdef int16_t action_of[MOVE_CODES]

    def __cinit__(self, Py_ssize_t size, Position like not None, list codes not None, int round_limit, uint64_t seed):
        """`size` undealt games under the rules of `like`. `codes` is the packed move of each action."""
        cdef const State* rules = &like.state
        cdef Py_ssize_t index
        self.games = <Game*>PyMem_Calloc(size, sizeof(Game))
        if self.games == NULL:
            raise MemoryError()
        self.size = size
        self.round_limit = round_limit
        self.actions = len(codes)
        for index in range(self.actions):
            self.code_of[index] = codes[index]
            self.action_of[self.code_of[index]] = index
        self.center_first = self.code_of[0] == move_code(CENTER, 0, 0)
        new_game(&self.fresh, rules.players, rules.factories, rules.gray, rules.rows_break_ties)
        for index in range(size):
            self.games[index].state = self.fresh
            seed_game(&self.games[index], first_seed(seed, index))

    def __dealloc__(self):
        PyMem_Free(self.games)

    cdef Game* game_at(self, Py_ssize_t index) except NULL:
        if not 0 <= index < self.size:
            raise IndexError(index)
        return &self.games[index]

    cdef inline bint is_cut(self, const State* state, Phase phase) noexcept nogil:
        return phase == DEAL and state.round > self.round_limit

    def position(self, Py_ssize_t index):
        cdef Position position = Position.__new__(Position)
        position.state = self.game_at(index).state
        return position

    def states(self, out):
        cdef Buffer states = hold(out, self.size * sizeof(State), PyBUF_WRITABLE)
        cdef Py_ssize_t index
        with nogil:
            for index in range(self.size):
                (<State*>states.view.buf)[index] = self.games[index].state

    def set_states(self, given):
        cdef Buffer states = hold(given, self.size * sizeof(State), PyBUF_SIMPLE)
        cdef Py_ssize_t index
        for index in range(self.size):
            self.games[index].state = (<const State*>states.view.buf)[index]

    def rng(self, Py_ssize_t index):
        cdef Game* game = self.game_at(index)
        return game.deals.state, game.choices.state, game.next_seed

    def set_rng(self, Py_ssize_t index, uint64_t deals, uint64_t choices, next_seed=None):
        """The pickles of release 1.0 have no `next_seed`."""
        cdef Game* game = self.game_at(index)
        game.deals.state = deals
        game.choices.state = choices
        game.next_seed = seed_after(game.deals) if next_seed is None else next_seed

    def reseed(self, where, seeds, bint by_index):
        """For the games to come. Without `by_index`, each is the game that its seed gives at index 0."""
        cdef Buffer chosen = hold(where, self.size, PyBUF_SIMPLE)
        cdef Buffer given = hold(seeds, self.size * sizeof(uint64_t), PyBUF_SIMPLE)
        cdef Py_ssize_t index
        for index in range(self.size):
            if (<const uint8_t*>chosen.view.buf)[index]:
                self.games[index].next_seed = first_seed((<const uint64_t*>given.view.buf)[index], index * by_index)

    def reset(self, where):
        cdef Buffer chosen = hold(where, self.size, PyBUF_SIMPLE)
        cdef Py_ssize_t index
        cdef Game* game
        with nogil:
            for index in range(self.size):
                if (<const uint8_t*>chosen.view.buf)[index]:
                    game = &self.games[index]
                    game.state = self.fresh
                    seed_game(game, game.next_seed)
                    deal_at_random(&game.state, &game.deals)

    def deal(self):
        """Returns how many games were dealt."""
        cdef Py_ssize_t index, dealt = 0
        cdef Game* game
        with nogil:
            for index in range(self.size):
                game = &self.games[index]
                if phase_of(&game.state) == DEAL and not self.is_cut(&game.state, DEAL):
                    deal_at_random(&game.state, &game.deals)
                    dealt += 1
        return dealt

    def step(self, actions, where):
        """Plays every action, or none: then it returns the first game whose action is illegal, else None."""
        cdef Buffer given = hold(actions, self.size * sizeof(int64_t), PyBUF_SIMPLE)
        cdef Buffer chosen = None if where is None else hold(where, self.size, PyBUF_SIMPLE)
        cdef const uint8_t* moving = bytes_of(chosen)
        cdef Py_ssize_t index, illegal = -1
        cdef uint64_t action
        cdef Game* game
        with nogil:
            for index in range(self.size):
                game = &self.games[index]
                action = (<const int64_t*>given.view.buf)[index]
                if phase_of(&game.state) > TILING or (moving and not moving[index]):
                    game.move = WAITING
                elif action < <uint64_t>self.actions and is_legal(&game.state, self.code_of[action]):
                    game.move = self.code_of[action]
                else:
                    illegal = index
                    break
            for index in range(self.size if illegal < 0 else 0):
                if self.games[index].move != WAITING:
                    play(&self.games[index].state, self.games[index].move)
        return None if illegal < 0 else illegal

    def random_actions(self, out):
        cdef Buffer actions = hold(out, self.size * sizeof(int64_t), PyBUF_WRITABLE)
        cdef Py_ssize_t index
        cdef Game* game
        with nogil:
            for index in range(self.size):
                game = &self.games[index]
                (<int64_t*>actions.view.buf)[index] = (
                    -1 if phase_of(&game.state) > TILING else self.action_of[random_move(&game.state, &game.choices)]
                )

    cdef inline void put_mask(self, const State* state, uint8_t* mask) noexcept nogil:
        cdef const Board* board = &state.boards[state.turn]
        cdef int factory, factories = state.factories, line
        for factory in range(factories):
            put_takes(mask + TAKES * (factory + self.center_first), takes_from(state.table.heaps[factory], board))
        put_takes(mask + (0 if self.center_first else TAKES * factories), takes_from(state.table.heaps[CENTER], board))
        if state.gray:
            memset(mask + TAKES * (factories + 1), 0, ROWS * ROWS)
            if phase_of(state) == TILING:
                line = line_due(state)
                mask += self.action_of[move_code(PLACEMENT, line, 0)]
                memcpy(mask, &spread.words[legal_columns(board, line, True)], ROWS)

    def legal_masks(self, out):
        cdef Buffer masks = hold(out, self.size * self.actions, PyBUF_WRITABLE)
        cdef Py_ssize_t index
        with nogil:
            for index in range(self.size):
                self.put_mask(&self.games[index].state, <uint8_t*>masks.view.buf + index * self.actions)

    def observations(self, out, seats):
        """`seats` count from 1. Without them each game is seen by its player to move."""
        cdef Py_ssize_t index, width = observation_size(&self.fresh)
        cdef Buffer rows = hold(out, self.size * width * sizeof(int16_t), PyBUF_WRITABLE)
        cdef Buffer given = None if seats is None else hold(seats, self.size, PyBUF_SIMPLE)
        cdef const uint8_t* seen_from = bytes_of(given)
        cdef const State* state
        cdef int seat
        with nogil:
            for index in range(self.size):
                state = &self.games[index].state
                seat = seen_from[index] - 1 if seen_from else state.turn
                observe(state, seat, self.center_first, &spread, <int16_t*>rows.view.buf + index * width)

    def phases(self, out):
        """A cut game counts as over."""
        cdef Buffer phases = hold(out, self.size, PyBUF_WRITABLE)
        cdef Py_ssize_t index
        cdef Phase phase
        for index in range(self.size):
            phase = phase_of(&self.games[index].state)
            (<uint8_t*>phases.view.buf)[index] = OVER if self.is_cut(&self.games[index].state, phase) else phase

    def to_move(self, out):
        cdef Buffer seats = hold(out, self.size, PyBUF_WRITABLE)
        cdef Py_ssize_t index
        for index in range(self.size):
            (<uint8_t*>seats.view.buf)[index] = self.games[index].state.turn + 1

    def results(self, done_out, cut_out, scores_out, wins_out):
        cdef int players = self.fresh.players, seat, seats
        cdef Buffer done = hold(done_out, self.size, PyBUF_WRITABLE)
        cdef Buffer cut = hold(cut_out, self.size, PyBUF_WRITABLE)
        cdef Buffer scores = hold(scores_out, self.size * players * sizeof(int16_t), PyBUF_WRITABLE)
        cdef Buffer wins = hold(wins_out, self.size * players * sizeof(float), PyBUF_WRITABLE)
        cdef Py_ssize_t index
        cdef const State* state
        cdef State scored
        cdef Phase phase
        cdef float share
        with nogil:
            for index in range(self.size):
                state = &self.games[index].state
                phase = phase_of(state)
                (<uint8_t*>cut.view.buf)[index] = self.is_cut(state, phase)
                if self.is_cut(state, phase):
                    scored = state[0]
                    add_bonuses(&scored)
                    state, phase = &scored, OVER
                (<uint8_t*>done.view.buf)[index] = phase == OVER
                seats = winners(state) if phase == OVER else 0
                share = 1.0 / popcount(seats) if seats else 0
                for seat in range(players):
                    (<int16_t*>scores.view.buf)[index * players + seat] = state.boards[seat].score
                    (<float*>wins.view.buf)[index * players + seat] = share * (seats >> seat & 1)
