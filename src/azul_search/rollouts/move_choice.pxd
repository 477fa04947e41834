# How a played-out game chooses its moves: by a shallow alpha-beta search with 2 players, and else by a small MCTS.
from libc.stdint cimport uint64_t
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
from azul_search.evaluation.policy cimport NO_GAP, POLICY_SIXTEENTH, has_policy, keep_likeliest, score_moves
from azul_search.evaluation.value cimport Outlook, evaluate
from azul_search.mcts.descent cimport PLAYED, Root, plant, playout
from azul_search.mcts.expand cimport Worker as MctsWorker, narrow, score_all
from azul_search.mcts.nodes cimport Edge, clear_arena
from azul_search.mcts.select cimport rank_moves
from azul_search.solver.choices cimport worth_to


cdef enum:
    LAST_TAKES = 2  # a round is searched to its end from this many takes beyond the depth
    LIKELY_MOVES = 5  # are looked at, if they are within the gap
    LIKELY_GAP = 40  # in sixteenths of a log-odds
    ROOT_MOVES = 12  # that MCTS values at first; it lists more as it does at any node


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
        worth = worth_to(&outlook, state.turn)
        if not index or worth > best_worth:
            best, best_worth = index, worth
    worker.nodes += count
    return moves[best]


cdef inline const Edge* grow_tree(
    Worker* worker, MctsWorker* mcts, const State* state, uint64_t playouts, uint64_t seed
) noexcept nogil:
    # The best move's edge. The search also ends if the tree is full.
    cdef Edge* ranked[MAX_MOVES]
    cdef Root root
    cdef int moves = distinct_moves(state, mcts.moves)
    clear_arena(mcts.arena)
    root.state, root.top, root.budget, root.batched, root.seed = state[0], 1, playouts, False, seed
    mcts.count = moves
    score_all(mcts, state)
    narrow(mcts, ROOT_MOVES, NO_GAP)
    plant(mcts, &root, moves)
    while not must_stop(worker) and playout(mcts, &root) == PLAYED:
        worker.nodes += 1
    rank_moves(mcts.arena, root.node, state.turn, 1, mcts.tuning, ranked)
    return ranked[0]


cdef inline bint choose_line(
    Worker* worker, MctsWorker* mcts, const State* state, int depth, Line* line
) noexcept nogil:
    # The next move, or several. Each depth doubles the playouts of MCTS. False if a limit has been met.
    if state.players == 2:
        search_line(worker, state, depth, line)
    elif not must_stop(worker):
        line.length = 1
        if depth == 1 or takes_left(&state.table) <= 1:
            line.moves[0] = greedy_move(worker, state)
        else:
            line.moves[0] = grow_tree(worker, mcts, state, 1ULL << depth, 0).move
    return not worker.stopped
