"""Says in a few short sentences what a move does. Each is true if play follows the candidate's line."""

from collections.abc import Sequence

from azul_core import Position
from azul_search.reasons import endings, opponents, own_board
from azul_search.reasons.names import named
from azul_search.reasons.plies import replay
from azul_search.results import Candidate


def explain(position: Position | str, candidate: Candidate, names: Sequence[str] | None = None) -> list[str]:
    """The reasons for one of a hint's moves: the mover's board, then the other boards, then the round's end."""
    plies = replay(Position.parse(position), (candidate.move, *candidate.pv[1:]))
    found = [*own_board.reasons(plies), *opponents.reasons(plies), *endings.reasons(plies, candidate)]
    return list(named(found, names or ()))
