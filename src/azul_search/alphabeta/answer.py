"""A search's lines as a hint: ordered by what is proved, and each value with its standard error."""

from math import inf

from azul_core import Move
from azul_search.alphabeta.compiled import HORIZON, Line, line_at, outcome, shifted, win_and_margin
from azul_search.alphabeta.errors import errors_of
from azul_search.alphabeta.root import Root
from azul_search.evaluation import confident
from azul_search.results import Candidate, Hint
from azul_search.uncertainty import win_error

Outcomes = tuple[int, int]  # the worst and the best that are still possible, from -1 to 1

_OPEN = (-1, 1)


def hint_of(root: Root, lines: list[Line], top: int = 0) -> Hint:
    request, top = root.request, top or root.top
    if root.moves.has_outcomes:
        moves = tuple([_candidate(root, line, outcomes) for line, outcomes in _by_outcome(root, lines)[:top]])
    else:
        moves = tuple([_candidate(root, line, _OPEN) for line in lines[:top]])
    seat, exact, elapsed = request.position.to_move, root.exact, request.clock.elapsed_ms()
    return Hint(moves[0].move, moves, seat, exact, root.round_solved, "alphabeta", root.depth, root.nodes(), elapsed)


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


def _candidate(root: Root, line: Line, outcomes: Outcomes) -> Candidate:
    request, tuning = root.request, root.tuning
    is_inflated = line.error is None and line.rests_on & HORIZON and root.depth > 1
    win, margin = win_and_margin(shifted(line.value, -tuning.optimism) if is_inflated else line.value)
    worst, best = outcomes
    points, log_odds = _errors(root, line) if line.rests_on else (0.0, 0.0)
    # A proof of the outcome may have overtaken the margin.
    margin = min(max(margin, 0.0 if worst >= 0 else -inf), 0.0 if best <= 0 else inf)
    if worst == best:
        win, error = (worst + 1) / 2, 0.0
    else:
        if outcome(line.value):
            win = tuning.unproved_win if win else 1 - tuning.unproved_win
        else:
            win = confident((win, 1 - win), root.confidence)[0]
        win = min(max(win, (worst + 1) / 2), (best + 1) / 2)
        error = win_error(win, log_odds)
    wins = (win, 1 - win) if request.position.to_move == 1 else (1 - win, win)
    return Candidate(line.moves[0], win, margin, wins, line.moves, None, error, points)


def _errors(root: Root, line: Line) -> tuple[float, float]:
    position, inside = root.request.position, bool(line.rests_on & HORIZON)
    return errors_of(
        root.tuning, position._longest_row, position.last_round, root.moves.longest_line, root.depth, inside, line.error
    )
