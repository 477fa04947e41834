# The solver's hash table, which threads share without locks.
#
# An entry is five words: four of a position's value, then 56 bits of check above what is sure (3 bits) and the takes
# left (5). The check mixes the key with the other words, so a torn entry reads as a miss.
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from azul_core.machine.bits cimport least, load_shared, mix, store_shared

from azul_search.solver.choices cimport Option


cdef enum:
    WORDS = 5
    BUCKET_BYTES = 80  # two entries: the one with the most takes left, and the latest

cdef struct HashTable:
    uint64_t* words
    uint64_t buckets


cdef inline uint64_t* bucket_of(const HashTable* table, uint64_t key) noexcept nogil:
    return table.words + 2 * WORDS * ((key >> 32) * table.buckets >> 32)


cdef inline uint64_t check_of(uint64_t key, const uint64_t* value) noexcept nogil:
    cdef uint64_t wins = mix(value[0] + 0x9E3779B97F4A7C15ULL * value[1])
    return (key ^ mix(wins + value[2] + 0xD6E8FEB86659FD93ULL * value[3])) << 8


cdef inline bint probe(const HashTable* table, uint64_t key, Option* found) noexcept nogil:
    cdef const uint64_t* bucket = bucket_of(table, key)
    cdef uint64_t words[WORDS]
    cdef int slot, at
    for slot in range(2):
        for at in range(WORDS):
            words[at] = load_shared(bucket + WORDS * slot + at)
        if (words[4] ^ check_of(key, words)) >> 8 == 0:
            memcpy(&found.value, words, 4 * sizeof(uint64_t))
            found.sure = words[4] >> 5 & 7
            return True
    return False


cdef inline void store(const HashTable* table, uint64_t key, const Option* found, int takes) noexcept nogil:
    cdef uint64_t* entry = bucket_of(table, key)
    cdef uint64_t words[WORDS]
    cdef int at
    takes = least(takes, 31)
    memcpy(words, &found.value, 4 * sizeof(uint64_t))
    words[4] = check_of(key, words) | found.sure << 5 | takes
    if <int>(load_shared(entry + 4) & 31) > takes:
        entry += WORDS
    for at in range(WORDS):
        store_shared(entry + at, words[at])
