# A weak level's move: it looks one move ahead, and misjudges each move by some points.
from libc.math cimport INFINITY, M_PI, cos, log, sqrt
from libc.stdint cimport uint64_t

from azul_core.machine.bits cimport mix
from azul_core.machine.rng cimport Rng, random_below, seeded_rng
from azul_core.rules.board cimport Board, floor_cost, tile_line
from azul_core.rules.lines cimport line_count, line_room
from azul_core.rules.movegen cimport PLACEMENT, MoveCode, colour_of, destination_of, draft, play, source_of
from azul_core.rules.projection cimport Tiling, project
from azul_core.rules.state cimport MAX_PLAYERS, State
from azul_core.rules.table cimport CENTER, tiles_on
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


cdef inline double points_of_move(EvalState* evaluator, const State* state, MoveCode move, bint blocks) noexcept nogil:
    cdef State after = state[0]
    cdef Outlook outlook
    if not blocks:
        return own_points(&after, move)
    play(&after, move)
    evaluate(evaluator, &after, &outlook)
    return outlook.margin[state.turn]


cdef inline double gaussian(Rng* rng) noexcept nogil:
    # By Box and Muller.
    cdef double first = (1.0 + random_below(rng, 1 << 30)) / (1 << 30)
    return sqrt(-2 * log(first)) * cos(2 * M_PI * random_below(rng, 1 << 30) / (1 << 30))


cdef inline MoveCode noisy_choice(
    EvalState* evaluator, const State* state, const MoveCode* moves, int count, double noise, bint blocks, uint64_t seed
) noexcept nogil:
    # The errors follow from the mover's own view, so one seed serves a whole game and a beginner sees no other board.
    cdef const Board* board = &state.boards[state.turn]
    cdef uint64_t table = <uint64_t>tiles_on(&state.table) << 32 | state.table.heaps[CENTER]
    cdef Rng rng = seeded_rng(mix(mix(mix(seed) ^ table) ^ (<uint64_t>board.lines << 32 | board.wall)))
    cdef double points, most = -INFINITY
    cdef MoveCode best = moves[0]
    cdef int at
    for at in range(count):
        points = points_of_move(evaluator, state, moves[at], blocks) + noise * gaussian(&rng)
        if points > most:
            best, most = moves[at], points
    return best
