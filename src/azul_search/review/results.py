"""What a review finds. Chances run from 0 to 1, and tuples are by seat.

Errors are standard errors. They have defaults for the sake of old pickles alone.
"""

from collections.abc import Mapping
from math import inf
from typing import Any, Literal, Self, get_args

import msgspec

from azul_core import Move
from azul_search.review.json_values import from_json_values, to_json_values

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


class JudgedMove(msgspec.Struct, frozen=True, kw_only=True):
    """A played move beside the best one. Single figures are for `seat`."""

    step: int  # index in the game's steps: the move was played on game.positions()[step]
    round: int
    seat: int
    move: Move
    text: str
    win: float  # after the played move
    margin: float
    wins: tuple[float, ...]
    pv: tuple[Move, ...]
    reasons: tuple[str, ...]
    best: Move  # the played move itself, unless another is better
    best_text: str
    best_win: float
    best_margin: float
    best_pv: tuple[Move, ...]
    best_reasons: tuple[str, ...]
    loss: float  # win chance given away, never below 0
    points_lost: float  # margin given away, never below 0
    verdict: Verdict
    exact: bool  # both moves are proved to the game's end
    position: str = ""  # as one line
    win_error: float = inf
    margin_error: float = inf
    best_win_error: float = inf
    best_margin_error: float = inf
    loss_error: float = inf  # 0 if the played move is the best
    points_lost_error: float = inf


class JudgedDeal(msgspec.Struct, frozen=True, kw_only=True):
    """A deal beside others that could have come from the same bag."""

    step: int | None  # index in the game's steps; None for the deal that the game starts with
    round: int
    wins: tuple[float, ...]  # after the deal
    luck: tuple[float, ...]  # win chance gained over an average deal
    luck_error: tuple[float, ...] = ()


class PlayerSummary(msgspec.Struct, frozen=True, kw_only=True):
    """One seat's moves and deals, added up."""

    seat: int
    name: str
    moves: int
    verdicts: dict[Verdict, int]
    loss: float
    points_lost: float
    luck: float
    loss_error: float = inf
    points_lost_error: float = inf
    luck_error: float = inf


class GraphPoint(msgspec.Struct, frozen=True, kw_only=True):
    """The win chances on game.positions()[position]."""

    position: int
    wins: tuple[float, ...]


class Review(msgspec.Struct, frozen=True, kw_only=True):
    """A judged game. If the review was stopped, `complete` is false and it covers the game up to there."""

    moves: tuple[JudgedMove, ...]
    deals: tuple[JudgedDeal, ...]
    players: tuple[PlayerSummary, ...]
    graph: tuple[GraphPoint, ...]
    complete: bool

    def to_dict(self) -> dict[str, Any]:
        """The fields of the protocol's `review` reply, as JSON would hold them."""
        return to_json_values(self)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """Reads what `to_dict` or the protocol gave."""
        return from_json_values(fields, cls, "review")
