# Bit tricks that know nothing of the game.
from libc.stdint cimport uint32_t, uint64_t, uintptr_t


cdef extern from "azul_core/machine/builtins.h" nogil:
    int popcount "azul_popcount"(uint32_t bits) noexcept
    int lowest_bit "azul_lowest_bit"(uint64_t bits) noexcept  # bits must not be 0
    int highest_bit "azul_highest_bit"(uint32_t bits) noexcept  # bits must not be 0
    void prefetch "azul_prefetch"(const void* address) noexcept
    void barrier "azul_barrier"(const void* address) noexcept  # what is there must really be written
    void copy_bytes "azul_copy"(void* into, const void* original, size_t size) noexcept
    void move_eight_towards "azul_move_towards"(float* values, const float* targets, float share) noexcept
    uint64_t load_shared "azul_load"(const uint64_t* word) noexcept
    void store_shared "azul_store"(uint64_t* word, uint64_t value) noexcept


cdef enum:
    CACHE_LINE = 64  # bytes


cdef inline void* align_to_cache_line(void* address) noexcept nogil:
    # Rounds up, so the memory needs CACHE_LINE bytes to spare.
    return <void*>(<uintptr_t>address + (CACHE_LINE - 1) & ~<uintptr_t>(CACHE_LINE - 1))


cdef inline uint64_t mix(uint64_t bits) noexcept nogil:
    # SplitMix64's finaliser: one to one, and every bit in changes half of the bits out.
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline int least(int a, int b) noexcept nogil:
    return a if a < b else b


cdef inline int most(int a, int b) noexcept nogil:
    return a if a > b else b


cdef inline int clamp(int value, int low, int high) noexcept nogil:
    return least(most(value, low), high)
