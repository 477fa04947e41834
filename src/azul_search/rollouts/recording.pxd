# How a game of self-play chooses its moves, by a search of so many nodes, and what it keeps of each search.
from libc.stdint cimport uint8_t, uint64_t

from azul_core.machine.rng cimport Rng, random_below
from azul_core.rules.movegen cimport MAX_MOVES, MoveCode, legal_moves
from azul_core.rules.state cimport State

from azul_search.alphabeta.node cimport search
from azul_search.alphabeta.root_moves cimport longest_line
from azul_search.alphabeta.values cimport HORIZON, INFINITE, POINT, Score, margin_of, win_of
from azul_search.alphabeta.worker cimport MAX_PLY, Line, Worker, must_stop
from azul_search.clock cimport Clock
from azul_search.evaluation.value cimport Outlook
from azul_search.mcts.expand cimport Worker as MctsWorker
from azul_search.mcts.nodes cimport Edge, chance
from azul_search.rollouts.move_choice cimport grow_tree


cdef enum:
    NO_LIMIT = -1

cdef struct Searched:
    Outlook value  # after the best move. Only the mover's margin is filled in.
    MoveCode move  # as played
    uint8_t seat
    uint8_t explored

# Of one round.
cdef struct Record:
    uint64_t nodes  # for each move
    int random_moves  # in a thousand
    Rng rng
    int count
    Searched moves[2 * MAX_PLY]


cdef inline void deepen(Worker* worker, const State* state, uint64_t nodes, Searched* found) noexcept nogil:
    # A depth that is cut short is lost, so none is begun without room for it.
    cdef uint64_t first = worker.nodes
    cdef Score score, best
    cdef Line line
    cdef int depth
    for depth in range(1, longest_line(state) + worker.tuning.spare_depth):
        score = search(worker, state, depth, -INFINITE, INFINITE, &line)
        if worker.stopped:
            break
        best, found.move = score, line.moves[0]
        if not best.rests_on & HORIZON or worker.nodes - first > nodes // 2:
            break
        worker.node_limit, worker.next_look = first + nodes, 0
    found.value.win[state.turn] = win_of(best.value)
    found.value.win[1 - state.turn] = 1 - win_of(best.value)
    found.value.margin[state.turn] = <float>margin_of(best.value) / <int>POINT


cdef inline bint record_move(
    Worker* worker, MctsWorker* mcts, const State* state, Record* record, Line* line
) noexcept nogil:
    # False if the clock has ended the game.
    cdef Searched* found = &record.moves[record.count]
    cdef MoveCode moves[MAX_MOVES]
    cdef const Edge* best
    cdef int seat
    worker.node_limit, worker.stopped = <uint64_t>NO_LIMIT, False
    if state.players == 2:
        deepen(worker, state, record.nodes, found)
    else:
        best = grow_tree(worker, mcts, state, record.nodes, random_below(&record.rng, 1 << 30))
        found.move, found.value = best.move, best.value
        for seat in range(state.players):
            found.value.win[seat] = chance(best, seat)
    line.length, line.moves[0] = 1, found.move
    if <int>random_below(&record.rng, 1000) < record.random_moves:
        line.moves[0] = moves[random_below(&record.rng, legal_moves(state, moves))]
    found.explored, found.move, found.seat = line.moves[0] != found.move, line.moves[0], state.turn
    record.count += 1
    return not (worker.stopped and (<Clock>worker.clock).expired(worker.leader))
