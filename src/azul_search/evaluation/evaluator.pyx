"""The memory behind an evaluation."""
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from azul_core.machine.bits cimport CACHE_LINE, align_to_cache_line

from azul_search.evaluation.network cimport (
    BLOCK,
    BOARD_FEATURES,
    HEAD,
    MAX_WIDTH,
    MOVE_FEATURES,
    ROLES,
    STANDARD_BOARD_FEATURES,
    TABLE_FEATURES,
    TABLE_FEATURES_FOR_TWO,
    TAKE_FEATURES,
    network_at,
    wall_weight_count,
    weight_count,
)

# By the file format's version: how many features a board, the table and a move have. Later ones follow the earlier.
FEATURES = {1: (2708, 1691, 0), 2: (4437, 11051, 0), 3: (<int>BOARD_FEATURES, <int>TABLE_FEATURES, <int>MOVE_FEATURES)}
FEATURES[4] = FEATURES[3]  # it allows a width of 0
VERSION = max(FEATURES)


def stored_features(int version, variant, players):
    """A network leaves out the last features if only the gray wall has them, or only more players."""
    boards, tables, moves = FEATURES[version]
    if variant != "gray":
        boards, moves = min(boards, <int>STANDARD_BOARD_FEATURES), min(moves, <int>TAKE_FEATURES)
    return boards, min(tables, <int>TABLE_FEATURES_FOR_TWO) if max(players) == 2 else tables, moves


cdef tuple lacking_bytes(int width, tuple features):
    boards, tables, moves = features
    return 2 * width * (BOARD_FEATURES - boards), 2 * HEAD * (TABLE_FEATURES - tables), 2 * (MOVE_FEATURES - moves)


def check_size(size, int width, tuple features not None):
    if not 0 <= width <= MAX_WIDTH or width % BLOCK:
        raise ValueError(f"its width is {width}, not a multiple of {<int>BLOCK} up to {<int>MAX_WIDTH}")
    expected = 2 * weight_count(width) - sum(lacking_bytes(width, features))
    if size != expected:
        raise ValueError(f"it has {size:,} bytes of weights, not {expected:,}")


cdef class Weights:
    """A network's 16-bit weights, aligned for vector loads. They never change, so threads share them.

    All that a file lacks is 0, which leaves every value as it was.
    """

    def __cinit__(self, bytes values not None, int width, tuple features not None):
        check_size(len(values), width, features)
        self.memory = calloc(2 * weight_count(width) + CACHE_LINE, 1)
        if not self.memory:
            raise MemoryError
        self.start = <char*>align_to_cache_line(self.memory)
        cdef size_t boards_end = 2 * (wall_weight_count(width) + features[0] * width), done = 0, end, lacking
        cdef size_t tables_end = boards_end + 2 * (ROLES * width + features[1]) * HEAD
        cdef char* into = self.start
        for end, lacking in zip((boards_end, tables_end, len(values)), lacking_bytes(width, features)):
            memcpy(into, <const char*>values + done, end - done)
            into += end - done + lacking
            done = end
        self.network = network_at(<int16_t*>self.start, width)

    def __bytes__(self):
        return self.start[:2 * weight_count(self.network.width)]

    def __dealloc__(self):
        free(self.memory)


cdef class Evaluator:
    """One thread's evaluation: by these weights, or hand-made without any. What it keeps never changes a value.

    Beside a search with so much memory it keeps more boards: 2 MB of them at least, and 7 MB at most.
    """

    def __cinit__(self, Weights weights, float confidence=1, hash_mb=0):
        cdef int bits = min(max(hash_mb.bit_length() + 8, 13), 15)
        self.state.cache_shift = 64 - bits
        self.weights, self.state.confidence = weights, confidence
        if weights is not None:
            self.state.network = weights.network
        self.state.keys = <uint64_t*>calloc(1 << bits, sizeof(uint64_t) + sizeof(CachedBoard))
        if not self.state.keys:
            raise MemoryError
        self.state.cache = <CachedBoard*>(self.state.keys + (1 << bits))

    def __dealloc__(self):
        free(self.state.keys)
