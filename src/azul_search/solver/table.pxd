# The solver's hash table, which threads share without locks.
#
# An entry is four words: a finding's value, low and high, then 48 bits of check above its move (10 bits), whether it is
# complete (1) and the takes left (5). The check mixes the key with the other words, so a torn entry reads as a miss.
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from azul_core.machine.bits cimport least, load_shared, mix, store_shared

from azul_search.solver.findings cimport Finding


cdef enum:
    BUCKET_BYTES = 64  # two entries: the one with the most takes left, and the latest

cdef struct HashTable:
    uint64_t* words
    uint64_t buckets


cdef inline uint64_t* bucket_of(const HashTable* table, uint64_t key) noexcept nogil:
    return table.words + 8 * ((key >> 32) * table.buckets >> 32)


cdef inline uint64_t check_of(uint64_t key, const uint64_t* spans) noexcept nogil:
    return (key ^ mix(spans[0] + 0x9E3779B97F4A7C15ULL * spans[1] + 0xD6E8FEB86659FD93ULL * spans[2])) << 16


cdef inline bint probe(const HashTable* table, uint64_t key, Finding* found) noexcept nogil:
    cdef const uint64_t* bucket = bucket_of(table, key)
    cdef uint64_t words[4]
    cdef int slot, at
    for slot in range(2):
        for at in range(4):
            words[at] = load_shared(bucket + 4 * slot + at)
        if (words[3] ^ check_of(key, words)) >> 16 == 0:
            memcpy(found, words, 3 * sizeof(uint64_t))
            found.move = words[3] >> 6 & 1023
            found.complete = words[3] >> 5 & 1
            return True
    return False


cdef inline void store(const HashTable* table, uint64_t key, const Finding* found, int takes) noexcept nogil:
    cdef uint64_t* entry = bucket_of(table, key)
    cdef uint64_t words[4]
    cdef int at
    takes = least(takes, 31)
    memcpy(words, found, 3 * sizeof(uint64_t))
    words[3] = check_of(key, words) | found.move << 6 | found.complete << 5 | takes
    if <int>(load_shared(entry + 3) & 31) > takes:
        entry += 4
    for at in range(4):
        store_shared(entry + at, words[at])
