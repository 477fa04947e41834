"""A position as pixels, for the render mode `rgb_array`. One kind of game has one size, as a video needs."""

import numpy as np
from numpy.typing import NDArray

from azul_core.notation.drawing import INKS
from azul_core.position import Position

_CELL = 16  # pixels
_BOARD_CELLS = 12
_PAGE, _SPACE, _TEXT = "#cfc6b4", "#b8ae9a", "#212835"
# Five rows of three pixels, a row to an octal digit.
_DIGITS = ("75557", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757", "75717")


def picture(position: Position) -> NDArray[np.uint8]:
    """The factories above the center, and below them the boards. The score of the player to move is underlined."""
    width = max(_BOARD_CELLS * position.player_count, 3 * len(position.factories)) + 1
    pixels = np.full((15 * _CELL, width * _CELL, 3), _rgb(_PAGE), np.uint8)

    def tiles(row: int, column: int, letters: str) -> None:
        for at, letter in enumerate(letters, column):
            ink = _rgb(INKS[letter][0] if letter in INKS else _SPACE)
            pixels[row * _CELL + 1 : (row + 1) * _CELL - 1, at * _CELL + 1 : (at + 1) * _CELL - 1] = ink

    for index, heap in enumerate(position.factories):
        tiles(1, 1 + 3 * index, heap[:2].ljust(2))
        tiles(2, 1 + 3 * index, heap[2:].ljust(2))
    tiles(4, 1, "1" * (position.marker == "center") + position.center)
    for seat, board in enumerate(position.boards, 1):
        left = 1 + _BOARD_CELLS * (seat - 1)
        for at, digit in enumerate(str(board.score)):
            dots = np.array([[int(row) >> bit & 1 for bit in (2, 1, 0)] for row in _DIGITS[int(digit)]], np.bool_)
            pixels[6 * _CELL + 2 :, left * _CELL + 8 * at :][:10, :6][dots.repeat(2, 0).repeat(2, 1)] = _rgb(_TEXT)
        if seat == position.to_move and position.phase != "over":
            pixels[7 * _CELL - 2 : 7 * _CELL, left * _CELL : (left + 11) * _CELL] = _rgb(_TEXT)
        for size, (line, wall_row) in enumerate(zip(board.lines, board.wall, strict=True), 1):
            tiles(6 + size, left + 5 - size, line.rjust(size))
            tiles(6 + size, left + 6, wall_row)
        tiles(13, left, ("1" * (position.marker == seat) + board.floor).ljust(7)[:11])
    return pixels


def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))
