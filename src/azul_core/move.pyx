# cython: binding=True
"""A move. There are 325, and each is made once."""
cimport cython

from azul_core.rules.lines cimport FLOOR
from azul_core.rules.movegen cimport MOVE_CODES, PLACEMENT, colour_of, destination_of, move_code, source_of
from azul_core.rules.table cimport CENTER
from azul_core.rules.tiles cimport COLOURS
from azul_core.rules.wall cimport ROWS

from operator import methodcaller

from azul_core.notation import spelling
from azul_core.values import COLOURS as LETTERS


@cython.final
cdef class Move:
    """Taking tiles, such as 3R4 or CBF, or placing a tile on the gray wall, such as 4@2."""

    def __init__(self, *_arguments, **_keywords):
        raise TypeError("Make a move with Move.parse('3R4')")

    @classmethod
    def parse(cls, text):
        """Reads a move in any accepted spelling, such as "3R4" or "3 red 4"."""
        return as_move(text)

    @staticmethod
    def _from_code(code):
        move = by_code[code] if 0 <= code < MOVE_CODES else None
        if move is None:
            raise ValueError(f"No move has the code {code}")
        return move

    @property
    def _code(self):
        return self.code

    @property
    def source(self):
        """The factory from 1, "center", or None for a gray placement."""
        if source_of(self.code) == PLACEMENT:
            return None
        return "center" if source_of(self.code) == CENTER else source_of(self.code) + 1

    @property
    def colour(self):
        """The colour's letter, or None for a gray placement."""
        return None if source_of(self.code) == PLACEMENT else LETTERS[colour_of(self.code)]

    @property
    def line(self):
        """The line from 1 that is filled or tiled, or None for the floor."""
        if source_of(self.code) == PLACEMENT:
            return colour_of(self.code) + 1
        return None if destination_of(self.code) == FLOOR else destination_of(self.code) + 1

    @property
    def column(self):
        """A gray placement's column from 1, else None."""
        return destination_of(self.code) + 1 if source_of(self.code) == PLACEMENT else None

    def __str__(self):
        return self.text

    def __repr__(self):
        return f"Move.parse({self.text!r})"

    def __eq__(self, other):
        return self.code == (<Move>other).code if isinstance(other, Move) else NotImplemented

    def __hash__(self):
        return self.code

    def __reduce__(self):
        return methodcaller("parse", self.text), (Move,)  # as for a Position


cdef list by_code = [None] * MOVE_CODES
cdef dict by_text = {}


cdef Move move_for(MoveCode code):
    return <Move>by_code[code]


cdef Move as_move(object value):
    if isinstance(value, Move):
        return <Move>value
    move = by_text.get(value) if type(value) is str else None
    return <Move>(move if move is not None else by_text[spelling.move(value)])


cdef int make(MoveCode code, str text) except -1:
    cdef Move move = Move.__new__(Move)
    move.code = code
    move.text = text
    by_code[code] = by_text[text] = move
    return 0


cdef int make_all() except -1:
    cdef int source, colour, destination, line, column
    for source in range(CENTER + 1):
        for colour in range(COLOURS):
            for destination in range(FLOOR + 1):
                text = "123456789C"[source] + LETTERS[colour] + "12345F"[destination]
                make(move_code(source, colour, destination), text)
    for line in range(ROWS):
        for column in range(ROWS):
            make(move_code(PLACEMENT, line, column), f"{line + 1}@{column + 1}")
    return 0


make_all()
