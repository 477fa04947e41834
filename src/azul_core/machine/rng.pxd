# A small seeded random generator.
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport mix


cdef struct Rng:
    uint64_t state


cdef inline Rng seeded_rng(uint64_t seed) noexcept nogil:
    cdef Rng rng
    rng.state = mix(seed + 0x9E3779B97F4A7C15ULL)
    return rng


cdef inline uint32_t random_below(Rng* rng, uint32_t bound) noexcept nogil:
    # From 0 to bound - 1, by the high half of Knuth's 64-bit congruential generator.
    rng.state = rng.state * 6364136223846793005ULL + 1442695040888963407ULL
    return (rng.state >> 32) * bound >> 32
