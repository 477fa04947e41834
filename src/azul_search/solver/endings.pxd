# Scores in a last round, with no evaluation.
# A board's final score then depends only on which colours fill which lines, and on its floor. On the gray wall the
# columns are chosen after the last take, and concern nobody else, so each player simply takes the best.
from libc.stdint cimport int16_t, uint32_t
from libc.string cimport memset

from azul_core.machine.bits cimport least, lowest_bit, most, popcount
from azul_core.rules.board cimport (
    FLOOR_SPACES,
    Board,
    after_floor,
    bonus,
    fill_line,
    legal_columns,
    spill_line,
    tile_line,
)
from azul_core.rules.lines cimport FLOOR, full_lines, line_colour, line_room
from azul_core.rules.movegen cimport takes_marker
from azul_core.rules.projection cimport YES, can_finish, completes_row
from azul_core.rules.state cimport MAX_PLAYERS, State, final_rank
from azul_core.rules.table cimport CENTER, tiles_on
from azul_core.rules.tiles cimport COLOURS, ONE_OF_EACH, Tiles, colour_at, colours_in, count_of, tiles_of
from azul_core.rules.wall cimport ROWS, full_rows


cdef enum:
    FILLINGS = 6 * 6 * 6 * 6 * 6  # a digit a line: 0 unless it is full, then 1 + its colour
    UNLISTED = -1

cdef struct Ending:
    int16_t ranks[FLOOR_SPACES + 1]  # the best final_rank(), by the floor spaces in use after the last take

cdef struct Endgame:  # by seat
    uint32_t closing_lines[MAX_PLAYERS]  # as in full_lines(): those that are sure to complete a wall row once full
    uint32_t harmless[MAX_PLAYERS]  # as in `accepts`: to fill this line with this colour never lowers the rank
    Ending endings[MAX_PLAYERS][FILLINGS]  # only those that can come about are listed


cdef inline int digit_of(int line, int colour) noexcept nogil:
    return (colour + 1) * <int>(0x510_0D8_024_006_001ULL >> 12 * line & 0xFFF)  # 1, 6, 36, 216, 1296; 0 for the floor


cdef inline int filling_of(const Board* board) noexcept nogil:
    cdef uint32_t full = full_lines(board.lines)
    cdef int line, filling = 0
    for line in range(ROWS):
        filling += digit_of(line, line_colour(board.lines, line)) * (full >> 6 * line & 1)
    return filling


cdef inline void note_ending(const State* state, const Board* tiled, Ending* ending) noexcept nogil:
    # The floor spaces that `tiled` has in use, as by a spilled line, come on top of those that the ranks go by.
    cdef int spaces, score, extra = final_rank(state, bonus(tiled, state.gray), full_rows(tiled.wall))
    for spaces in range(FLOOR_SPACES + 1):
        score = after_floor(tiled.score, least(spaces + tiled.floor_spaces, FLOOR_SPACES))
        ending.ranks[spaces] = most(ending.ranks[spaces], final_rank(state, score, 0) + extra)


cdef inline void list_endings(
    const State* state, const Board* board, int line, Tiles supply, int filling, Ending* endings
) noexcept nogil:
    # Tiles the lines from `line` down in every way that `supply` may yet fill them.
    cdef Board filled, tiled
    cdef Tiles left
    cdef int colour, columns, room
    if line == ROWS:
        note_ending(state, board, &endings[filling])
        return
    room = line_room(board.lines, line)
    if room:
        list_endings(state, board, line + 1, supply, filling, endings)
    for colour in range(COLOURS):
        if not can_finish(board, line, colour, supply):
            continue
        filled = board[0]
        fill_line(&filled, line, colour, room)
        left = supply - tiles_of(colour, room)
        columns = legal_columns(&filled, line, state.gray)
        if not columns:
            spill_line(&filled, line)
            list_endings(state, &filled, line + 1, left, filling + digit_of(line, colour), endings)
        while columns:
            tiled = filled
            tile_line(&tiled, line, lowest_bit(columns), state.gray)
            list_endings(state, &tiled, line + 1, left, filling + digit_of(line, colour), endings)
            columns &= columns - 1


cdef inline int best_rank(const State* state, const Board* board) noexcept nogil:
    # Of a board that takes no more tiles.
    cdef Ending ending
    memset(&ending, UNLISTED, sizeof(Ending))
    list_endings(state, board, 0, 0, -filling_of(board), &ending)
    return ending.ranks[0]


cdef inline uint32_t harmless_fillings(const Ending* endings) noexcept nogil:
    # A full gray line may spill, or take the column that a lower line needs.
    cdef uint32_t harmless = ~0U
    cdef const Ending* without
    cdef int filling, digits, line, colour, spaces
    for filling in range(FILLINGS):
        digits = 0 if endings[filling].ranks[0] == UNLISTED else filling
        line = 0
        while digits:
            colour = digits % 6 - 1
            without = &endings[filling - digit_of(line, colour)]
            for spaces in range(FLOOR_SPACES + 1):
                if endings[filling].ranks[spaces] < without.ranks[spaces]:
                    harmless &= ~(1U << 6 * colour + line)
            digits //= 6
            line += 1
    return harmless


cdef inline uint32_t closing_lines(const Board* board, bint gray, Tiles supply) noexcept nogil:
    cdef Board filled
    cdef uint32_t lines = 0
    cdef int line, colour
    for line in range(ROWS):
        for colour in range(COLOURS):
            if can_finish(board, line, colour, supply):
                filled = board[0]
                fill_line(&filled, line, colour, line + 1)
                lines |= <uint32_t>(completes_row(&filled, line, gray, supply) == YES) << 6 * line
    return lines


cdef inline void prepare(Endgame* endgame, const State* state) noexcept nogil:
    cdef Tiles supply = tiles_on(&state.table)
    cdef Board board
    cdef int seat
    for seat in range(state.players):
        board = state.boards[seat]
        board.floor_spaces = 0
        memset(endgame.endings[seat], UNLISTED, FILLINGS * sizeof(Ending))
        list_endings(state, &board, 0, supply, 0, endgame.endings[seat])
        endgame.closing_lines[seat] = closing_lines(&board, state.gray, supply)
        endgame.harmless[seat] = harmless_fillings(endgame.endings[seat]) if state.gray else ~0U


cdef inline bint is_sure_to_end(const Endgame* endgame, const State* state) noexcept nogil:
    # Once the table is empty the gray walls are being tiled, and the endings no longer apply.
    cdef uint32_t closing = 0
    cdef int seat
    for seat in range(state.players):
        closing |= full_lines(state.boards[seat].lines) & endgame.closing_lines[seat]
    return state.table.sources and closing


cdef inline int rank_of(const Ending* ending, int floor_spaces) noexcept nogil:
    return ending.ranks[least(floor_spaces, FLOOR_SPACES)]


cdef inline int rank_after(
    const Board* board, const Ending* ending, int spaces, int colour, int count, int line
) noexcept nogil:
    # The board's rank once these tiles go to this line. `ending` is its present one, and `spaces` its floor.
    cdef int room = line_room(board.lines, line)
    return rank_of(ending + (digit_of(line, colour) & -<int>(count >= room)), spaces + most(count - room, 0))


cdef inline int best_last_take(
    const Board* board, const Ending* ending, int spaces, int colour, int count
) noexcept nogil:
    # A player's last take matters to that player alone.
    cdef uint32_t lines = board.accepts >> 6 * colour & 31
    cdef int best = rank_of(ending, spaces + count)
    while lines:
        best = most(best, rank_after(board, ending, spaces, colour, count, lowest_bit(lines)))
        lines &= lines - 1
    return best


cdef inline bint is_last_takes(const State* state) noexcept nogil:
    return not state.table.sources & ~(1U << CENTER) and popcount(colours_in(state.table.heaps[CENTER])) <= 2


cdef inline int last_takes_lead(const State* state, const Ending* mine, const Ending* yours) noexcept nogil:
    # The mover's lead in rank, when each player has one take at most.
    cdef const Board* me = &state.boards[state.turn]
    cdef const Board* you = &state.boards[1 - state.turn]
    cdef Tiles colours = colours_in(state.table.heaps[CENTER]), other = colours & colours - 1
    cdef int spaces = me.floor_spaces + takes_marker(state, CENTER), first, second, firsts, seconds
    if not colours:
        return rank_of(mine, me.floor_spaces) - rank_of(yours, you.floor_spaces)
    first = colour_at(lowest_bit(colours))
    firsts = count_of(state.table.heaps[CENTER], first)
    if not other:
        return best_last_take(me, mine, spaces, first, firsts) - rank_of(yours, you.floor_spaces)
    second = colour_at(lowest_bit(other))
    seconds = count_of(state.table.heaps[CENTER], second)
    return most(
        best_last_take(me, mine, spaces, first, firsts) - best_last_take(you, yours, you.floor_spaces, second, seconds),
        best_last_take(me, mine, spaces, second, seconds) - best_last_take(you, yours, you.floor_spaces, first, firsts),
    )


cdef inline uint32_t worthwhile(const Board* board, Tiles on_table, uint32_t harmless) noexcept nogil:
    # The board's `accepts`, less the floor for each colour that has a harmless line which no other colour on the
    # table can use. Filling that line costs nothing in the last round.
    cdef uint32_t usable = board.accepts & colours_in(on_table) * 31, once = 0, twice = 0, lines
    cdef int colour
    for colour in range(COLOURS):
        lines = usable >> 6 * colour & 31
        twice |= once & lines
        once |= lines
    return board.accepts & ~(colours_in(usable & harmless & ~(twice * ONE_OF_EACH)) << FLOOR)
