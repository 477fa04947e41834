# The factories and the center.
from libc.stdint cimport uint32_t

from azul_core.machine.bits cimport lowest_bit, popcount
from azul_core.rules.tiles cimport Tiles, colours_in, count_of, without


cdef enum:
    MAX_FACTORIES = 9
    FACTORY_TILES = 4
    CENTER = 9  # the source after the last factory

cdef struct Table:
    Tiles heaps[10]  # by source
    uint32_t sources  # bit s: heaps[s] has tiles


cdef inline int take(Table* table, int source, int colour) noexcept nogil:
    # Returns how many tiles were taken. The rest of the heap joins the center.
    cdef Tiles heap = table.heaps[source]
    table.heaps[source] = 0
    cdef Tiles center = table.heaps[CENTER] + without(heap, colour)
    table.heaps[CENTER] = center
    table.sources = table.sources & ~(1U << source) | <uint32_t>(center != 0) << CENTER
    return count_of(heap, colour)


cdef inline uint32_t distinct_sources(const Table* table) noexcept nogil:
    # The sources, less each factory that is identical to an earlier one.
    cdef uint32_t distinct = table.sources, left = table.sources & ~(1U << CENTER), later
    cdef Tiles heap
    while left & left - 1:
        heap = table.heaps[lowest_bit(left)]
        left &= left - 1
        later = left
        while later:
            distinct &= ~(<uint32_t>(table.heaps[lowest_bit(later)] == heap) << lowest_bit(later))
            later &= later - 1
    return distinct


cdef inline Tiles tiles_on(const Table* table) noexcept nogil:
    cdef Tiles tiles = 0
    cdef int source
    for source in range(CENTER + 1):
        tiles += table.heaps[source]
    return tiles


cdef inline int takes_left(const Table* table) noexcept nogil:
    # No line of draft moves is longer, since groups of tiles only merge.
    cdef uint32_t sources = table.sources
    cdef int groups = 0
    while sources:
        groups += popcount(colours_in(table.heaps[lowest_bit(sources)]))
        sources &= sources - 1
    return groups
