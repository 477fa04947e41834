# What one thread carries through a search.
from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from azul_core.machine.bits cimport load_shared, mix, store_shared
from azul_core.rules.movegen cimport MoveCode
from azul_core.rules.state cimport State
from azul_core.rules.table cimport CENTER

from azul_search.alphabeta.history cimport History
from azul_search.alphabeta.move_filter cimport MoveFilter
from azul_search.alphabeta.transposition cimport BUSY_SLOTS, Buckets
from azul_search.alphabeta.tuning cimport Tuning
from azul_search.clock cimport Clock
from azul_search.evaluation.evaluator cimport EvalState
from azul_search.solver.endings cimport Endgame


cdef enum:
    MAX_PLY = 56  # 9 factories of 4 colours, 5 in the center and 10 gray placements make 51
    CLOCK_EVERY = 256  # nodes

cdef struct Line:
    int length
    MoveCode moves[MAX_PLY]

# One thread's part of a search.
cdef struct Worker:
    EvalState* evaluator
    Buckets buckets
    PyObject* clock
    bint leader
    bint alone
    bint stopped
    uint64_t recalled  # by another thread
    uint64_t nodes
    uint64_t next_look  # at the clock and the node limit
    uint64_t node_limit
    Tuning tuning
    History history
    MoveFilter* move_filter
    Endgame* endgame  # NULL unless this may be the last round


cdef inline void extend(Line* line, MoveCode move, const Line* rest) noexcept nogil:
    line.moves[0] = move
    memcpy(line.moves + 1, rest.moves, rest.length * sizeof(MoveCode))
    line.length = rest.length + 1


cdef inline bint must_stop(Worker* worker) noexcept nogil:
    if worker.nodes >= worker.next_look and not worker.stopped:
        worker.next_look = min(worker.nodes + CLOCK_EVERY, worker.node_limit)
        worker.stopped = (
            worker.nodes >= worker.node_limit
            or load_shared(&worker.recalled)
            or (<Clock>worker.clock).expired(worker.leader)
        )
    return worker.stopped


cdef inline bint claim(Worker* worker, uint64_t move_key) noexcept nogil:
    # False if another thread is searching this move.
    cdef uint64_t* slot = &worker.buckets.busy[move_key % BUSY_SLOTS]
    if worker.alone:
        return True
    if load_shared(slot) == move_key:
        return False
    store_shared(slot, move_key)
    return True


cdef inline void release(Worker* worker, uint64_t move_key) noexcept nogil:
    if not worker.alone:
        store_shared(&worker.buckets.busy[move_key % BUSY_SLOTS], 0)


cdef inline uint64_t key_of(const State* state) noexcept nogil:
    # All that can change within a round. The sources say which factories are left, and the rest follows.
    cdef uint64_t key = mix(<uint64_t>state.boards[0].lines << 32 | state.boards[1].lines)
    cdef int seat
    if state.gray and not state.table.sources:
        for seat in range(2):
            key = mix(key ^ (<uint64_t>state.boards[seat].score << 32 | state.boards[seat].wall))
            key = mix(key ^ (<uint64_t>state.boards[seat].gray_colours[0] << 32 | state.boards[seat].gray_colours[1]))
            key = mix(key ^ state.boards[seat].gray_colours[2])
    cdef uint64_t rest = state.boards[0].floor_spaces | state.boards[1].floor_spaces << 3 | state.marker + 1 << 6
    return mix(key ^ ((rest << 11 | state.turn << 10 | state.table.sources) << 32 | state.table.heaps[CENTER]))
