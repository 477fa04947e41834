"""A search's lines as a hint: ordered by what is proved."""

from math import inf

from azul_core import Move
from azul_search.alphabeta.compiled import Line, line_at, outcome, win_and_margin
from azul_search.alphabeta.root import Root
from azul_search.results import Candidate, Hint, best_first
from azul_search.uncertainty.model import fitted, with_errors
from azul_search.worth import unproved

Outcomes = tuple[int, int]  # the worst and the best that are still possible, from -1 to 1

_OPEN = (-1, 1)


def hint_of(root: Root, lines: list[Line], top: int = 0) -> Hint:
    position, elapsed = root.request.position, root.request.clock.elapsed_ms()
    listed = _by_outcome(root, lines) if root.moves.has_outcomes else [(line, _OPEN) for line in lines]
    moves = best_first([_candidate(root, line, outcomes) for line, outcomes in listed[: top or root.top]])
    reach = root.exact, root.round_solved, "alphabeta", root.depth, root.nodes(), elapsed
    return with_errors(position, Hint(moves[0].move, tuple(moves), position.to_move, *reach), root.evaluation)


def _by_outcome(root: Root, lines: list[Line]) -> list[tuple[Line, Outcomes]]:
    """Picks the moves to list: proved wins first and refuted moves last, whatever their values were before."""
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


def _candidate(root: Root, line: Line, outcomes: Outcomes) -> Candidate:
    """Its errors are 0 for what is proved, and else still to be stated."""
    win, margin = win_and_margin(line.value)
    worst, best = outcomes
    # A proof of the outcome may have overtaken the margin.
    margin = min(max(margin, 0.0 if worst >= 0 else -inf), 0.0 if best <= 0 else inf)
    if outcome(line.value):
        # Not every reply need have been tried. But to find such a line never makes a lead less safe.
        sure, before = fitted().unproved_win, root.first_win
        win = max(sure, before) if win else min(1 - sure, before)
    win = min(max(unproved((win, 1 - win))[0], (worst + 1) / 2), (best + 1) / 2)
    errors = 0.0 if worst == best else inf, inf if line.rests_on else 0.0
    wins = (win, 1 - win) if root.request.position.to_move == 1 else (1 - win, win)
    return Candidate(line.moves[0], win, margin, wins, line.moves, None, *errors)
