# The transposition table, which threads share without locks.
#
# An entry is two words: its data, and its key XOR its data. If two threads tear it, the words no longer give the
# key, and it reads as a miss. Its move only orders the moves that the rules have generated.
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memset

from azul_core.machine.bits cimport load_shared, prefetch, store_shared


cdef enum:
    NO_MOVE = 1023
    BUCKET_BYTES = 32
    GENERATIONS = 4096
    AT_LEAST = 1
    AT_MOST = 2  # an exact value is both
    BUSY_SLOTS = 1024

# In its word, from the low end: value 32 bits, move 10, depth 6, bound 2, rests_on 2, generation 12.
cdef struct Entry:
    int32_t value
    int move
    int depth  # without HORIZON it serves at any depth
    int bound
    int rests_on

cdef struct Buckets:
    uint64_t* words  # a bucket is two entries: the deepest, and the latest
    uint64_t count
    uint64_t generation  # entries of earlier requests read as empty
    uint64_t* busy  # keys that some thread is searching now


cdef class TranspositionTable:
    cdef Buckets buckets
    cdef void* memory
    cdef size_t capacity, used  # in buckets
    cdef uint64_t busy[BUSY_SLOTS]


cdef inline bint next_generation(Buckets* buckets, size_t used) noexcept nogil:
    # Makes every entry read as empty. True if the count wrapped round, and the used buckets were really cleared.
    buckets.generation += 1
    if buckets.generation < GENERATIONS:
        return False
    memset(buckets.words, 0, used * BUCKET_BYTES)
    buckets.generation = 1
    return True


cdef inline uint64_t* bucket_of(const Buckets* buckets, uint64_t key) noexcept nogil:
    return buckets.words + 4 * ((key >> 32) * buckets.count >> 32)


cdef inline void fetch_soon(const Buckets* buckets, uint64_t key) noexcept nogil:
    prefetch(bucket_of(buckets, key))


cdef inline bint probe(const Buckets* buckets, uint64_t key, Entry* entry) noexcept nogil:
    cdef const uint64_t* words = bucket_of(buckets, key)
    cdef uint64_t data
    cdef int slot
    for slot in range(2):
        data = load_shared(words + 2 * slot)
        if load_shared(words + 2 * slot + 1) ^ data == key and data >> 52 == buckets.generation:
            entry[0] = Entry(<int32_t>data, data >> 32 & 1023, data >> 42 & 63, data >> 48 & 3, data >> 50 & 3)
            return True
    return False


cdef inline void store(const Buckets* buckets, uint64_t key, Entry entry) noexcept nogil:
    cdef uint64_t* words = bucket_of(buckets, key)
    cdef uint64_t first = load_shared(words)
    cdef uint64_t data = <uint32_t>entry.value | buckets.generation << 52
    data |= <uint64_t>(entry.move | entry.depth << 10 | entry.bound << 16 | entry.rests_on << 18) << 32
    if first >> 52 == buckets.generation and <int>(first >> 42 & 63) > entry.depth:
        if load_shared(words + 1) ^ first != key:
            words += 2
    store_shared(words, data)
    store_shared(words + 1, key ^ data)


cdef inline bint settles(const Entry* entry, int32_t alpha, int32_t beta) noexcept nogil:
    return (
        entry.bound == AT_LEAST | AT_MOST
        or (entry.bound == AT_LEAST and entry.value >= beta)
        or (entry.bound == AT_MOST and entry.value <= alpha)
    )


cdef inline int bound_of(int32_t value, int32_t alpha, int32_t beta) noexcept nogil:
    return AT_LEAST * (value > alpha) | AT_MOST * (value < beta)
