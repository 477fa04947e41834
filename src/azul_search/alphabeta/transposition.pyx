"""The transposition table's memory."""
from libc.stdlib cimport calloc, free

from azul_core.machine.bits cimport align_to_cache_line

cdef size_t FEWEST_BUCKETS = 1024


cdef class TranspositionTable:
    """The system hands out its pages when they are first touched, so only what a search uses costs anything."""

    def __cinit__(self, size_t megabytes):
        self.capacity = max((megabytes << 20) // BUCKET_BYTES, FEWEST_BUCKETS)
        self.memory = calloc(self.capacity + 2, BUCKET_BYTES)
        if not self.memory:
            raise MemoryError(f"No room for a table of {megabytes} MB")
        self.buckets.words = <uint64_t*>align_to_cache_line(self.memory)
        self.buckets.busy = self.busy

    def __dealloc__(self):
        free(self.memory)

    def renew(self, double entries):
        """Empties the table for a search that may store this many entries. A small table stays in the CPU's cache."""
        if next_generation(&self.buckets, self.used):
            self.used = 0
        self.buckets.count = max(<size_t>min(entries / 2, <double>self.capacity), FEWEST_BUCKETS)
        self.used = max(self.used, self.buckets.count)

    # The rest lets tests see that a torn entry is refused.

    def _store(self, uint64_t key, int32_t value, int move):
        store(&self.buckets, key, Entry(value, move, 1, AT_LEAST, 0))

    def _probe(self, uint64_t key):
        cdef Entry entry
        return (entry.value, entry.move) if probe(&self.buckets, key, &entry) else None

    def _word(self, uint64_t key, size_t index, replacement=None):
        cdef uint64_t* word = bucket_of(&self.buckets, key) + index % 4
        if replacement is not None:
            word[0] = replacement
        return word[0]
