"""Loops over many positions, without the GIL. Each reads states as azul_core.batch packs them, and fills arrays."""
from libc.stdint cimport int16_t, uint8_t, uint64_t
from libc.string cimport memset

from azul_core.machine.rng cimport Rng, seeded_rng
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, legal_moves
from azul_core.rules.random_play cimport random_move
from azul_core.rules.state cimport TILING, State, phase_of

from azul_search.alphabeta.values cimport POINT, Score, margin_of, win_of
from azul_search.alphabeta.worker cimport Worker as AlphaBetaWorker
from azul_search.batch.first_depth cimport best_estimate
from azul_search.batch.first_playout cimport best_rated
from azul_search.evaluation.evaluator cimport Evaluator
from azul_search.evaluation.noisy_move cimport noisy_choice
from azul_search.evaluation.value cimport Outlook, evaluate
from azul_search.mcts.expand cimport Worker as MctsWorker
from azul_search.mcts.nodes cimport Arena, Edge, Tuning, chance
from azul_search.worth cimport keep_unproved

ctypedef const uint8_t[:, ::1] States


cdef inline const State* state_at(States states, Py_ssize_t index) noexcept nogil:
    return <const State*>&states[index, 0]


def have_moves(States states, uint8_t[::1] out):
    cdef Py_ssize_t index
    for index in range(states.shape[0]):
        out[index] = phase_of(state_at(states, index)) <= TILING


def values(Evaluator evaluator not None, States states, double[:, ::1] wins, double[:, ::1] margins):
    cdef const State* state
    cdef Outlook outlook
    cdef Py_ssize_t index
    cdef int seat
    with nogil:
        for index in range(states.shape[0]):
            state = state_at(states, index)
            evaluate(&evaluator.state, state, &outlook)
            for seat in range(state.players):
                wins[index, seat] = outlook.win[seat]
                margins[index, seat] = outlook.margin[seat]


def alphabeta_moves(
    Evaluator evaluator not None,
    States states,
    int16_t[::1] codes,
    double[:, ::1] wins,
    double[::1] margins,
):
    """Alpha-beta's first depth, for 2 players. Each state must have a move."""
    cdef AlphaBetaWorker worker
    cdef const State* state
    cdef Score best
    cdef double chances[2]
    cdef Py_ssize_t index
    memset(&worker, 0, sizeof(AlphaBetaWorker))
    worker.evaluator = &evaluator.state
    with nogil:
        for index in range(states.shape[0]):
            state = state_at(states, index)
            codes[index] = best_estimate(&worker, state, &best)
            chances[0] = win_of(best.value)
            chances[1] = 1 - chances[0]
            if best.rests_on:
                keep_unproved(chances, 2)
            wins[index, state.turn] = chances[0]
            wins[index, 1 - state.turn] = 1 - chances[0]
            margins[index] = <double>margin_of(best.value) / <int>POINT


def mcts_moves(
    dict constants not None,
    Evaluator evaluator not None,
    States states,
    int16_t[::1] codes,
    double[:, ::1] wins,
    double[::1] margins,
):
    """The first playout of MCTS, which values every move. Each state must have a move."""
    cdef Tuning tuning = constants
    cdef MctsWorker worker
    cdef Arena arena
    cdef const Edge* best
    cdef const State* state
    cdef Py_ssize_t index
    cdef int seat
    memset(&worker, 0, sizeof(MctsWorker))
    worker.arena, worker.tuning, worker.evaluator = &arena, &tuning, &evaluator.state
    with nogil:
        for index in range(states.shape[0]):
            state = state_at(states, index)
            best = best_rated(&worker, state)
            codes[index], margins[index] = best.move, best.value.margin[state.turn]
            for seat in range(state.players):
                wins[index, seat] = chance(best, seat)
            if not best.sure:
                keep_unproved(&wins[index, 0], state.players)


def noisy_moves(
    Evaluator evaluator not None,
    double noise,
    bint blocks,
    States states,
    const uint64_t[::1] seeds,
    int16_t[::1] codes,
):
    """Looks one move ahead, and misjudges each move by `noise` points. Each state must have a move."""
    cdef MoveCode moves[MAX_MOVES]
    cdef const State* state
    cdef Py_ssize_t index
    with nogil:
        for index in range(states.shape[0]):
            state = state_at(states, index)
            codes[index] = noisy_choice(
                &evaluator.state, state, moves, legal_moves(state, moves), noise, blocks, seeds[index]
            )


def random_moves(States states, const uint64_t[::1] seeds, int16_t[::1] codes):
    """Each state must have a move."""
    cdef Rng rng
    cdef Py_ssize_t index
    with nogil:
        for index in range(states.shape[0]):
            rng = seeded_rng(seeds[index])
            codes[index] = random_move(state_at(states, index), &rng)
