# A null-window search of the last round to the game's end, on the scores of solver/endings.pxd.
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport lowest_bit
from azul_core.rules.board cimport Board
from azul_core.rules.lines cimport line_room
from azul_core.rules.movegen cimport (
    MAX_MOVES,
    MoveCode,
    colour_of,
    destination_of,
    draft,
    take_at,
    takes_from,
    takes_marker,
)
from azul_core.rules.state cimport State, copy_state
from azul_core.rules.table cimport distinct_sources, takes_left, tiles_on
from azul_core.rules.tiles cimport count_of

from azul_search.alphabeta.history cimport kind_of, update_history
from azul_search.alphabeta.move_picker cimport SortKey, index_in, select_best, sort_key
from azul_search.alphabeta.transposition cimport AT_LEAST, AT_MOST, NO_MOVE, Entry, fetch_soon, probe, settles, store
from azul_search.alphabeta.values cimport INFINITE, Value, result_value
from azul_search.alphabeta.worker cimport Worker, key_of, must_stop
from azul_search.solver.endings cimport (
    Ending,
    digit_of,
    filling_of,
    is_last_takes,
    last_takes_lead,
    rank_after,
    worthwhile,
)


cdef inline Value prove_move(
    Worker* worker, const State* state, MoveCode move, const Ending* mine, const Ending* yours, Value alpha
) noexcept nogil:
    cdef State child
    cdef int line = destination_of(move)
    copy_state(&child, state)
    draft(&child, move)
    worker.nodes += 1
    mine += digit_of(line, colour_of(move)) & -<int>(line_room(child.boards[state.turn].lines, line) == 0)
    if is_last_takes(&child):
        return result_value(-last_takes_lead(&child, yours, mine))
    return -prove_node(worker, &child, yours, mine, -alpha - 1)


cdef inline Value prove_node(
    Worker* worker, const State* state, const Ending* mine, const Ending* yours, Value alpha
) noexcept nogil:
    # A lower bound on the mover's value if it is above alpha, else an upper bound.
    cdef SortKey ranked[MAX_MOVES]
    cdef const Board* board = &state.boards[state.turn]
    cdef Entry entry = Entry(0, NO_MOVE, 0, 0, 0)
    cdef Value value, best = -INFINITE
    cdef MoveCode move, best_move = NO_MOVE
    cdef uint64_t key = 0
    cdef int takes = takes_left(&state.table)
    cdef bint uses_table = takes >= worker.tuning.proof_table_takes
    cdef uint32_t sources, choices, accepts
    cdef int source, spaces, taken, score, rank, count = 0, rate = worker.tuning.proof_history_rate
    if uses_table:
        key = key_of(state)
        fetch_soon(&worker.buckets, key)
        if must_stop(worker):
            return 0
    sources = distinct_sources(&state.table)
    accepts = worthwhile(board, tiles_on(&state.table), worker.endgame.harmless[state.turn])
    if uses_table and probe(&worker.buckets, key, &entry):
        if not entry.rests_on and settles(&entry, alpha, alpha + 1):
            return entry.value

    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        spaces = board.floor_spaces + takes_marker(state, source)
        choices = takes_from(state.table.heaps[source], board) & accepts
        while choices:
            move = take_at(source, lowest_bit(choices))
            choices &= choices - 1
            taken = count_of(state.table.heaps[source], colour_of(move))
            score = rank_after(board, mine, spaces, colour_of(move), taken, destination_of(move))
            score *= worker.tuning.proof_rank_score
            score += worker.history.scores[kind_of(state, move)] + ((move == entry.move) << 20)
            ranked[count] = sort_key(score, move)
            count += 1

    for rank in range(count):
        move = select_best(ranked, rank, count)
        value = prove_move(worker, state, move, mine, yours, alpha)
        if worker.stopped:
            return 0
        if value > best:
            best = value
            best_move = move
        if value > alpha:
            update_history(&worker.history, state, move, worker.tuning.history_bonus, rate)
            while rank and rank <= worker.tuning.malus_moves:
                rank -= 1
                update_history(&worker.history, state, index_in(ranked[rank]), worker.tuning.history_malus, rate)
            break
    if uses_table:
        store(&worker.buckets, key, Entry(best, best_move, takes, AT_LEAST if best > alpha else AT_MOST, 0))
    return best


cdef inline Value prove(Worker* worker, const State* state, Value alpha) noexcept nogil:
    # As prove_node(), for a position of the general search.
    cdef int me = state.turn, you = 1 - state.turn
    cdef const Ending* mine = &worker.endgame.endings[me][filling_of(&state.boards[me])]
    cdef const Ending* yours = &worker.endgame.endings[you][filling_of(&state.boards[you])]
    if is_last_takes(state):
        return result_value(last_takes_lead(state, mine, yours))
    return prove_node(worker, state, mine, yours, alpha)
