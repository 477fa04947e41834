# The network's inputs for one position as a row of 16-bit numbers, for training. What is unused is -1.
#
#   the seat of role 0, the leads by role, each board's inputs by role, the colours' features, the table's features
#
# A brief row has each board's Prospects in place of its spaces. It trains far more quickly, and teaches all the rest.
from libc.stdint cimport int16_t, uint16_t
from libc.string cimport memcpy, memset

from azul_core.rules.board cimport Board
from azul_core.rules.state cimport State
from azul_core.rules.tiles cimport COLOURS

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.features.board cimport board_features
from azul_search.evaluation.features.spaces cimport space_features
from azul_search.evaluation.features.table cimport table_features, table_slots
from azul_search.evaluation.network cimport COLOUR_SLOTS, Prospects, Spaces, board_slots
from azul_search.evaluation.summary cimport Summary, summarise
from azul_search.evaluation.value cimport Roles, assign_roles


cdef inline int board_columns(const EvalState* evaluator, const State* state, bint brief) noexcept nogil:
    if not evaluator.network.wall:
        return board_slots(state.gray)
    return (sizeof(Prospects) if brief else sizeof(Spaces)) // sizeof(uint16_t)


cdef inline int colour_columns(const EvalState* evaluator) noexcept nogil:
    return <int>COLOURS * <int>COLOUR_SLOTS if evaluator.network.wall else 0


cdef inline int input_columns(const EvalState* evaluator, const State* state, bint brief) noexcept nogil:
    cdef int boards = state.players * (1 + board_columns(evaluator, state, brief))
    return 1 + boards + colour_columns(evaluator) + table_slots(state.players)


cdef inline void write_inputs(EvalState* evaluator, const State* state, bint brief, uint16_t* row) noexcept nogil:
    cdef Roles roles
    cdef Board tiled
    cdef Summary summary
    cdef uint16_t* features = row + 1 + state.players
    cdef int role
    memset(row, 0xFF, input_columns(evaluator, state, brief) * sizeof(uint16_t))
    assign_roles(evaluator, state, state.players, &roles)
    row[0] = roles.first_seat
    for role in range(state.players):
        row[1 + role] = <int16_t>roles.leads[role]
        if brief and evaluator.network.wall:
            memcpy(features, roles.prospects[role], sizeof(Prospects))
        else:
            summarise(roles.boards[role], state.gray, evaluator.network.move_weights, &tiled, &summary)
            if evaluator.network.wall:
                space_features(state, state.gray, roles.boards[role], &tiled, &summary, <Spaces*>features)
            else:
                board_features(state, state.gray, roles.boards[role], &tiled, &summary, features)
        features += board_columns(evaluator, state, brief)
    table_features(
        state,
        state.players,
        roles.boards,
        roles.summaries,
        roles.leads,
        roles.first_seat,
        features + colour_columns(evaluator),
        features if evaluator.network.wall else NULL,
    )
