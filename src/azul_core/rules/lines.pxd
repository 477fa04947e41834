# The five pattern lines. A line counts from 0, as its wall row does, and holds one tile more than its number.
from libc.stdint cimport uint32_t, uint64_t


ctypedef uint32_t Lines  # six bits a line: its count in the low three, its colour in the high three; 0 when empty

cdef enum:
    FLOOR = 5  # the destination after the last line


cdef inline int line_count(Lines lines, int line) noexcept nogil:
    return lines >> 6 * line & 7


cdef inline int line_colour(Lines lines, int line) noexcept nogil:
    return lines >> 6 * line + 3 & 7


cdef inline int line_room(Lines lines, int line) noexcept nogil:
    # The floor counts as a line with no room.
    return (0x054321 >> 4 * line & 7) - line_count(lines, line)


cdef inline Lines with_tiles(Lines lines, int line, int colour, int count) noexcept nogil:
    # For the floor the colour shifts out of the word.
    return (lines + (<Lines>count << 6 * line)) | <Lines>(<uint64_t>colour << 6 * line + 3)


cdef inline Lines emptied(Lines lines, int line) noexcept nogil:
    return lines & ~(63U << 6 * line)


cdef inline uint32_t full_lines(Lines lines) noexcept nogil:
    # Bit 6 * line for each. Adding 7 - line to a count carries into its fourth bit when the line is full.
    return ((lines & 0o07_07_07_07_07) + 0o03_04_05_06_07) >> 3 & 0o01_01_01_01_01


cdef inline int line_at(int bit) noexcept nogil:
    return bit * 43 >> 8  # bit // 6, for bits up to 31
