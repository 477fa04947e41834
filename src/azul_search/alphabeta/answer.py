"""A search's lines as a hint: ordered by what is proved."""

from math import inf

from azul_core import Move
from azul_search.alphabeta.compiled import Line, line_at, outcome, win_and_margin
from azul_search.alphabeta.root import Root
from azul_search.results import Candidate, Hint, by_worth_if_hopeless
from azul_search.uncertainty.model import fitted, with_errors
from azul_search.worth import unproved

Outcomes = tuple[int, int]  # the worst and the best that are still possible, from -1 to 1

_OPEN = (-1, 1)


def hint_of(root: Root, lines: list[Line], top: int = 0) -> Hint:
    position, elapsed = root.request.position, root.request.clock.elapsed_ms()
    listed = _by_outcome(root, lines) if root.moves.has_outcomes else [(line, _OPEN) for line in lines]
    moves = [_candidate(line, outcomes, position.to_move) for line, outcomes in listed[: top or root.top]]
    moves = by_worth_if_hopeless(moves)
    progress = root.exact, root.round_solved, "alphabeta", root.depth, root.nodes(), elapsed
    return with_errors(position, Hint(moves[0].move, tuple(moves), position.to_move, *progress), root.evaluation)


def _by_outcome(root: Root, lines: list[Line]) -> list[tuple[Line, Outcomes]]:
    """Proved wins come first and refuted moves last, whatever values they had before the proof."""
    given = {line.moves[0]: line for line in lines}
    listed: dict[Move, tuple[Line, Outcomes]] = {move: (line, _OPEN) for move, line in given.items()}
    for rank in range(root.moves.count):
        line = line_at(root.moves, rank)
        listed[line.moves[0]] = given.get(line.moves[0], line), root.moves.outcomes(rank)

    def standing(entry: tuple[Line, Outcomes]) -> int:
        line, (worst, best) = entry
        if worst == 1 or best == -1:
            return -2 * worst
        # A sure share of the win comes before a line that seems lost, and that before a move that seemed worse still.
        return 0 if worst == 0 or (best == 1 and line.moves[0] in given and outcome(line.value) >= 0) else 1

    return sorted(listed.values(), key=standing)


def _candidate(line: Line, outcomes: Outcomes, seat: int) -> Candidate:
    """Its errors are 0 for what is proved, and else still to be stated."""
    win, margin = win_and_margin(line.value)
    worst, best = outcomes
    # A proof of the outcome may have overtaken the margin.
    margin = min(max(margin, 0.0 if worst >= 0 else -inf), 0.0 if best <= 0 else inf)
    if outcome(line.value):
        win = fitted().unproved_win if win else 1 - fitted().unproved_win
    win = min(max(unproved((win, 1 - win))[0], (worst + 1) / 2), (best + 1) / 2)
    errors = 0.0 if worst == best else inf, inf if line.rests_on else 0.0
    return Candidate(
        line.moves[0], win, margin, (win, 1 - win) if seat == 1 else (1 - win, win), line.moves, None, *errors
    )
