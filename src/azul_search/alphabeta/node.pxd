# One node of the search. search() at the end lists its steps.
from libc.stdint cimport uint64_t

from azul_core.machine.bits cimport least
from azul_core.rules.movegen cimport MoveCode
from azul_core.rules.state cimport DEAL, State
from azul_core.rules.table cimport takes_left

from azul_search.alphabeta.history cimport update_history
from azul_search.alphabeta.leaf cimport estimate, make_move
from azul_search.alphabeta.move_picker cimport (
    MovePicker,
    generate_moves,
    has_moves,
    order_moves,
    pick_move,
    put_off_if_busy,
    teach_filter,
)
from azul_search.alphabeta.proof cimport prove
from azul_search.alphabeta.reductions cimport reduction
from azul_search.alphabeta.transposition cimport NO_MOVE, Entry, bound_of, fetch_soon, probe, settles, store
from azul_search.alphabeta.values cimport HORIZON, INFINITE, Score, Value
from azul_search.alphabeta.worker cimport Line, Worker, extend, key_of, must_stop, release
from azul_search.solver.endings cimport is_sure_to_end


cdef inline Score search_move(
    Worker* worker, const State* state, MoveCode move, int depth, Value alpha, Value beta, Line* line
) noexcept nogil:
    # From the mover's side, with `depth` counting this move. `line` is NULL off the principal variation.
    cdef State child
    cdef Score score
    if line:
        line.length = 0
    if depth <= 1 or make_move(&child, state, move) >= DEAL:
        return estimate(worker, state, move)
    worker.nodes += 1
    if worker.endgame and not line and is_sure_to_end(worker.endgame, &child) and takes_left(&child.table) <= depth:
        return Score(-prove(worker, &child, -beta), 0)
    if child.turn == state.turn:
        return search(worker, &child, depth - 1, alpha, beta, line)
    score = search(worker, &child, depth - 1, -beta, -alpha, line)
    score.value = -score.value
    return score


cdef inline Score search_late_move(
    Worker* worker, const State* state, MoveCode move, int depth, int reduced_by, Value alpha, Value beta, Line* line
) noexcept nogil:
    # Principal variation search: show that the move is no better than alpha, at first at the reduced depth.
    cdef Score score
    if line:
        line.length = 0
    score = search_move(worker, state, move, depth - reduced_by, alpha, alpha + 1, NULL)
    if score.value > alpha and reduced_by and score.rests_on & HORIZON:
        score = search_move(worker, state, move, depth, alpha, alpha + 1, NULL)
    if line and alpha < score.value < beta:
        score = search_move(worker, state, move, depth, alpha, beta, line)
    return score


cdef inline bint entry_cuts_off(const Entry* entry, int depth, Value alpha, Value beta) noexcept nogil:
    return settles(entry, alpha, beta) and (entry.depth >= depth or not entry.rests_on & HORIZON)


cdef inline bint estimate_will_do(Score estimated, int depth, Value alpha) noexcept nogil:
    # The move ends the round, or a search of this depth would only give its estimate again and fail low.
    return not estimated.rests_on & HORIZON or (depth == 1 and estimated.value <= alpha)


cdef inline Score search(
    Worker* worker, const State* state, int depth, Value alpha, Value beta, Line* line
) noexcept nogil:
    # The value for the player to move, who has a move. Outside (alpha, beta) it is a bound.
    cdef MovePicker picker
    cdef Line rest
    cdef Line* rest_wanted = &rest if line else NULL
    cdef Entry entry = Entry(0, NO_MOVE, 0, 0, 0)
    cdef Score score, best
    cdef Value first_alpha = alpha
    cdef MoveCode move, best_move = NO_MOVE
    cdef uint64_t key = key_of(state)
    cdef int index, reduced_by, rate, tried = 0

    # Step 1. Limits. The value of an interrupted search is thrown away.
    fetch_soon(&worker.buckets, key)
    if must_stop(worker):
        return Score(0, HORIZON)

    # Step 2. Move generation and the move filter, while the transposition table's entry arrives
    generate_moves(&picker, worker, state, depth)
    best = Score(-INFINITE, HORIZON * picker.listed.pruned)

    # Step 3. Transposition table cutoff
    if probe(&worker.buckets, key, &entry) and not line and entry_cuts_off(&entry, depth, alpha, beta):
        return Score(entry.value, entry.rests_on)

    # Step 4. Move ordering
    order_moves(&picker, worker, state, depth, entry.move)
    while has_moves(&picker):
        index = pick_move(&picker, worker, state)
        move = picker.moves[index]

        # Step 5. Late move reduction
        reduced_by = 0
        if tried and picker.selective and picker.estimated:
            reduced_by = reduction(depth, tried, picker.estimates[index].value, alpha, &worker.tuning)

        # Step 6. The move's value: its estimate, a full search of the first move, or a null window for a later one
        rest.length = 0
        if picker.estimated and estimate_will_do(picker.estimates[index], depth - reduced_by, alpha):
            score = picker.estimates[index]
        elif depth == 1:
            score = picker.estimates[index] = estimate(worker, state, move)
        elif not tried:
            score = search_move(worker, state, move, depth, alpha, beta, rest_wanted)
        elif depth - reduced_by < worker.tuning.shared_depth:
            score = search_late_move(worker, state, move, depth, reduced_by, alpha, beta, rest_wanted)
        elif put_off_if_busy(&picker, worker, index, key + move):
            continue
        else:
            score = search_late_move(worker, state, move, depth, reduced_by, alpha, beta, rest_wanted)
            release(worker, key + move)
        if worker.stopped:
            return Score(0, HORIZON)
        tried += 1

        # Step 7. A new best move, a beta cutoff, and history
        best.rests_on |= score.rests_on
        if score.value > best.value:
            best.value = score.value
            best_move = move
        if score.value >= beta:
            best.rests_on = score.rests_on  # a cutoff rests on one move alone
            rate = least(depth + worker.tuning.bonus_rate, worker.tuning.most_rate)
            update_history(&worker.history, state, move, worker.tuning.history_bonus, rate)
            break
        if score.value > alpha:
            alpha = score.value
            if line:
                extend(line, move, &rest)
        elif tried <= worker.tuning.malus_moves:
            rate = least(depth, worker.tuning.most_rate)
            update_history(&worker.history, state, move, worker.tuning.history_malus, rate)

    # Step 8. What the move filter and the transposition table keep
    if depth == 1 and tried == picker.listed.count:
        teach_filter(&picker, worker, state)
    if best.value <= first_alpha and entry.move != NO_MOVE:
        best_move = entry.move
    entry = Entry(best.value, best_move, depth, bound_of(best.value, first_alpha, beta), best.rests_on)
    store(&worker.buckets, key, entry)
    return best
