# What a move is worth in points to a level that looks one move ahead, as play/levels.py reckons it for one position.
from azul_core.rules.board cimport Board, floor_cost, tile_line
from azul_core.rules.lines cimport line_count, line_room
from azul_core.rules.movegen cimport PLACEMENT, MoveCode, colour_of, destination_of, draft, play, source_of
from azul_core.rules.projection cimport Tiling, project
from azul_core.rules.state cimport MAX_PLAYERS, State
from azul_core.rules.wall cimport ROWS

from azul_search.evaluation.evaluator cimport EvalState
from azul_search.evaluation.value cimport Outlook, evaluate


cdef inline double own_points(State* state, MoveCode move) noexcept nogil:
    # The mover's score if the round ended after the move, and half a point for each tile on a pattern line.
    cdef int line, seat = state.turn
    cdef Board* board = &state.boards[seat]
    cdef Tiling tilings[MAX_PLAYERS]
    cdef State tiled
    if source_of(move) == PLACEMENT:
        state.lid += tile_line(board, colour_of(move), destination_of(move), True)
    else:
        draft(state, move)
    project(state, False, &tiled, tilings)
    cdef double points = board.score - floor_cost(tilings[seat].floor_spaces)
    for line in range(ROWS):
        points += 0.5 * line_count(board.lines, line)
        if not line_room(board.lines, line):
            points += tilings[seat].points[line]
    return points


cdef inline double worth_of_move(EvalState* evaluator, const State* state, MoveCode move, bint blocks) noexcept nogil:
    cdef State after = state[0]
    cdef Outlook outlook
    if not blocks:
        return own_points(&after, move)
    play(&after, move)
    evaluate(evaluator, &after, &outlook)
    return outlook.margin[state.turn]
