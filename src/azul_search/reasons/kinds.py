"""Names the kind of a mistake, where the rules show one between the played move and the best one."""

from collections.abc import Sequence
from typing import Literal

from azul_core import Move, Position
from azul_search.reasons.opponents import denied_lines
from azul_search.reasons.plies import Ply, replay

Kind = Literal["ending", "floor", "denial", "open_line", "marker"]
KIND_NAMES: dict[Kind, str] = {
    "floor": "The floor",
    "open_line": "A line left open",
    "denial": "A missed denial",
    "marker": "The marker",
    "ending": "Ending the game",
}
_NOTABLE_PENALTY = 2  # a single point on the floor is everyday play


def kind_of_mistake(position: Position, played_line: Sequence[Move], best_line: Sequence[Move]) -> Kind | None:
    """The first kind that fits. Each line is a move, and the play that is expected to follow it."""
    played, best = replay(position, played_line), replay(position, best_line)
    if _settles_the_end(played[0]) != _settles_the_end(best[0]) and _ends_game(played) != _ends_game(best):
        return "ending"
    if _drops_more(played[0], best[0]):
        return "floor"
    if _misses_denial(played, best[0]):
        return "denial"
    if _leaves_open(played, best[0]):
        return "open_line"
    if played[0].takes_marker != best[0].takes_marker and _gets_marker(played) != _gets_marker(best):
        return "marker"
    return None


def _settles_the_end(ply: Ply) -> bool | None:
    """Whether this is the last round, once the move is made. None while that is open."""
    return ply.after.phase == "over" if ply.closes_round else ply.after.last_round


def _ends_game(plies: Sequence[Ply]) -> bool:
    return bool(_settles_the_end(plies[-1]))


def _drops_more(played: Ply, best: Ply) -> bool:
    if played.penalty is None or best.penalty is None:
        return played.dropped - best.dropped >= _NOTABLE_PENALTY
    return played.dropped > best.dropped and played.penalty - best.penalty >= _NOTABLE_PENALTY


def _misses_denial(played: Sequence[Ply], best: Ply) -> bool:
    """The best move denies a line that its owner now gets to complete."""
    return any(_completes(played, seat, line) for seat, lines in denied_lines(best).items() for line in lines)


def _leaves_open(played: Sequence[Ply], best: Ply) -> bool:
    """The best move completes a line. The played one completes none, and that line stays open."""
    first, line = played[0], best.move.line
    if best.is_placement or not line or best.filled != line or first.filled == first.move.line:
        return False
    return not _completes(played, first.seat, line)


def _completes(plies: Sequence[Ply], seat: int, line: int) -> bool:
    return any((ply.seat, ply.move.line, ply.filled) == (seat, line, line) for ply in plies)


def _gets_marker(plies: Sequence[Ply]) -> bool:
    return any(ply.takes_marker and ply.seat == plies[0].seat for ply in plies)
