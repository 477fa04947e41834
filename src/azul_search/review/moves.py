"""Judges one move against the best one."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from azul_core import Move, Position
from azul_search.reasons import explain
from azul_search.request import move_key
from azul_search.results import Candidate, best_first, gap_errors
from azul_search.review.analyst import Analyst
from azul_search.review.credit import distinct_moves, move_accuracy
from azul_search.review.results import JudgedMove, Verdict
from azul_search.review.wording import MARKS

# The least loss that earns each verdict, in win chance or in points. Points count as well, so that
# careless play shows in a game that is already decided.
_THRESHOLDS: tuple[tuple[Verdict, float, float], ...] = (
    ("blunder", 0.20, float("inf")),
    ("mistake", 0.10, 10),
    ("inaccuracy", 0.05, 5),
)
SURE_ERRORS = 1.5  # a loss counts once it is this many times the error of the gap between the two moves
LEAST_CHOICES = 6  # among fewer moves it is no feat to find the only good one
SECOND_LOOK = (2, 4)  # the efforts of its two searches, in those of a first look


class Judgement(NamedTuple):
    move: JudgedMove
    wins_before: tuple[float, ...]


def verdict(loss: float, points_lost: float, loss_error: float = 0, points_error: float = 0) -> Verdict:
    sure_loss = loss if loss >= SURE_ERRORS * loss_error else 0
    sure_points = points_lost if points_lost >= SURE_ERRORS * points_error else 0
    for name, least_loss, least_points in _THRESHOLDS:
        if sure_loss >= least_loss or sure_points >= least_points:
            return name
    return "good" if loss or points_lost else "best"


def doubt(judged: JudgedMove) -> float:
    """How much a second look is worth: 0 if no error could change the mark, else the most that may have been lost."""
    if judged.exact:
        return 0
    # Where the played move seemed best, a longer search may find a better one.
    loss_error, points_error = judged.loss_error or judged.win_error / 2, judged.points_lost_error
    most = judged.loss + SURE_ERRORS * loss_error, judged.points_lost + SURE_ERRORS * points_error
    least = max(judged.loss - SURE_ERRORS * loss_error, 0), max(judged.points_lost - SURE_ERRORS * points_error, 0)
    if MARKS.get(verdict(*most)) == MARKS.get(verdict(*least)):
        return 0
    return max(most[0], most[1] / 100)


def first_look(analyst: Analyst, position: Position, move: Move, step: int) -> Judgement:
    return _judge(analyst, position, move, step, [], (1, 1))


def second_look(analyst: Analyst, position: Position, first: JudgedMove) -> Judgement:
    return _judge(analyst, position, first.move, first.step, [first.best], SECOND_LOOK)


def judge_try(analyst: Analyst, position: Position, move: Move, rivals: Sequence[Move] = ()) -> JudgedMove:
    """One move by itself, as a review's second look would judge it. `rivals` are moves that it is known to have."""
    return explained(analyst, position, _judge(analyst, position, move, 0, rivals, SECOND_LOOK).move)


def explained(analyst: Analyst, position: Position, judged: JudgedMove) -> JudgedMove:
    """A marked move with its comparison."""
    if judged.verdict not in MARKS:
        return judged
    return replace(judged, comparison=analyst.why_better(position, judged.best, judged.move))


def is_only_good(analyst: Analyst, position: Position, judged: JudgedMove) -> bool:
    """Whether there was much to choose from, and the next best move is a mistake."""
    moves = distinct_moves(position)
    takes = {(move.source, move.colour) for move in moves}
    if judged.verdict != "best" or len(moves) < LEAST_CHOICES or len(takes) < 2:
        return False
    first, second = analyst.search(position, top=2).moves
    if move_key(position, first.move) != move_key(position, judged.move):
        return False
    losses = max(first.win - second.win, 0), max(first.margin - second.margin, 0)
    return verdict(*losses, *gap_errors(first, second)) in ("mistake", "blunder")


def _judge(
    analyst: Analyst, position: Position, move: Move, step: int, rivals: Sequence[Move], efforts: tuple[int, int]
) -> Judgement:
    played, best, exact = _compare(analyst, position, move, rivals, efforts)
    loss = round(max(0.0, best.win - played.win), 4)
    points_lost = round(max(0.0, best.margin - played.margin), 2)
    if not loss and not points_lost:
        best = played
    errors = (0.0, 0.0) if best is played else gap_errors(best, played)
    loss_error, points_error = round(errors[0], 4), round(errors[1], 2)
    judged = JudgedMove(
        step=step,
        round=position.round,
        seat=position.to_move,
        position=position.to_line(),
        move=move,
        text=position.describe(move),
        win=played.win,
        win_error=played.win_error,
        margin=played.margin,
        margin_error=played.margin_error,
        wins=played.wins,
        pv=played.pv,
        reasons=tuple(explain(position, played)),
        best=best.move,
        best_text=position.describe(best.move),
        best_win=best.win,
        best_win_error=best.win_error,
        best_margin=best.margin,
        best_margin_error=best.margin_error,
        best_pv=best.pv,
        best_reasons=tuple(explain(position, best)),
        loss=loss,
        loss_error=loss_error,
        points_lost=points_lost,
        points_lost_error=points_error,
        verdict=verdict(loss, points_lost, loss_error, points_error),
        exact=exact,
        accuracy=move_accuracy(position, loss, points_lost),
    )
    return Judgement(judged, best.wins)


def _compare(
    analyst: Analyst, position: Position, move: Move, rivals: Sequence[Move], efforts: tuple[int, int]
) -> tuple[Candidate, Candidate, bool]:
    """The played move and the best one, searched alike, and whether both values are proved."""
    found = analyst.search(position, effort=efforts[0])
    theirs = move_key(position, move)
    moves = list({move_key(position, each): each for each in (found.best, *rivals, move)}.values())
    if len(moves) == 1 or (found.exact and move_key(position, found.best) == theirs):
        played = _renamed(found.moves[0], move)
        return played, played, found.exact
    if found.algorithm == "mcts":
        # In one tree the weaker move would get few playouts, so each has a tree of its own.
        hints = [analyst.search(position, [each], effort=efforts[1] / len(moves)) for each in moves]
        ranked = best_first([hint.moves[0] for hint in hints])
    else:
        # One search takes them all to the same depth, and onto the same deals.
        hints = [analyst.search(position, moves, effort=efforts[1])]
        ranked = list(hints[0].moves)
    played = _renamed(next(each for each in ranked if move_key(position, each.move) == theirs), move)
    best = played if move_key(position, ranked[0].move) == theirs else ranked[0]
    return played, best, all(hint.exact for hint in hints)


def _renamed(candidate: Candidate, move: Move) -> Candidate:
    """The same candidate, taken from the identical factory that `move` names."""
    if candidate.move == move:
        return candidate
    swap = {str(move.source): str(candidate.move.source), str(candidate.move.source): str(move.source)}
    pv = tuple(
        Move.parse(swap[str(each.source)] + str(each)[1:]) if str(each.source) in swap else each
        for each in candidate.pv
    )
    return replace(candidate, move=move, pv=pv)
