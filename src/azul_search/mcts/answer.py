"""The tree's moves and the solver's as a hint lists them, each value with its standard error."""

from typing import TYPE_CHECKING

from azul_core import Move, Position
from azul_search.evaluation import confident
from azul_search.mcts.errors import errors_of, with_random_games
from azul_search.mcts.tuning import Tuning
from azul_search.results import Candidate
from azul_search.solver.last_round import WON, Solution, win_and_margin
from azul_search.uncertainty import UNPROVED

if TYPE_CHECKING:
    from azul_search.mcts._tree import Reading

SEARCHED = 8  # visits; with fewer, a value is left as the evaluation gave it
LOST = 0.005  # a win chance that is shown as none
TIE_WIN_ERROR = 0.05  # of a value that another way to break ties may change
TIE_MARGIN_ERROR = 0.5


def estimated(
    reading: "Reading", position: Position, confidence: float, more_visits: int, stage: int, tuning: Tuning
) -> Candidate:
    move, wins, margin, line, visits, span = reading
    if span:
        return _final(position, wins, margin, line, visits + more_visits, span)
    seat, wins = position.to_move - 1, confident(wins, confidence)
    errors = errors_of(wins[seat], visits, stage, len(wins), position.variant == "gray")
    if tuning.random_games:
        errors = with_random_games(errors, visits)
    elif visits >= SEARCHED:
        # A value is a mean over replies that are not all the best, and the best moves are those with lucky errors.
        wins, margin = _less_for(seat, wins, tuning.optimism * errors[0]), margin - tuning.optimism * errors[1]
    if min(wins) < UNPROVED and (visits >= SEARCHED or max(wins) == 1):
        wins = _unproved(wins)
    return Candidate(move, wins[seat], margin, wins, line, visits + more_visits, *errors)


def _less_for(seat: int, wins: tuple[float, ...], amount: float) -> tuple[float, ...]:
    """The others gain it in proportion."""
    mine = wins[seat]
    if not 0 < mine < 1:
        return wins
    amount = min(amount, mine / 2, 1 - mine)
    return tuple([mine - amount if at == seat else win * (1 + amount / (1 - mine)) for at, win in enumerate(wins)])


def solved(by_rule: Solution, by_any_ties: Solution | None, position: Position, visits: int) -> Candidate:
    wins = tuple([win_and_margin(result)[0] for result in by_rule.results])
    span = (by_any_ties.low, by_any_ties.high) if by_any_ties else (-WON, WON)
    return _final(position, wins, win_and_margin(by_rule.low)[1], by_rule.line, visits, span)


def by_margin_if_lost(moves: list[Candidate], settled: set[Move]) -> list[Candidate]:
    """Chances too small to show do not decide the order. Refuted moves stay after open ones."""
    if all(each.win < LOST for each in moves):
        return sorted(moves, key=lambda each: (each.move in settled, -each.margin))
    return moves


def _final(
    position: Position,
    wins: tuple[float, ...],
    margin: float,
    line: tuple[Move, ...],
    visits: int,
    span: tuple[int, int],
) -> Candidate:
    """For a move whose every line is followed to the game's end. `span` has the results that ties allow."""
    low, high = span
    win_is_proved = low == high or low >= WON or high <= 0
    wins = wins if win_is_proved else _unproved(wins)
    errors = 0.0 if win_is_proved else TIE_WIN_ERROR, 0.0 if low == high else TIE_MARGIN_ERROR
    return Candidate(line[0], wins[position.to_move - 1], margin, wins, line, visits, *errors)


def _unproved(wins: tuple[float, ...]) -> tuple[float, ...]:
    """Keeps each chance away from 0 and 1, and their sum as it is."""
    raised = [max(win, UNPROVED) for win in wins]
    raised[wins.index(max(wins))] -= sum(raised) - sum(wins)
    return tuple(raised)
