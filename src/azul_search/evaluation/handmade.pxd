# The hand-made evaluation: the baseline that networks are measured against. Worths are in tenths of a point.
from azul_core.machine.bits cimport popcount
from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_count, line_room
from azul_core.rules.wall cimport FIRST_COLUMN, ROWS, Wall, column_bits, tile_points

from azul_search.evaluation.summary cimport Summary, likely_column


cdef enum:
    FIRST_MOVE_WORTH = 12


cdef inline int promise(const Board* tiled, const Summary* summary, bint gray) noexcept nogil:
    # What a tiled board should add in later rounds, if there are about three of them.
    cdef Wall wall = tiled.wall
    cdef Wall beside = wall << 5 | wall >> 5 | (wall << 1 & ~FIRST_COLUMN) | (wall & ~FIRST_COLUMN) >> 1
    cdef int i, count, column, worth = 5 * popcount(wall) + 2 * popcount(beside & ~wall & 0x1FFFFFF)
    for i in range(ROWS):
        count = popcount(column_bits(wall, i)) % 5  # a finished bonus is already in the standing
        worth += 5 * count * count // 2
        count = popcount(spaces_of(tiled, i, gray)) % 5
        worth += count * count * count * 2 // 3
        count = line_count(tiled.lines, i)
        if count:
            column = likely_column(tiled, i, gray)
            worth -= 2 * line_room(tiled.lines, i)
            worth += 8 * tile_points(wall, i, column) * count // (i + 1) if column >= 0 else -10 * (i + 1)
    return worth


cdef inline float promise_share(int longest_row) noexcept nogil:
    # In points a tenth. Promises fade as the longest row on any wall nears its end.
    return <float>0.1 if longest_row < 4 else <float>0.08 if longest_row == 4 else 0


cdef inline float handmade_sharpness(int longest_row, int players) noexcept nogil:
    # Log-odds a point of margin, fitted to game results by bench/fitting/handmade.py.
    cdef float[6] duel = [0.09, 0.1, 0.11, 0.135, 0.16, 0.23]
    cdef float[6] crowd = [0.01, 0.015, 0.025, 0.05, 0.075, 0.115]
    return duel[longest_row] if players == 2 else crowd[longest_row]
