# Hands out the moves of a node, or of the root, one at a time and the likeliest first:
#   1. the transposition table's move;
#   2. the others by their estimates or, near the leaves, by history;
#   3. those that were put off because another thread was searching them.
from libc.stdint cimport int64_t, uint64_t

from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves
from azul_core.rules.state cimport State
from azul_core.rules.table cimport takes_left

from azul_search.alphabeta.history cimport history_score
from azul_search.alphabeta.leaf cimport estimate
from azul_search.alphabeta.move_filter cimport MoveList, likely_moves, update_filter
from azul_search.alphabeta.reductions cimport is_selective
from azul_search.alphabeta.transposition cimport NO_MOVE
from azul_search.alphabeta.values cimport INFINITE, Score
from azul_search.alphabeta.worker cimport Worker, claim
from azul_search.evaluation.policy cimport POLICY_SIXTEENTH, has_policy, keep_likeliest, score_moves


ctypedef int64_t SortKey  # a score above a 16-bit index

cdef struct MovePicker:
    MoveList listed
    int picked
    int queued  # the moves, and once more each that was put off
    int estimate_after  # the estimates wait until this many moves have failed; -1 if they are not wanted
    bint estimated
    bint selective
    MoveCode moves[MAX_MOVES]
    Score estimates[MAX_MOVES]
    SortKey queue[2 * MAX_MOVES]


cdef inline SortKey sort_key(int score, int index) noexcept nogil:
    return <SortKey>score * 65536 + index


cdef inline int index_in(SortKey key) noexcept nogil:
    return key & 0xFFFF


cdef inline int select_best(SortKey* keys, int first, int count) noexcept nogil:
    # Brings the best of the keys from `first` on to `first`, and returns its index.
    cdef SortKey best = keys[first]
    cdef int i, at = first
    for i in range(first + 1, count):
        at = i if keys[i] > best else at
        best = max(best, keys[i])
    keys[at] = keys[first]
    keys[first] = best
    return index_in(best)


cdef inline MoveList likely_placements(Worker* worker, const State* state, int depth, MoveCode* moves) noexcept nogil:
    cdef int scores[MAX_MOVES]
    cdef int kept, count = distinct_moves(state, moves)
    cdef int allowed = worker.tuning.placement_allowance + worker.tuning.placement_allowance_a_depth * depth
    score_moves(worker.evaluator, state, moves, count, scores)
    kept = keep_likeliest(moves, scores, count, count, POLICY_SIXTEENTH * allowed)
    return MoveList(kept, kept < count, False)


cdef inline void generate_moves(MovePicker* picker, Worker* worker, const State* state, int depth) noexcept nogil:
    cdef int takes = takes_left(&state.table)
    picker.selective = is_selective(depth, takes, &worker.tuning)
    if takes and picker.selective:
        picker.listed = likely_moves(worker.move_filter, state, depth, &worker.tuning, picker.moves)
    elif picker.selective and has_policy(worker.evaluator):
        picker.listed = likely_placements(worker, state, depth, picker.moves)
    else:
        picker.listed = MoveList(distinct_moves(state, picker.moves), False, False)
    picker.picked = 0
    picker.queued = picker.listed.count
    picker.estimated = False
    picker.estimate_after = 1 if depth > 1 and (takes >= worker.tuning.estimate_takes or not takes) else -1


cdef inline void order_moves(
    MovePicker* picker, const Worker* worker, const State* state, int depth, int table_move
) noexcept nogil:
    cdef MoveCode move
    cdef int index
    for index in range(picker.listed.count):
        move = picker.moves[index]
        picker.queue[index] = sort_key(
            INFINITE if move == table_move else history_score(&worker.history, state, move, &worker.tuning), index
        )
    if picker.estimate_after > 0 and table_move == NO_MOVE and depth >= worker.tuning.estimate_first_depth:
        picker.estimate_after = 0


cdef inline void keep_order(MovePicker* picker, int count) noexcept nogil:
    # For the root, whose moves stand in the order that the last depth gave them.
    cdef int index
    picker.listed = MoveList(count, False, False)
    picker.picked = 0
    picker.queued = count
    picker.estimate_after = -1
    for index in range(count):
        picker.queue[index] = sort_key(-index, index)


cdef inline void order_by_estimates(MovePicker* picker, Worker* worker, const State* state) noexcept nogil:
    # The move filter learns from all the estimates, so for its sake a move that was already picked gets one too.
    cdef int at, index
    picker.estimated = True
    for at in range(0 if picker.listed.has_new else picker.picked, picker.listed.count):
        index = index_in(picker.queue[at])
        picker.estimates[index] = estimate(worker, state, picker.moves[index])
        picker.queue[at] = sort_key(picker.estimates[index].value, index)
    teach_filter(picker, worker, state)


cdef inline void teach_filter(const MovePicker* picker, Worker* worker, const State* state) noexcept nogil:
    # Once every move has its estimate.
    if picker.listed.has_new:
        update_filter(worker.move_filter, state, picker.moves, picker.estimates, picker.listed.count)


cdef inline bint has_moves(const MovePicker* picker) noexcept nogil:
    return picker.picked < picker.queued


cdef inline int pick_move(MovePicker* picker, Worker* worker, const State* state) noexcept nogil:
    # The index of the next move.
    cdef int at = picker.picked
    if at == picker.estimate_after:
        order_by_estimates(picker, worker, state)
    picker.picked = at + 1
    if at < picker.listed.count:
        return select_best(picker.queue, at, picker.listed.count)
    return index_in(picker.queue[at])


cdef inline bint put_off_if_busy(MovePicker* picker, Worker* worker, int index, uint64_t move_key) noexcept nogil:
    # A move that another thread is searching goes to the back of the queue, once. Any other is claimed.
    if claim(worker, move_key) or picker.picked > picker.listed.count:
        return False
    picker.queue[picker.queued] = sort_key(0, index)
    picker.queued += 1
    return True
