# What can still be completed on a gray wall. A column needs a perfect matching of its rows with the colours, and
# likewise a row or a colour. All five are matched at once, each in a bit of its own.
from libc.stdint cimport uint64_t

from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_colour, line_count
from azul_core.rules.tiles cimport COLOURS
from azul_core.rules.wall cimport FIRST_COLUMN, ROWS, Wall, columns_in


# Two walls in one word: the spaces where a colour is or may ever go, and above them the same if each started line
# is to give its row's next tile.
ctypedef uint64_t Options

cdef enum:
    WHOLE_WALL = (1 << 25) - 1
    NEXT = 32

cdef struct OpenSpaces:
    Wall started  # the rows of the started lines
    Wall by_colour[COLOURS]
    Options of_colour[COLOURS]
    Options of_column[ROWS]  # bit 5 * row + colour


cdef inline Wall row_starts(Wall spaces) noexcept nogil:
    # The first space of each row that has any of these.
    return (spaces | spaces >> 1 | spaces >> 2 | spaces >> 3 | spaces >> 4) & FIRST_COLUMN


cdef inline Wall open_to(const Board* board, int colour) noexcept nogil:
    cdef Wall placed = spaces_of(board, colour, True)
    return WHOLE_WALL & ~(board.wall | 31 * row_starts(placed) | FIRST_COLUMN * columns_in(placed))


cdef inline Options in_both(Wall spaces) noexcept nogil:
    return <Options>spaces << <int>NEXT | spaces


cdef inline void open_spaces(const Board* board, int ignored_line, OpenSpaces* spaces) noexcept nogil:
    cdef Wall[5] started_with = [0, 0, 0, 0, 0]
    cdef Wall row, started = 0
    cdef Options options
    cdef int line, colour, column
    for line in range(ROWS):
        row = 31 * ((line_count(board.lines, line) > 0) & (line != ignored_line)) << 5 * line
        started_with[line_colour(board.lines, line)] |= row
        started |= row
        spaces.of_column[line] = 0
    spaces.started = started
    for colour in range(COLOURS):
        spaces.by_colour[colour] = open_to(board, colour)
        options = in_both(spaces.by_colour[colour]) & ~(<Options>(started ^ started_with[colour]) << <int>NEXT)
        spaces.of_colour[colour] = options = options | in_both(spaces_of(board, colour, True))
        for column in range(ROWS):
            spaces.of_column[column] |= (options >> column & in_both(FIRST_COLUMN)) << colour


cdef inline void match_pairs(const Options* words, int first, int second, Options[5][5] pairs) noexcept nogil:
    # For each two words: whether they can take the places at these two shifts.
    cdef int a, b
    for a in range(5):
        for b in range(a + 1, 5):
            pairs[a][b] = words[a] >> first & words[b] >> second | words[b] >> first & words[a] >> second


cdef inline Options match_four(Options[5][5] low, Options[5][5] high, int a, int b, int c, int d) noexcept nogil:
    return (
        low[a][b] & high[c][d] | low[a][c] & high[b][d] | low[a][d] & high[b][c]
        | low[b][c] & high[a][d] | low[b][d] & high[a][c] | low[c][d] & high[a][b]
    )


cdef inline void match_the_rest(const Options* words, int step, int place, Options* rest) noexcept nogil:
    # Each word has five places, `step` bits apart. For each: whether the other words can take all places but this one.
    cdef Options low[5][5]
    cdef Options high[5][5]
    match_pairs(words, step * (place <= 0), step * (1 + (place <= 1)), low)
    match_pairs(words, step * (2 + (place <= 2)), step * (3 + (place <= 3)), high)
    rest[0] = match_four(low, high, 1, 2, 3, 4)
    rest[1] = match_four(low, high, 0, 2, 3, 4)
    rest[2] = match_four(low, high, 0, 1, 3, 4)
    rest[3] = match_four(low, high, 0, 1, 2, 4)
    rest[4] = match_four(low, high, 0, 1, 2, 3)


cdef inline Options matched(const Options* words, int step) noexcept nogil:
    cdef Options rest[5]
    cdef Options whole = 0
    cdef int i
    match_the_rest(words, step, 0, rest)
    for i in range(5):
        whole |= words[i] & rest[i]
    return whole


cdef inline int hope_class(Options matches, int bit) noexcept nogil:
    # 0: it can never be completed. 1: not with each row's next tile. 2: it can.
    return (matches >> bit & 1) + (matches >> <int>NEXT + bit & 1)
