"""Judges one move against the best one."""

from msgspec.structs import replace

from azul_core import Move, Position
from azul_search.engine import effect
from azul_search.reasons import explain
from azul_search.results import Candidate
from azul_search.review.analyst import Analyst
from azul_search.review.results import JudgedMove, Verdict

# The least loss that earns each verdict, in win chance or in points. Points count as well, so that
# careless play shows in a game that is already decided.
_THRESHOLDS: tuple[tuple[Verdict, float, float], ...] = (
    ("blunder", 0.20, float("inf")),
    ("mistake", 0.10, 10),
    ("inaccuracy", 0.05, 5),
)


def verdict(loss: float, points_lost: float) -> Verdict:
    for name, least_loss, least_points in _THRESHOLDS:
        if loss >= least_loss or points_lost >= least_points:
            return name
    return "good" if loss or points_lost else "best"


def judge_move(analyst: Analyst, position: Position, move: Move, step: int) -> tuple[JudgedMove, tuple[float, ...]]:
    """Gives the judgement, and the win chances before the move."""
    played, best, exact = _compare(analyst, position, move)
    loss = round(max(0.0, best.win - played.win), 4)
    points_lost = round(max(0.0, best.margin - played.margin), 2)
    if not loss and not points_lost:
        best = played
    judged = JudgedMove(
        step=step,
        round=position.round,
        seat=position.to_move,
        move=move,
        text=position.describe(move),
        win=played.win,
        margin=played.margin,
        wins=played.wins,
        pv=played.pv,
        reasons=tuple(explain(position, played)),
        best=best.move,
        best_text=position.describe(best.move),
        best_win=best.win,
        best_margin=best.margin,
        best_pv=best.pv,
        best_reasons=tuple(explain(position, best)),
        loss=loss,
        points_lost=points_lost,
        verdict=verdict(loss, points_lost),
        exact=exact,
    )
    return judged, best.wins


def _compare(analyst: Analyst, position: Position, move: Move) -> tuple[Candidate, Candidate, bool]:
    """The played move and the best one, searched alike, and whether both values are proved."""
    found = analyst.search(position)
    theirs = effect(position, move)
    if effect(position, found.best) == theirs:
        played = _renamed(found.moves[0], move)
        return played, played, found.exact
    if found.algorithm == "mcts":
        # In one tree the weaker move would get few playouts, so each has a tree of its own.
        hints = [analyst.search(position, [each], share=2) for each in (move, found.best)]
        ranked = sorted((hint.moves[0] for hint in hints), key=lambda each: (-each.win, -each.margin))
    else:
        # One search takes both to the same depth, whatever the clock does.
        hints = [analyst.search(position, [move, found.best])]
        ranked = list(hints[0].moves)
    played = _renamed(next(each for each in ranked if effect(position, each.move) == theirs), move)
    best = played if effect(position, ranked[0].move) == theirs else ranked[0]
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
