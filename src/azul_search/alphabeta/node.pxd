# One node of the search.
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from azul_core.machine.bits cimport least
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, distinct_moves, draft, play
from azul_core.rules.state cimport DEAL, OVER, Phase, State, copy_state

from azul_search.alphabeta.endgame cimport is_sure_to_end
from azul_search.alphabeta.move_filter cimport MoveList, likely_moves, update_filter
from azul_search.alphabeta.ordering cimport (
    CUTOFF_BONUS,
    FAILURE_MALUS,
    MALUS_MOVES,
    history_score,
    next_best,
    reduction,
    takes_left,
    update_history,
)
from azul_search.alphabeta.proof cimport prove
from azul_search.alphabeta.transposition cimport NO_MOVE, Entry, bound_of, fetch_soon, probe, settles, store
from azul_search.alphabeta.values cimport HORIZON, INFINITE, Score, Value, final_value, static_value
from azul_search.alphabeta.worker cimport Line, Worker, claim, key_of, must_stop, release


cdef enum:
    SHARED_DEPTH = 2  # from here up, threads keep out of each other's way
    SPARE_DEPTH = 12  # with the longest line of 51, this just fits a table entry's depth


cdef inline Phase advance(State* child, const State* state, MoveCode move) noexcept nogil:
    # DEAL stands for any standard round that is over: it is left unclosed, which static_value() allows.
    copy_state(child, state)
    if state.gray:
        return play(child, move)
    draft(child, move)
    return <Phase>(DEAL * (child.table.sources == 0))


cdef inline Score estimate(Worker* worker, const State* state, MoveCode move) noexcept nogil:
    # The value of a move with no search. Without HORIZON, the move ends the round.
    cdef State child
    cdef Phase phase = advance(&child, state, move)
    worker.nodes += 1
    if phase == OVER:
        return final_value(&child, state.turn)
    return static_value(worker.evaluator, &child, state.turn, phase == DEAL)


cdef inline void extend(Line* line, MoveCode move, const Line* rest) noexcept nogil:
    line.moves[0] = move
    memcpy(line.moves + 1, rest.moves, rest.length * sizeof(MoveCode))
    line.length = rest.length + 1


cdef inline Score search_move(
    Worker* worker, const State* state, MoveCode move, int depth, Value alpha, Value beta, Line* line
) noexcept nogil:
    # From the mover's side, with `depth` counting this move. `line` is NULL off the principal variation.
    cdef State child
    cdef Score found
    if line:
        line.length = 0
    if depth <= 1 or advance(&child, state, move) >= DEAL:
        return estimate(worker, state, move)
    worker.nodes += 1
    if worker.endgame and not line and is_sure_to_end(worker.endgame, &child) and takes_left(&child) <= depth:
        return Score(-prove(worker, &child, -beta), 0)
    if child.turn == state.turn:
        return search(worker, &child, depth - 1, alpha, beta, line)
    found = search(worker, &child, depth - 1, -beta, -alpha, line)
    found.value = -found.value
    return found


cdef inline Score search_late_move(
    Worker* worker, const State* state, MoveCode move, int depth, int less, Value alpha, Value beta, Line* line
) noexcept nogil:
    # Principal variation search: show that the move is no better than alpha, at first with `less` depth.
    cdef Score found
    if line:
        line.length = 0
    found = search_move(worker, state, move, depth - less, alpha, alpha + 1, NULL)
    if found.value > alpha and less and found.rests_on & HORIZON:
        found = search_move(worker, state, move, depth, alpha, alpha + 1, NULL)
    if line and alpha < found.value < beta:
        found = search_move(worker, state, move, depth, alpha, beta, line)
    return found


cdef inline bint is_selective(int depth, int takes) noexcept nogil:
    # With depth to spare nothing is reduced or passed over, so that deepening ends with the round searched out.
    return depth < takes + SPARE_DEPTH


cdef inline Score search(
    Worker* worker, const State* state, int depth, Value alpha, Value beta, Line* line
) noexcept nogil:
    # The value for the player to move, who has a move. Outside (alpha, beta) it is a bound.
    cdef MoveCode moves[MAX_MOVES]
    cdef Score estimates[MAX_MOVES]
    cdef int64_t ranked[2 * MAX_MOVES]
    cdef Line rest
    cdef Line* rest_wanted = &rest if line else NULL
    cdef Entry entry = Entry(0, NO_MOVE, 0, 0, 0)
    cdef Score found, best = Score(-INFINITE, 0)
    cdef Value low = alpha
    cdef MoveCode move, best_move = NO_MOVE
    cdef uint64_t key = key_of(worker, state)
    cdef int index, later, less, rank = 0, tried = 0
    fetch_soon(&worker.buckets, key)
    if must_stop(worker):
        return Score(0, HORIZON)

    cdef int takes = takes_left(state)
    cdef MoveList listed
    if takes and is_selective(depth, takes):
        listed = likely_moves(worker.move_filter, state, depth, moves)
    else:
        listed = MoveList(distinct_moves(state, moves), False, False)
    cdef int count = listed.count, queued = count
    best.rests_on = HORIZON * listed.pruned

    # The table, whose entry has had time to arrive
    if probe(&worker.buckets, key, &entry) and not line and settles(&entry, alpha, beta):
        if entry.depth >= depth or not entry.rests_on & HORIZON:
            return Score(entry.value, entry.rests_on)

    # Above the horizon, moves are ordered by the evaluation. That waits until a likely first move has failed.
    cdef bint by_estimate = depth > 1 and (takes > 2 or not takes)
    cdef bint reducing = by_estimate and is_selective(depth, takes), estimated = False
    for index in range(count):
        ranked[index] = <int64_t>(
            INFINITE if moves[index] == entry.move else history_score(&worker.history, state, moves[index])
        ) * 65536 + index

    while rank < queued:
        if by_estimate and not estimated and (rank or (entry.move == NO_MOVE and depth > 2)):
            estimated = True
            for later in range(rank, count):
                index = ranked[later] & 0xFFFF
                estimates[index] = estimate(worker, state, moves[index])
                ranked[later] = <int64_t>estimates[index].value * 65536 + index
            if listed.has_new:
                if rank:
                    index = ranked[0] & 0xFFFF
                    estimates[index] = estimate(worker, state, moves[index])
                update_filter(worker.move_filter, state, moves, estimates, count)
        index = next_best(ranked, rank, count) if rank < count else ranked[rank] & 0xFFFF
        move = moves[index]
        rank += 1

        # Late move reductions
        less = 0
        if reducing and estimated and tried:
            less = least(reduction(depth, tried, estimates[index].value, alpha), depth - 1)

        if estimated and (
            not estimates[index].rests_on & HORIZON or (less == depth - 1 and estimates[index].value <= alpha)
        ):
            found = estimates[index]
            rest.length = 0
        elif depth == 1:
            found = estimates[index] = estimate(worker, state, move)
            rest.length = 0
        elif not tried:
            found = search_move(worker, state, move, depth, alpha, beta, rest_wanted)
        elif depth - less < SHARED_DEPTH:
            found = search_late_move(worker, state, move, depth, less, alpha, beta, rest_wanted)
        else:
            if not claim(worker, key + move) and rank <= count:
                ranked[queued] = index
                queued += 1
                continue
            found = search_late_move(worker, state, move, depth, less, alpha, beta, rest_wanted)
            release(worker, key + move)
        if worker.stopped:
            return Score(0, HORIZON)
        tried += 1

        best.rests_on |= found.rests_on
        if found.value > best.value:
            best.value = found.value
            best_move = move
        if found.value >= beta:
            best.rests_on = found.rests_on  # a cutoff rests on one move alone
            update_history(&worker.history, state, move, CUTOFF_BONUS, least(depth + 2, 16))
            break
        if found.value > alpha:
            alpha = found.value
            if line:
                extend(line, move, &rest)
        elif tried <= MALUS_MOVES:
            update_history(&worker.history, state, move, FAILURE_MALUS, least(depth, 16))

    if depth == 1 and listed.has_new and tried == count:
        update_filter(worker.move_filter, state, moves, estimates, count)
    if best.value <= low and entry.move != NO_MOVE:
        best_move = entry.move
    store(&worker.buckets, key, Entry(best.value, best_move, depth, bound_of(best.value, low, beta), best.rests_on))
    return best
