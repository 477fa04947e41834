from libc.stdint cimport int16_t, uint64_t

from azul_search.evaluation.network cimport HEAD, Accumulator, Network, Prospects
from azul_search.evaluation.summary cimport Summary


cdef union Embedding:
    Prospects prospects
    int16_t sums[HEAD]  # of a board layer

# A search meets few different boards, so all that depends on one board alone is kept.
cdef struct CachedBoard:
    Summary summary
    Embedding embedding

cdef struct EvalState:
    uint64_t* keys  # apart from the boards, so that a miss does not wait for memory
    CachedBoard* cache
    int cache_shift  # takes a hashed key to its slot
    Network network  # with no rows, it is the hand-made evaluation
    float confidence  # multiplies its log-odds. It learns from quick games, and under careful play a lead is safer.
    Accumulator accumulators[4]  # by seat


cdef class Weights:
    cdef void* memory
    cdef char* start
    cdef Network network


cdef class Evaluator:
    cdef EvalState state
    cdef Weights weights
