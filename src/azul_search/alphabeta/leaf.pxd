# A move's estimate: the evaluation of the position after it, with no search.
from azul_core.rules.movegen cimport MoveCode, draft, play
from azul_core.rules.state cimport DEAL, OVER, Phase, State, copy_state

from azul_search.alphabeta.values cimport Score, final_value, static_value
from azul_search.alphabeta.worker cimport Worker


cdef inline Phase make_move(State* child, const State* state, MoveCode move) noexcept nogil:
    # DEAL stands for any standard round that is over: it is left unclosed, which static_value() allows.
    copy_state(child, state)
    if state.gray:
        return play(child, move)
    draft(child, move)
    return <Phase>(DEAL * (child.table.sources == 0))


cdef inline Score estimate(Worker* worker, const State* state, MoveCode move) noexcept nogil:
    # For the mover. Unless it rests on HORIZON, the move ends the round.
    cdef State child
    cdef Phase phase = make_move(&child, state, move)
    worker.nodes += 1
    if phase == OVER:
        return final_value(&child, state.turn)
    return static_value(worker.evaluator, &child, state.turn, phase == DEAL)
