"""The memory behind an evaluation."""
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from azul_core.machine.bits cimport CACHE_LINE, align_to_cache_line

from azul_search.evaluation.network cimport (
    BLOCK,
    BOARD_FEATURES,
    HEAD,
    MAX_WIDTH,
    ROLES,
    TABLE_FEATURES,
    network_at,
    weight_count,
)

cdef enum:  # format version 1 had the first features of each kind only
    FIRST_BOARD_FEATURES = 2708
    FIRST_TABLE_FEATURES = 1691


def check_size(size, int width, bint first_version):
    if not 0 < width <= MAX_WIDTH or width % BLOCK:
        raise ValueError(f"its width is {width}, not a multiple of {<int>BLOCK} up to {<int>MAX_WIDTH}")
    cdef int lacking = (BOARD_FEATURES - FIRST_BOARD_FEATURES) * width + (TABLE_FEATURES - FIRST_TABLE_FEATURES) * HEAD
    expected = 2 * (weight_count(width) - lacking * first_version)
    if size != expected:
        raise ValueError(f"it has {size:,} bytes of weights, not {expected:,}")


def upgraded(bytes values not None, int width):
    """The weights of version 1 with rows of 0 for the later features, which leaves every value as it was."""
    cdef int boards_end = 2 * FIRST_BOARD_FEATURES * width
    cdef int tables_end = boards_end + 2 * (ROLES * width + FIRST_TABLE_FEATURES) * HEAD
    return b"".join([
        values[:boards_end],
        bytes(2 * (BOARD_FEATURES - FIRST_BOARD_FEATURES) * width),
        values[boards_end:tables_end],
        bytes(2 * (TABLE_FEATURES - FIRST_TABLE_FEATURES) * HEAD),
        values[tables_end:],
    ])


cdef class Weights:
    """A network's 16-bit weights, aligned for vector loads. They never change, so threads share them."""

    def __cinit__(self, bytes values not None, int width):
        check_size(len(values), width, False)
        self.memory = malloc(len(values) + CACHE_LINE)
        if not self.memory:
            raise MemoryError
        cdef int16_t* aligned = <int16_t*>align_to_cache_line(self.memory)
        memcpy(aligned, <const char*>values, len(values))
        self.network = network_at(aligned, width)

    def __dealloc__(self):
        free(self.memory)


cdef class Evaluator:
    """One thread's evaluation: by these weights, or hand-made without any. What it keeps never changes a value."""

    def __cinit__(self, Weights weights):
        self.weights = weights
        if weights is not None:
            self.state.network = weights.network
        self.state.keys = <uint64_t*>calloc(1 << CACHE_BITS, sizeof(uint64_t) + sizeof(CachedBoard))
        if not self.state.keys:
            raise MemoryError
        self.state.cache = <CachedBoard*>(self.state.keys + (1 << CACHE_BITS))

    def __dealloc__(self):
        free(self.state.keys)
