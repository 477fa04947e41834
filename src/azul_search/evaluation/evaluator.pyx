"""The memory behind an evaluation."""
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from azul_core.machine.bits cimport CACHE_LINE, align_to_cache_line

from azul_search.evaluation.network cimport (
    BLOCK,
    BOARD_FEATURES,
    HEAD,
    MAX_WIDTH,
    MOVE_FEATURES,
    ROLES,
    TABLE_FEATURES,
    network_at,
    weight_count,
)

# By the file format's version: how many features a board, the table and a move have. Later ones follow the earlier.
FEATURES = {1: (2708, 1691, 0), 2: (4437, 11051, 0), 3: (<int>BOARD_FEATURES, <int>TABLE_FEATURES, <int>MOVE_FEATURES)}
VERSION = max(FEATURES)


cdef tuple lacking_bytes(int width, int version):
    boards, tables, moves = FEATURES[version]
    return 2 * width * (BOARD_FEATURES - boards), 2 * HEAD * (TABLE_FEATURES - tables), 2 * (MOVE_FEATURES - moves)


def check_size(size, int width, int version):
    if not 0 < width <= MAX_WIDTH or width % BLOCK:
        raise ValueError(f"its width is {width}, not a multiple of {<int>BLOCK} up to {<int>MAX_WIDTH}")
    expected = 2 * weight_count(width) - sum(lacking_bytes(width, version))
    if size != expected:
        raise ValueError(f"it has {size:,} bytes of weights, not {expected:,}")


def upgraded(bytes values not None, int width, int version):
    """The weights of an earlier version with 0 for all that it lacks, which leaves every value as it was."""
    boards, tables, moves = map(bytes, lacking_bytes(width, version))
    boards_end = 2 * FEATURES[version][0] * width
    tables_end = boards_end + 2 * (ROLES * width + FEATURES[version][1]) * HEAD
    return b"".join([values[:boards_end], boards, values[boards_end:tables_end], tables, values[tables_end:], moves])


cdef class Weights:
    """A network's 16-bit weights, aligned for vector loads. They never change, so threads share them."""

    def __cinit__(self, bytes values not None, int width):
        check_size(len(values), width, VERSION)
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
