"""What a review finds. Chances run from 0 to 1, and tuples are by seat.

Errors are standard errors. They have defaults for the sake of old pickles alone.
"""

from collections.abc import Mapping
from math import inf
from typing import Any, Literal, Self, get_args

import msgspec

from azul_core import Move
from azul_search.reasons.differences import Comparison
from azul_search.review.json_values import from_json_values, to_json_values
from azul_search.tables import html_table, row_of
from azul_search.uncertainty import shown_win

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
    accuracy: float | None = None  # from 0 to 1; None if the move was forced
    only_good: bool = False  # any other move would have been a mistake
    comparison: Comparison | None = None  # why `best` beats a marked move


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
    accuracy: float | None = None  # the mean of their moves'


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
    turning_points: tuple[int, ...] = ()  # the steps of the costliest marked moves, the worst first

    def to_dict(self) -> dict[str, Any]:
        """The fields of the protocol's `review` reply, as JSON would hold them."""
        return to_json_values(self)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        """Reads what `to_dict` or the protocol gave."""
        return from_json_values(fields, cls, "review")

    def rows(self) -> list[dict[str, Any]]:
        """A row for each move, as in `pandas.DataFrame(review.rows())`."""
        return [
            {"number": number, "player": self.players[move.seat - 1].name, **row_of(move)}
            | {"comparison": move.comparison and " ".join(move.comparison.sentences)}
            for number, move in enumerate(self.moves, 1)
        ]

    def __repr__(self) -> str:
        losses = ", ".join(f"{each.name[:40]!r} lost {each.loss:.0%}" for each in self.players)
        return f"<{self._title()}: {losses}, in win chance over all their moves>"

    def _title(self) -> str:
        return f"Review of {len(self.moves)} moves{'' if self.complete else ', stopped early'}"

    def _repr_html_(self) -> str:
        players = html_table(
            self._title(),
            ["Player", "Accuracy", "Win chance lost", "Points lost", "Luck", *map(str.title, VERDICTS)],
            (
                [
                    *(each.name, "" if each.accuracy is None else f"{each.accuracy:.0%}", f"{each.loss:.0%}"),
                    *(f"{each.points_lost:.0f}", f"{each.luck:+.0%}", *each.verdicts.values()),
                ]
                for each in self.players
            ),
        )
        marked = [
            [
                *(number, self.players[move.seat - 1].name, f"{move.move}: {move.text}", move.verdict),
                *(shown_win(move.win, move.win_error), move.best, f"{move.loss:.0%}", f"{move.points_lost:.1f}"),
                " ".join(move.comparison.sentences) if move.comparison else "",
            ]
            for number, move in enumerate(self.moves, 1)
            if move.verdict not in ("best", "good")
        ]
        header = ["Move", "Player", "Played", "Verdict", "Win chance", "Best", "Lost", "Points", "With the best move"]
        return players + (html_table("The moves that were marked", header, marked) if marked else "")
