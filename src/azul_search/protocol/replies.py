"""The replies. Each Struct is both what is sent, in this order, and its schema. A field that is UNSET is left out."""

from typing import Annotated, Any, Literal, Self

from msgspec import UNSET, Meta, Struct, UnsetType, defstruct, structs

import azul_search
from azul_core import Move, Position
from azul_search.results import Points, Reached

Seat = Annotated[int, Meta(ge=1, le=4)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Phase = Literal["draft", "tiling", "deal", "over"]


class Doubt(Struct):
    """A warning: the request was answered, but perhaps not as it was meant."""

    field: str
    message: str


class Success(Struct, kw_only=True):
    id: Any = None
    ok: Annotated[bool, Meta(extra_json_schema={"const": True})] = True
    warnings: list[Doubt] | UnsetType = UNSET


class Candidate(Struct, kw_only=True):
    """A move of a hint."""

    move: Move
    text: str
    win: Chance
    win_error: float
    margin: float
    margin_error: float
    wins: tuple[Chance, ...]
    pv: tuple[Move, ...]
    visits: int | UnsetType = UNSET
    games: int | UnsetType = UNSET
    points: tuple[Points, ...] | UnsetType = UNSET
    reached: tuple[Reached, ...] | UnsetType = UNSET
    kingmaker: Seat | UnsetType = UNSET
    reasons: list[str] | UnsetType = UNSET

    @classmethod
    def of(cls, position: Position, found: azul_search.Candidate, reasons: bool) -> Self:
        return cls(
            move=found.move,
            text=position.describe(found.move),
            win=found.win,
            win_error=found.win_error,
            margin=found.margin,
            margin_error=found.margin_error,
            wins=found.wins,
            pv=found.pv,
            visits=UNSET if found.visits is None else found.visits,
            games=UNSET if found.games is None else found.games,
            points=found.points or UNSET,
            reached=found.reached or UNSET,
            kingmaker=found.kingmaker or UNSET,
            reasons=azul_search.explain(position, found) if reasons else UNSET,
        )


class HintReply(Success, kw_only=True):
    partial: bool | UnsetType = UNSET
    best: Move
    moves: list[Candidate]
    seat: Seat
    exact: bool
    round_solved: bool
    too_close: bool
    algorithm: Literal["alphabeta", "mcts", "rollout"]
    depth: int
    nodes: int
    time_ms: float

    @classmethod
    def of(cls, position: Position, hint: azul_search.Hint, reasons: bool) -> Self:
        return cls(
            best=hint.best,
            moves=[Candidate.of(position, found, reasons) for found in hint.moves],
            seat=hint.seat,
            exact=hint.exact,
            round_solved=hint.round_solved,
            too_close=hint.too_close,
            algorithm=hint.algorithm,  # type: ignore[arg-type]
            depth=hint.depth,
            nodes=hint.nodes,
            time_ms=hint.time_ms,
        )


_COMPARISON = [(field.name, field.type) for field in structs.fields(azul_search.Comparison)]
CompareReply = defstruct("CompareReply", _COMPARISON, bases=(Success,), kw_only=True)


class EvaluateReply(Success, kw_only=True):
    wins: tuple[Chance, ...]
    margins: tuple[float, ...]
    projected: tuple[int, ...]


class LegalReply(Success, kw_only=True):
    moves: list[Move]
    phase: Phase


class Result(Struct):
    scores: tuple[int, ...]
    winners: tuple[Seat, ...]


class PositionReply(Success, kw_only=True):
    """The reply to play, deal, new and validate."""

    position: Annotated[Any, Meta(extra_json_schema={"$ref": "#/$defs/Position"})]
    line: str
    phase: Phase
    result: Result | UnsetType = UNSET

    @classmethod
    def of(cls, position: Position) -> Self:
        result = UNSET if position.result is None else Result(*position.result)
        return cls(position=position.to_dict(), line=position.to_line(), phase=position.phase, result=result)


class ReviewProgress(Success, kw_only=True):
    partial: bool
    done: int
    total: int


class InfoReply(Success, kw_only=True):
    name: str
    version: str
    protocol: int
    ops: list[str]
    vector_path: str
    limits: dict[str, int]


class StopReply(Success):
    pass


class Error(Struct):
    code: Literal["bad_json", "bad_request", "invalid_position", "illegal_move", "wrong_phase", "too_large", "internal"]
    field: str
    message: str


class Failure(Struct, kw_only=True):
    id: Any = None
    ok: Annotated[bool, Meta(extra_json_schema={"const": False})] = False
    error: Error


Reply = Success | Failure
