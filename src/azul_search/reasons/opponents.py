"""What a move denies the other players, and what it forces on them."""

from collections.abc import Iterator, Sequence

from azul_core import Position
from azul_core.values import COLOUR_NAMES
from azul_search.reasons.plies import Ply, counted, play_ply, take_in_words, with_penalty

_NOTABLE_DROP = 2  # a single tile on a floor is everyday play


def reasons(plies: Sequence[Ply]) -> Iterator[str]:
    first = plies[0]
    yield from _denied(first)
    forced = _least_dropped(first.after) if first.after.phase == "draft" else 0
    if forced:
        yield f"Forces player {first.after.to_move} to drop at least {counted(forced, 'tile')} to the floor"
    drops = [ply for ply in plies[1:] if ply.seat != first.seat and ply.dropped >= max(_NOTABLE_DROP, forced + 1)]
    if drops:
        worst = max(drops, key=lambda ply: ply.dropped)
        tiles, take = counted(worst.dropped, "tile"), take_in_words(worst)
        yield f"Expects player {worst.seat} to drop {tiles} to the floor by taking {take}{with_penalty(worst)}"


def _denied_lines(ply: Ply) -> dict[int, list[int]]:
    """By seat, each started line that the table could complete before the move, and no longer can."""
    colour = ply.move.colour
    if colour is None:
        return {}
    had, left = (
        (position.center + "".join(position.factories)).count(colour) for position in (ply.before, ply.untiled)
    )
    denied = {
        seat: [size for size, tiles in enumerate(board.lines, 1) if colour in tiles and left < size - len(tiles) <= had]
        for seat, board in enumerate(ply.before.boards, 1)
    }
    return {seat: lines for seat, lines in denied.items() if lines and seat != ply.seat}


def _denied(ply: Ply) -> Iterator[str]:
    for seat, lines in _denied_lines(ply).items():
        name = COLOUR_NAMES[ply.move.colour or ""]
        yield f"Denies player {seat} the {name} to complete line {' or '.join(map(str, lines))} this round"


def _least_dropped(position: Position) -> int:
    """The fewest tiles that any move of the player to move drops to the floor."""
    counts = []
    for move in position.legal_moves():
        counts.append(play_ply(position, move).dropped)
        if not counts[-1]:
            break
    return min(counts)
