# How a played-out game chooses its moves: by a shallow alpha-beta search with 2 players, and else one move ahead
# among the policy's likeliest.
from libc.string cimport memset

from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves, play
from azul_core.rules.projection cimport NO, is_last_round
from azul_core.rules.state cimport State, copy_state
from azul_core.rules.table cimport takes_left

from azul_search.alphabeta.move_filter cimport clear_filter
from azul_search.alphabeta.node cimport search
from azul_search.alphabeta.transposition cimport next_generation
from azul_search.alphabeta.values cimport HORIZON, INFINITE, Score
from azul_search.alphabeta.worker cimport Line, Worker, must_stop
from azul_search.evaluation.policy cimport POLICY_SIXTEENTH, has_policy, keep_likeliest, score_moves
from azul_search.evaluation.value cimport Outlook, evaluate


cdef enum:
    LAST_TAKES = 2  # a round is searched to its end from this many takes beyond the depth
    LIKELY_MOVES = 5  # are looked at, if they are within the gap
    LIKELY_GAP = 40  # in sixteenths of a log-odds
    POINTS_A_WIN = 333  # a game that is decided is still played for points


cdef inline void forget_round(Worker* worker) noexcept nogil:
    # A key names a position within one deal only.
    next_generation(&worker.buckets, worker.buckets.count)


cdef inline void forget_boards(Worker* worker) noexcept nogil:
    # So that a game's moves do not depend on which games this thread played before. Also due whenever the walls change:
    # the filter's keys leave them out, and it could then pass over every legal move.
    clear_filter(worker.move_filter)
    memset(&worker.history, 0, sizeof(worker.history))


cdef inline void search_line(Worker* worker, const State* state, int depth, Line* line) noexcept nogil:
    # A line that was searched to the round's end is played whole.
    cdef int takes = takes_left(&state.table)
    cdef bint last = takes <= depth + LAST_TAKES if takes else is_last_round(state) != NO
    cdef Score score = search(worker, state, depth + (LAST_TAKES + 1) * last, -INFINITE, INFINITE, line)
    if not last and score.rests_on & HORIZON:
        line.length = 1


cdef inline MoveCode greedy_move(Worker* worker, const State* state) noexcept nogil:
    cdef MoveCode moves[MAX_MOVES]
    cdef int scores[MAX_MOVES]
    cdef State child
    cdef Outlook outlook
    cdef float worth, best_worth = 0
    cdef int index, best = 0, count = distinct_moves(state, moves)
    if count > <int>LIKELY_MOVES and has_policy(worker.evaluator):
        score_moves(worker.evaluator, state, moves, count, scores)
        count = keep_likeliest(moves, scores, count, LIKELY_MOVES, <int>LIKELY_GAP * POLICY_SIXTEENTH)
    for index in range(count if count > 1 else 0):
        copy_state(&child, state)
        play(&child, moves[index])
        evaluate(worker.evaluator, &child, &outlook)
        worth = outlook.win[state.turn] + outlook.margin[state.turn] / <int>POINTS_A_WIN
        if not index or worth > best_worth:
            best, best_worth = index, worth
    worker.nodes += count
    return moves[best]


cdef inline bint choose_line(Worker* worker, const State* state, int depth, Line* line) noexcept nogil:
    # The next move, or several. False if a limit has been met.
    if state.players == 2:
        search_line(worker, state, depth, line)
    elif not must_stop(worker):
        line.moves[0] = greedy_move(worker, state)
        line.length = 1
    return not worker.stopped
