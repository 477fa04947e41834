# Which spaces of a wall are filled, and what that scores. Rows and columns count from 0.
from libc.stdint cimport uint32_t, uint64_t

from azul_core.machine.bits cimport highest_bit, lowest_bit, popcount


ctypedef uint32_t Wall  # bit 5 * row + column

cdef enum:
    ROWS = 5
    FIRST_COLUMN = 0b00001_00001_00001_00001_00001
    ROW_BONUS = 2
    COLUMN_BONUS = 7
    COLOUR_BONUS = 10


cdef inline Wall space_at(int row, int column) noexcept nogil:
    return <Wall>1 << 5 * row + column


cdef inline int row_bits(Wall wall, int row) noexcept nogil:
    return wall >> 5 * row & 31


cdef inline int column_bits(Wall wall, int column) noexcept nogil:
    # The product moves bit 5 * row to bit 16 + row, and nothing else lands there.
    return (wall >> column & FIRST_COLUMN) * 0x11111U >> 16 & 31


cdef inline int columns_in(Wall wall) noexcept nogil:
    return (wall | wall >> 5 | wall >> 10 | wall >> 15 | wall >> 20) & 31


cdef inline int rows_in(Wall wall) noexcept nogil:
    return column_bits(wall | wall >> 1 | wall >> 2 | wall >> 3 | wall >> 4, 0)


cdef inline int standard_column(int row, int colour) noexcept nogil:
    cdef int column = row + colour
    return column - 5 if column >= 5 else column


cdef inline int standard_colour(int row, int column) noexcept nogil:
    return standard_column(ROWS - row, column)


cdef inline Wall standard_spaces(int colour) noexcept nogil:
    # Each colour's diagonal is the one before it, moved up a row and wrapped round.
    cdef uint64_t blue = 0b10000_01000_00100_00010_00001
    return <Wall>((blue | blue << 25) >> 5 * colour) & 0x1FFFFFF


cdef inline int run_through(uint32_t bits, int at) noexcept nogil:
    # The distance between the nearest gaps on either side.
    cdef uint32_t gaps = ~(bits << 1)
    return at + 1 + lowest_bit(gaps >> at + 2) - highest_bit(gaps & (2U << at) - 1)


cdef inline int tile_points(Wall wall, int row, int column) noexcept nogil:
    cdef int across = run_through(row_bits(wall, row), column)
    cdef int down = run_through(column_bits(wall, column), row)
    return across + down - ((across == 1) | (down == 1))


cdef inline int full_rows(Wall wall) noexcept nogil:
    cdef Wall pairs = wall & wall >> 1
    return popcount(pairs & pairs >> 2 & wall >> 4 & FIRST_COLUMN)


cdef inline int full_columns(Wall wall) noexcept nogil:
    cdef Wall pairs = wall & wall >> 5
    return popcount(pairs & pairs >> 10 & wall >> 20)
