# A state's parts as the texts and objects of a position's JSON.
from cpython.unicode cimport PyUnicode_FromStringAndSize

from azul_core.rules.board cimport Board, spaces_of
from azul_core.rules.lines cimport line_colour, line_count
from azul_core.rules.state cimport IN_CENTER, State
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport COLOURS, Tiles, count_of, tiles_of
from azul_core.rules.wall cimport ROWS, row_bits


cdef inline char letter_of(int colour) noexcept:
    return (<const char*>"BYRKW")[colour]


cdef inline str tiles_text(Tiles tiles):
    cdef char letters[5 * 31]
    cdef int colour, _tile, length = 0
    for colour in range(COLOURS):
        for _tile in range(count_of(tiles, colour)):
            letters[length] = letter_of(colour)
            length += 1
    return PyUnicode_FromStringAndSize(letters, length) if length else ""


cdef inline dict tile_counts(Tiles tiles):
    return {
        "B": count_of(tiles, 0),
        "Y": count_of(tiles, 1),
        "R": count_of(tiles, 2),
        "K": count_of(tiles, 3),
        "W": count_of(tiles, 4),
    }


cdef inline str row_text(const Board* board, int row, bint gray):
    cdef char spaces[5]
    cdef int colour, column, columns
    for column in range(ROWS):
        spaces[column] = c"."
    for colour in range(COLOURS):
        columns = row_bits(spaces_of(board, colour, gray), row)
        for column in range(ROWS):
            if columns >> column & 1:
                spaces[column] = letter_of(colour)
    return PyUnicode_FromStringAndSize(spaces, ROWS)


cdef inline dict board_fields(const Board* board, bint gray):
    cdef list lines = [], wall = []
    cdef int row
    for row in range(ROWS):
        lines.append(tiles_text(tiles_of(line_colour(board.lines, row), line_count(board.lines, row))))
        wall.append(row_text(board, row, gray))
    return {"score": board.score, "lines": lines, "wall": wall, "floor": tiles_text(board.floor)}


cdef inline list factory_texts(const State* state):
    cdef list texts = []
    cdef int factory
    for factory in range(state.factories):
        texts.append(tiles_text(state.table.heaps[factory]))
    return texts


cdef inline str variant_name(const State* state):
    return "gray" if state.gray else "standard"


cdef inline str tiebreak_name(const State* state):
    return "rows" if state.rows_break_ties else "none"


cdef inline object marker_field(const State* state):
    if state.marker == IN_CENTER:
        return "center"
    return state.marker + 1


cdef inline dict position_fields(const State* state):
    cdef list boards = []
    cdef int seat
    for seat in range(state.players):
        boards.append(board_fields(&state.boards[seat], state.gray))
    return {
        "variant": variant_name(state),
        "tiebreak": tiebreak_name(state),
        "round": state.round,
        "to_move": state.turn + 1,
        "starter": state.starter + 1,
        "marker": marker_field(state),
        "factories": factory_texts(state),
        "center": tiles_text(state.table.heaps[CENTER]),
        "players": boards,
        "bag": tile_counts(state.bag),
        "lid": tile_counts(state.lid),
    }
