# The history heuristic: which kinds of move have been best so far.
from libc.stdint cimport int16_t

from azul_core.machine.bits cimport least
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport MoveCode, destination_of, source_of, tiles_taken
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER

from azul_search.alphabeta.tuning cimport Tuning


# By seat, from the center or not, tiles taken, colour and destination.
cdef struct History:
    int16_t scores[2 << 10]


cdef inline int kind_of(const State* state, MoveCode move) noexcept nogil:
    return state.turn << 10 | (source_of(move) == CENTER) << 9 | least(tiles_taken(state, move), 7) << 6 | move & 63


cdef inline int history_score(
    const History* history, const State* state, MoveCode move, const Tuning* tuning
) noexcept nogil:
    cdef int taken = tiles_taken(state, move), room = line_room(state.boards[state.turn].lines, destination_of(move))
    cdef int placed = least(taken, room)
    return (
        history.scores[kind_of(state, move)]
        + tuning.placed_tile_score * (2 * placed - taken)
        + tuning.full_line_score * ((placed == room) & (room > 0))
    )


cdef inline void update_history(History* history, const State* state, MoveCode move, int aim, int rate) noexcept nogil:
    # Moves the score rate / 64 of the way to `aim`.
    cdef int16_t* score = &history.scores[kind_of(state, move)]
    score[0] += (aim - score[0]) * rate >> 6
