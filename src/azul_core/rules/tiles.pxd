# A heap of tiles in one word. Colours count from 0 in the order B Y R K W.
from libc.stdint cimport uint32_t


# Six bits a colour, its count in the low five. Heaps add and subtract as plain numbers.
ctypedef uint32_t Tiles

cdef enum:
    COLOURS = 5
    TILES_OF_A_COLOUR = 20
    ONE_OF_EACH = 0b000001_000001_000001_000001_000001


cdef inline Tiles tiles_of(int colour, int count) noexcept nogil:
    return <Tiles>count << 6 * colour


cdef inline int count_of(Tiles tiles, int colour) noexcept nogil:
    return tiles >> 6 * colour & 31


cdef inline Tiles without(Tiles tiles, int colour) noexcept nogil:
    return tiles & ~tiles_of(colour, 31)


cdef inline Tiles colours_over(Tiles tiles, int count) noexcept nogil:
    # One tile of each colour that has more than so many: only then does the sum carry into the sixth bit.
    return (tiles + (31 - count) * <Tiles>ONE_OF_EACH) >> 5 & ONE_OF_EACH


cdef inline Tiles colours_in(Tiles tiles) noexcept nogil:
    return colours_over(tiles, 0)


cdef inline Tiles bits_in_each(uint32_t bits) noexcept nogil:
    # For each colour, how many of its six bits are set.
    cdef uint32_t threes = bits - (bits >> 1 & 0o33_33_33_33_33) - (bits >> 2 & 0o11_11_11_11_11)
    return threes + (threes >> 3) & 0o07_07_07_07_07


cdef inline int colour_at(int bit) noexcept nogil:
    return bit * 43 >> 8  # bit // 6, for bits up to 31


cdef inline int total(Tiles tiles) noexcept nogil:
    return count_of(tiles, 0) + count_of(tiles, 1) + count_of(tiles, 2) + count_of(tiles, 3) + count_of(tiles, 4)
