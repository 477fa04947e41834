# Scores in a standard game's last round, with no evaluation.
# A board's final score then depends only on which colours fill which lines, and on its floor.
from libc.stdint cimport int16_t, uint32_t

from azul_core.machine.bits cimport least, lowest_bit, most, popcount
from azul_core.rules.board cimport FLOOR_SPACES, Board, after_floor, bonus, fill_line, tile_line
from azul_core.rules.lines cimport FLOOR, full_lines, line_colour, line_room
from azul_core.rules.movegen cimport takes_marker
from azul_core.rules.state cimport State, final_rank
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, Tiles, colour_at, colours_in, count_of, tiles_of
from azul_core.rules.wall cimport ROWS, full_rows, row_bits, standard_column


cdef enum:
    FILLINGS = 6 * 6 * 6 * 6 * 6  # a digit a line: 0 unless it is full, then 1 + its colour

cdef struct Ending:
    int16_t score  # before the floor is paid
    int16_t rank  # what the bonuses and the full rows add to final_rank()

cdef struct Endgame:
    Ending endings[2][FILLINGS]  # by seat; only those that can come about are filled in
    uint32_t closing_lines[2]  # by seat, as in full_lines(): those that would complete a wall row


cdef inline int digit_of(int line, int colour) noexcept nogil:
    return (colour + 1) * <int>(0x510_0D8_024_006_001ULL >> 12 * line & 0xFFF)  # 1, 6, 36, 216, 1296; 0 for the floor


cdef inline int filling_of(const Board* board) noexcept nogil:
    cdef uint32_t full = full_lines(board.lines)
    cdef int line, filling = 0
    for line in range(ROWS):
        filling += digit_of(line, line_colour(board.lines, line)) * (full >> 6 * line & 1)
    return filling


cdef inline void list_endings(const State* state, Board board, int line, int filling, Ending* endings) noexcept nogil:
    # Tiles the lines from `line` down in every way that they may yet be filled.
    cdef Board tiled
    cdef int colour
    cdef Tiles colours
    if line == ROWS:
        endings[filling] = Ending(board.score, final_rank(state, bonus(&board, False), full_rows(board.wall)))
        return
    colours = tiles_of(line_colour(board.lines, line), 1)
    if line_room(board.lines, line):
        colours = board.accepts >> line & ONE_OF_EACH
        list_endings(state, board, line + 1, filling, endings)
    for colour in range(COLOURS):
        if count_of(colours, colour):
            tiled = board
            fill_line(&tiled, line, colour, line + 1)
            tile_line(&tiled, line, standard_column(line, colour), False)
            list_endings(state, tiled, line + 1, filling + digit_of(line, colour), endings)


cdef inline void prepare(Endgame* endgame, const State* state) noexcept nogil:
    cdef int seat, line
    cdef const Board* board
    for seat in range(2):
        board = &state.boards[seat]
        list_endings(state, board[0], 0, 0, endgame.endings[seat])
        endgame.closing_lines[seat] = 0
        for line in range(ROWS):
            endgame.closing_lines[seat] |= <uint32_t>(popcount(row_bits(board.wall, line)) == 4) << 6 * line


cdef inline bint is_sure_to_end(const Endgame* endgame, const State* state) noexcept nogil:
    return (
        full_lines(state.boards[0].lines) & endgame.closing_lines[0]
        | full_lines(state.boards[1].lines) & endgame.closing_lines[1]
    ) != 0


cdef inline int rank_of(const State* state, const Ending* ending, int floor_spaces) noexcept nogil:
    return final_rank(state, after_floor(ending.score, least(floor_spaces, FLOOR_SPACES)), 0) + ending.rank


cdef inline int rank_after(
    const State* state, const Board* board, const Ending* ending, int spaces, int colour, int count, int line
) noexcept nogil:
    # The board's rank once these tiles go to this line. `ending` is its present one, and `spaces` its floor.
    cdef int room = line_room(board.lines, line)
    return rank_of(state, ending + (digit_of(line, colour) & -<int>(count >= room)), spaces + most(count - room, 0))


cdef inline int best_last_take(
    const State* state, const Board* board, const Ending* ending, int spaces, int colour
) noexcept nogil:
    # A player's last take matters to that player alone.
    cdef uint32_t lines = board.accepts >> 6 * colour & 31
    cdef int count = count_of(state.table.heaps[CENTER], colour), best = rank_of(state, ending, spaces + count)
    while lines:
        best = most(best, rank_after(state, board, ending, spaces, colour, count, lowest_bit(lines)))
        lines &= lines - 1
    return best


cdef inline bint is_last_takes(const State* state) noexcept nogil:
    return not state.table.sources & ~(1U << CENTER) and popcount(colours_in(state.table.heaps[CENTER])) <= 2


cdef inline int last_takes_lead(const State* state, const Ending* mine, const Ending* yours) noexcept nogil:
    # The mover's lead in rank, when each player has one take at most.
    cdef const Board* me = &state.boards[state.turn]
    cdef const Board* you = &state.boards[1 - state.turn]
    cdef Tiles colours = colours_in(state.table.heaps[CENTER]), other = colours & colours - 1
    cdef int spaces = me.floor_spaces + takes_marker(state, CENTER), first, second
    if not colours:
        return rank_of(state, mine, me.floor_spaces) - rank_of(state, yours, you.floor_spaces)
    first = colour_at(lowest_bit(colours))
    if not other:
        return best_last_take(state, me, mine, spaces, first) - rank_of(state, yours, you.floor_spaces)
    second = colour_at(lowest_bit(other))
    return most(
        best_last_take(state, me, mine, spaces, first) - best_last_take(state, you, yours, you.floor_spaces, second),
        best_last_take(state, me, mine, spaces, second) - best_last_take(state, you, yours, you.floor_spaces, first),
    )


cdef inline uint32_t worthwhile(const Board* board, Tiles on_table) noexcept nogil:
    # The board's `accepts`, less the floor for each colour that has a line which no other colour on the table can
    # use. Filling that line costs nothing in the last round.
    cdef uint32_t usable = board.accepts & colours_in(on_table) * 31, once = 0, twice = 0, lines
    cdef int colour
    for colour in range(COLOURS):
        lines = usable >> 6 * colour & 31
        twice |= once & lines
        once |= lines
    return board.accepts & ~(colours_in(usable & ~(twice * ONE_OF_EACH)) << FLOOR)
