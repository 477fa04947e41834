"""Reads and checks a position or a deal. Whatever passes here is safe for the kernels."""
from libc.string cimport memset

from azul_core.machine.bits cimport least, lowest_bit, popcount
from azul_core.notation.fields cimport (
    BAG,
    FACTORY,
    FLOOR_TILES,
    LID,
    LINE,
    MIDDLE,
    NO_COLOUR,
    SCORE,
    WALL_ROW,
    Census,
    Place,
    at,
    colour_for,
    is_plain_object,
    is_plain_row,
    is_second,
    is_within,
    note,
    read_list,
    read_number,
    read_tiles,
    refuse,
    refuse_list,
    spelled,
)
from azul_core.rules.board cimport FLOOR_SPACES, Board, bonus, put_on_wall, reopen, spaces_of
from azul_core.rules.deal cimport new_game
from azul_core.rules.lines cimport full_lines, with_tiles
from azul_core.rules.state cimport IN_CENTER, MAX_PLAYERS, MAX_ROUND, OVER, TILING, Phase, close_round, game_ends
from azul_core.rules.table cimport CENTER, FACTORY_TILES, MAX_FACTORIES
from azul_core.rules.tiles cimport COLOURS, TILES_OF_A_COLOUR, Tiles, colour_at, count_of, tiles_of, total, without
from azul_core.rules.wall cimport ROWS, column_bits, row_bits, standard_colour, standard_column

from azul_core.notation import documents, spelling
from azul_core.errors import InvalidPosition, warn
from azul_core.values import COLOUR_NAMES, MAX_SCORE, TIEBREAKS, VARIANTS


cdef enum:
    MOST_FOR_A_TILE = 10  # a full row and a full column

cdef dict POSITION_FIELDS = dict.fromkeys(
    "variant tiebreak round to_move starter marker factories center players bag lid".split()
)
cdef dict BOARD_FIELDS = dict.fromkeys(("score", "lines", "wall", "floor"))
cdef tuple NAMES = tuple(COLOUR_NAMES.values())
cdef tuple FIVE_EMPTY = (None,) * 5
cdef int SCORE_ALLOWANCE = MAX_SCORE


cdef int read_wall_row(object value, Board* board, bint gray, Place place, Census* census) except -1:
    cdef int row = place.index, column, colour
    cdef Py_UCS4 letter
    if value is None:
        return 0
    cdef str spaces = value if is_plain_row(value) else spelling.wall_row(value, *spelled(place))
    for column in range(ROWS):
        letter = spaces[column]
        if letter == ".":
            continue
        colour = colour_for(letter)
        if colour == NO_COLOUR:
            if gray:
                refuse(place, f"has an x in column {column + 1}, but the gray wall needs each tile's colour")
            colour = standard_colour(row, column)
        if not gray and column != standard_column(row, colour):
            refuse(
                place,
                f"has {NAMES[colour]} in column {column + 1}, but on the standard wall that row's {NAMES[colour]} "
                f"is in column {standard_column(row, colour) + 1}. For the gray wall, set 'variant' to 'gray'",
            )
        if gray and row_bits(spaces_of(board, colour, True), row):
            refuse(place, f"has {NAMES[colour]} twice")
        if gray and column_bits(spaces_of(board, colour, True), column):
            refuse(place, f"has {NAMES[colour]} in column {column + 1}, and that column already has {NAMES[colour]}")
        put_on_wall(board, row, column, colour, gray)
        note(census, colour, 1, place)
    return 0


cdef int read_line(object value, Board* board, bint gray, Place place, Census* census) except -1:
    cdef int line = place.index
    cdef Tiles tiles = read_tiles(value, 100, place, census)
    if not tiles:
        return 0
    cdef int colour = colour_at(lowest_bit(tiles))
    if without(tiles, colour):
        refuse(place, f"mixes {NAMES[colour]} and {NAMES[colour_at(lowest_bit(without(tiles, colour)))]}")
    if total(tiles) > line + 1:
        refuse(place, f"holds {total(tiles)} tiles, but has room for only {line + 1}")
    if row_bits(spaces_of(board, colour, gray), line):
        refuse(place, f"holds {NAMES[colour]}, but wall row {line + 1} already has {NAMES[colour]}")
    board.lines = with_tiles(board.lines, line, colour, total(tiles))
    return 0


cdef tuple read_five(dict fields, str key, int seat):
    value = fields.get(key)
    rows = FIVE_EMPTY if value is None or read_list(value, 0, 0) is not None else read_list(value, ROWS, ROWS)
    if rows is None:
        refuse_list(value, f"/players/{seat}/{key}", f"Player {seat + 1}'s {key} must be a list of 5, from the top")
    return rows


cdef int read_board(object value, State* state, int seat, Census* census) except -1:
    cdef Board* board = &state.boards[seat]
    cdef int row
    if value is None:
        value = {}
    elif not is_plain_object(value, BOARD_FIELDS):
        value = spelling.fields(value, BOARD_FIELDS, f"/players/{seat}", f"Player {seat + 1}'s board")
    cdef dict fields = value
    cdef tuple wall = read_five(fields, "wall", seat), lines = read_five(fields, "lines", seat)
    for row in range(ROWS):
        read_wall_row(wall[row], board, state.gray, at(WALL_ROW, seat, row), census)
    for row in range(ROWS):
        read_line(lines[row], board, state.gray, at(LINE, seat, row), census)
    reopen(board, state.gray)
    board.floor = read_tiles(fields.get("floor"), FLOOR_SPACES, at(FLOOR_TILES, seat, 0), census)
    board.floor_spaces = least(total(board.floor) + (state.marker == seat), FLOOR_SPACES)
    score = fields.get("score")
    if score is not None:
        if not is_within(score, 0, SCORE_ALLOWANCE):
            score = spelling.number(score, 0, 10 * SCORE_ALLOWANCE, *spelled(at(SCORE, seat, 0)))
        board.score = score
    return 0


cdef int read_piles(object bag, object lid, State* state, const Census* census) except -1:
    cdef int colour, unseen, piled
    state.bag = read_tiles(bag, 100, at(BAG, 0, 0), NULL)
    state.lid = read_tiles(lid, 100, at(LID, 0, 0), NULL)
    for colour in range(COLOURS):
        unseen = TILES_OF_A_COLOUR - census.seen[colour]
        piled = count_of(state.bag, colour) + count_of(state.lid, colour)
        if unseen < 0:
            raise InvalidPosition(
                spelled(census.excess[colour])[0],
                f"The table and the boards hold {census.seen[colour]} {NAMES[colour]} tiles, but the game has only 20",
            )
        if piled > unseen or (piled < unseen and bag is not None and lid is not None):
            raise InvalidPosition(
                "/lid" if bag is None else "/bag",
                f"There are {census.seen[colour] + piled} {NAMES[colour]} tiles, but the game has 20: "
                f"{census.seen[colour]} on the table and the boards, {count_of(state.bag, colour)} in the bag and "
                f"{count_of(state.lid, colour)} in the lid",
            )
        if bag is None:
            state.bag += tiles_of(colour, unseen - piled)
        else:
            state.lid += tiles_of(colour, unseen - piled)
    return 0


cdef bint is_between_rounds(const State* state) noexcept:
    cdef int seat
    for seat in range(state.players):
        if full_lines(state.boards[seat].lines) or state.boards[seat].floor_spaces:
            return False
    return not state.table.sources


cdef int read_turn(object to_move, object starter, State* state) except -1:
    cdef int players = state.players, default_starter
    cdef int emptied = state.factories - popcount(state.table.sources & ~(1U << CENTER))
    state.turn = read_number(to_move, 1, players, 1, "/to_move", "The seat to move") - 1
    default_starter = (state.turn + emptied * (players - 1)) % players if state.marker == IN_CENTER else state.marker
    state.starter = read_number(starter, 1, players, default_starter + 1, "/starter", "The starter's seat") - 1
    if is_between_rounds(state):
        # Here the two fields name one seat.
        if to_move is None and starter is not None:
            state.turn = state.starter
        elif starter is not None and state.starter != state.turn:
            warn(
                "/starter",
                f"Seat {state.turn + 1} starts the next round, not seat {state.starter + 1}: "
                "before a deal, the seat to move is the starter",
            )
        state.starter = state.turn
    return 0


cdef int check_boards(const State* state) except -1:
    # The score's limit grows as the game can, so that a position which was played on always reads back.
    cdef bint over = is_between_rounds(state) and game_ends(state)
    cdef const Board* board
    cdef int seat, row, highest
    for seat in range(state.players):
        board = &state.boards[seat]
        highest = SCORE_ALLOWANCE + MOST_FOR_A_TILE * popcount(board.wall) + (bonus(board, state.gray) if over else 0)
        if board.score > highest:
            refuse(at(SCORE, seat, 0), f"is {board.score:,}, but with this wall it can be {highest:,} at most")
        for row in range(ROWS if state.table.sources else 0):
            if row_bits(board.wall, row) == 31:
                refuse(at(WALL_ROW, seat, row), "is complete, so the game has ended, but there are tiles on the table")
    return 0


cdef int read_position(object value, State* state) except -1:
    cdef Census census
    cdef int seat, source
    memset(&census, 0, sizeof(Census))
    if not is_plain_object(value, POSITION_FIELDS):
        documents.refuse_game(value)
        value = spelling.fields(value, POSITION_FIELDS, "", "A position")
    cdef dict fields = value
    for key in ("factories", "players"):
        if key not in fields:
            raise InvalidPosition(f"/{key}", f"A position needs '{key}'")
    cdef tuple factories = read_list(fields["factories"], 1, MAX_FACTORIES)
    if factories is None:
        refuse_list(fields["factories"], "/factories", "The factories must be a list of 1 to 9, empty ones included")
    cdef tuple boards = read_list(fields["players"], 2, MAX_PLAYERS)
    if boards is None:
        refuse_list(fields["players"], "/players", "The players must be a list of 2 to 4 boards, such as [{}, {}]")
    cdef bint gray = is_second(fields.get("variant"), VARIANTS, "/variant", "The variant")
    cdef bint ties_stand = is_second(fields.get("tiebreak"), TIEBREAKS, "/tiebreak", "The tiebreak")
    new_game(state, len(boards), len(factories), gray, not ties_stand)
    state.round = read_number(fields.get("round"), 1, MAX_ROUND, 1, "/round", "The round")
    marker = fields.get("marker")
    if is_within(marker, 1, state.players):
        state.marker = marker - 1
    elif not (type(marker) is str and marker == "center"):
        state.marker = spelling.marker(marker, state.players, "/marker") - 1
    for seat in range(state.players):
        read_board(boards[seat], state, seat, &census)
    for source in range(state.factories):
        put_heap(state, source, read_tiles(factories[source], FACTORY_TILES, at(FACTORY, 0, source), &census))
    put_heap(state, CENTER, read_tiles(fields.get("center"), 100, at(MIDDLE, 0, 0), &census))
    read_piles(fields.get("bag"), fields.get("lid"), state, &census)
    read_turn(fields.get("to_move"), fields.get("starter"), state)
    check_boards(state)
    if not state.table.sources and not is_between_rounds(state):
        finish_round(state, fields.get("to_move") is not None)
    return 0


cdef int finish_round(State* state, bint turn_is_given) except -1:
    # Once the table is empty, the rules say whose turn it is.
    cdef int given = state.turn
    cdef Phase phase = close_round(state)
    if not turn_is_given or state.turn == given or phase == OVER:
        return 0
    if phase == TILING:
        does, why = "places first", "the walls are tiled in the order of the seats"
    else:
        does, why = "starts the next round", "the table is empty, so the round was scored"
    warn("/to_move", f"Seat {state.turn + 1} {does}, not seat {given + 1}: {why}")
    return 0


cdef inline void put_heap(State* state, int source, Tiles tiles) noexcept:
    state.table.heaps[source] = tiles
    state.table.sources |= (tiles != 0) << source


cdef int read_deal(object value, State* state) except -1:
    cdef Census census
    cdef int source, colour, dealt = 0, in_bag = total(state.bag), has
    cdef int due = least(FACTORY_TILES * state.factories, in_bag + total(state.lid))
    cdef tuple factories = read_list(value, state.factories, state.factories)
    if factories is None:
        refuse_list(value, "/factories", f"The deal must be a list of {state.factories} factories")
    memset(&census, 0, sizeof(Census))
    for source in range(state.factories):
        put_heap(state, source, read_tiles(factories[source], FACTORY_TILES, at(FACTORY, 0, source), &census))
        dealt += total(state.table.heaps[source])
    for source in range(state.factories if dealt < due else 0):
        has = total(state.table.heaps[source])
        if has < FACTORY_TILES:
            refuse(at(FACTORY, 0, source), f"gets {has} of its 4 tiles, though there are tiles left to deal")
    for colour in range(COLOURS if dealt > in_bag else 0):
        if census.seen[colour] < count_of(state.bag, colour):
            raise InvalidPosition(
                "/factories",
                f"The deal has {census.seen[colour]} {NAMES[colour]}, but the bag's {count_of(state.bag, colour)} "
                "must all be dealt before the lid is poured in",
            )
    if dealt > in_bag:
        state.bag += state.lid
        state.lid = 0
    for colour in range(COLOURS):
        has = count_of(state.bag, colour)
        if census.seen[colour] > has:
            pile = "the bag and the lid have" if dealt > in_bag else "the bag has"
            raise InvalidPosition("/factories", f"The deal has {census.seen[colour]} {NAMES[colour]}, but {pile} {has}")
        state.bag -= tiles_of(colour, census.seen[colour])
    return 0
