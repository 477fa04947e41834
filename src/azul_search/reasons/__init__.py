"""Says in a few short sentences what a move does. Each is true if play follows the candidate's line."""

from azul_core import Position
from azul_search.reasons import endings, opponents, own_board
from azul_search.reasons.plies import replay
from azul_search.results import Candidate


def explain(position: Position, candidate: Candidate) -> list[str]:
    """The reasons for one of a hint's moves: the mover's board, then the other boards, then the round's end."""
    plies = replay(position, (candidate.move, *candidate.pv[1:]))
    return [*own_board.reasons(plies), *opponents.reasons(plies), *endings.reasons(plies, candidate.kingmaker)]
