"""Says why a position refused a move or a deal. What is legal is decided in rules/movegen.pxd."""

from typing import TYPE_CHECKING

from azul_core.errors import AzulError, IllegalMove, WrongPhase
from azul_core.notation import spelling
from azul_core.values import COLOUR_NAMES

if TYPE_CHECKING:
    from azul_core.move import Move
    from azul_core.position import Position


def _why_no_placement(position: "Position", move: "Move") -> str:
    if position.variant != "gray":
        return "only the gray wall has a choice of column"
    if position.phase == "draft":
        return "the walls are tiled only when the table is empty"
    legal = position.legal_moves()
    choices = " or ".join(map(str, legal))
    if move.column is None or move.line != legal[0].line:
        return f"player {position.to_move} must now place the tile of line {legal[0].line}, by {choices}"
    board, row = position.boards[position.to_move - 1], (move.line or 0) - 1
    if board.wall[row][move.column - 1] != ".":
        return f"that space is filled. Play {choices}"
    return f"column {move.column} already has {COLOUR_NAMES[board.lines[row][0]]}. Play {choices}"


def _why_no_take(position: "Position", move: "Move", colour: str) -> str:
    if not isinstance(move.source, int):
        source, tiles = "the center", position.center
    elif move.source > len(position.factories):
        return f"there is no factory {move.source}, as the table has {len(position.factories)}"
    else:
        source, tiles = f"factory {move.source}", position.factories[move.source - 1]
    if colour not in tiles:
        return f"{source} has no {COLOUR_NAMES[colour]}, only {tiles}" if tiles else f"{source} has no tiles"
    board, row = position.boards[position.to_move - 1], (move.line or 0) - 1
    if colour in board.wall[row]:
        return f"player {position.to_move}'s wall row {move.line} already has {COLOUR_NAMES[colour]}"
    state = "is full" if len(board.lines[row]) == move.line else f"holds {COLOUR_NAMES[board.lines[row][0]]}"
    return f"player {position.to_move}'s line {move.line} {state}"


def of_move(position: "Position", move: "Move") -> AzulError:
    if position.phase == "over":
        return WrongPhase("", f"{move} cannot be played: the game is over")
    if position.phase == "deal":
        return WrongPhase("", f"{move} cannot be played: the table is empty, and the next round must be dealt first")
    if move.colour is None or position.phase == "tiling":
        return IllegalMove("", f"{move} is illegal: {_why_no_placement(position, move)}")
    return IllegalMove("", f"{move} is illegal: {_why_no_take(position, move, move.colour)}")


def check_claims(position: "Position", move: "Move", text: str) -> None:
    """A sentence with another count or colour than the legal `move` has here was meant for another position."""
    count, colour = spelling.claims(text)
    if count is None and colour is None:
        return
    real = position.describe(move)
    if (count, colour) != spelling.claims(real):
        raise IllegalMove("", f"The words do not fit the position, where {move} is '{real}'")


def of_deal(position: "Position") -> AzulError:
    cause = {
        "draft": "there are still tiles on the table",
        "tiling": f"player {position.to_move} must first place a tile on the wall",
        "over": "the game is over",
    }
    return WrongPhase("", f"Nothing can be dealt: {cause[position.phase]}")
