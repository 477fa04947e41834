"""What a review leads with: how accurately each move was played, which were hard to find, and which turned the game."""

from collections.abc import Iterable
from statistics import fmean

from azul_core import Move, Position
from azul_search.request import move_key
from azul_search.review.results import JudgedMove
from azul_search.review.wording import MARKS

HALVING_LOSS = 0.10  # a mistake: a point counts as 1% here, as in the verdicts
TURNING_POINTS = 3


def distinct_moves(position: Position) -> list[Move]:
    return list({move_key(position, move): move for move in position.legal_moves()}.values())


def move_accuracy(position: Position, loss: float, points_lost: float) -> float | None:
    """None for a forced move."""
    if len(distinct_moves(position)) < 2:
        return None
    return round(float(0.5 ** (max(loss, points_lost / 100) / HALVING_LOSS)), 4)


def accuracy(moves: Iterable[JudgedMove]) -> float | None:
    known = [move.accuracy for move in moves if move.accuracy is not None]
    return round(fmean(known), 4) if known else None


def turning_points(moves: Iterable[JudgedMove]) -> tuple[int, ...]:
    """The steps of the costliest marked moves, the worst first."""
    marked = sorted((move for move in moves if move.verdict in MARKS), key=lambda move: (-move.loss, -move.points_lost))
    return tuple(move.step for move in marked[:TURNING_POINTS])
