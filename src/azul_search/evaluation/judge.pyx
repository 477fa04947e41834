"""The memory behind an evaluation."""
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from azul_search.evaluation.network cimport BLOCK, MAX_WIDTH, network_at, weight_count


cdef class Weights:
    """A network's 16-bit weights, aligned for vector loads. They never change, so threads share them."""

    def __cinit__(self, bytes values not None, int width):
        if not 0 < width <= MAX_WIDTH or width % BLOCK:
            raise ValueError(f"its width is {width}, not a multiple of {<int>BLOCK} up to {<int>MAX_WIDTH}")
        if len(values) != 2 * weight_count(width):
            raise ValueError(f"it has {len(values):,} bytes of weights, not {2 * weight_count(width):,}")
        self.memory = malloc(len(values) + 63)
        if not self.memory:
            raise MemoryError
        cdef int16_t* aligned = <int16_t*>(<size_t>self.memory + 63 & ~<size_t>63)
        memcpy(aligned, <const char*>values, len(values))
        self.network = network_at(aligned, width)

    def __dealloc__(self):
        free(self.memory)


cdef class Evaluator:
    """One thread's evaluation: by these weights, or hand-made without any. What it keeps never changes a value."""

    def __cinit__(self, Weights weights):
        self.weights = weights
        if weights is not None:
            self.judge.network = weights.network
        self.judge.keys = <uint64_t*>calloc(1 << KNOWN_BITS, sizeof(uint64_t) + sizeof(KnownBoard))
        if not self.judge.keys:
            raise MemoryError
        self.judge.known = <KnownBoard*>(self.judge.keys + (1 << KNOWN_BITS))

    def __dealloc__(self):
        free(self.judge.keys)
