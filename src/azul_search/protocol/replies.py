"""The shapes of positions, games and replies, for the schema. Tests hold the real replies to them."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from msgspec import Meta

Tiles = Annotated[str, Meta(pattern="^[BYRKW]*$")]
Seat = Annotated[int, Meta(ge=1, le=4)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Move = Annotated[str, Meta(pattern="^([1-9C][BYRKW][1-5F]|[1-5]@[1-5])$")]
Counts = dict[Literal["B", "Y", "R", "K", "W"], Annotated[int, Meta(ge=0, le=20)]]
Phase = Literal["draft", "tiling", "deal", "over"]


class Board(TypedDict, total=False):
    score: Annotated[int, Meta(ge=0)]
    lines: Annotated[list[Tiles], Meta(min_length=5, max_length=5)]
    wall: Annotated[list[Annotated[str, Meta(pattern="^[BYRKW.]{5}$")]], Meta(min_length=5, max_length=5)]
    floor: Tiles


class Position(TypedDict):
    """A position in its canonical spelling. The engine reads looser ones too."""

    variant: NotRequired[Literal["standard", "gray"]]
    tiebreak: NotRequired[Literal["rows", "none"]]
    round: NotRequired[Annotated[int, Meta(ge=1)]]
    to_move: NotRequired[Seat]
    starter: NotRequired[Seat]
    marker: NotRequired[Seat | Literal["center"]]
    factories: Annotated[list[Tiles], Meta(min_length=1, max_length=9)]
    center: NotRequired[Tiles]
    players: Annotated[list[Board], Meta(min_length=2, max_length=4)]
    bag: NotRequired[Counts]
    lid: NotRequired[Counts]


class Result(TypedDict):
    scores: list[int]
    winners: list[Seat]


class DealStep(TypedDict):
    deal: list[Tiles]


class Game(TypedDict):
    format: NotRequired[Literal["azul-game"]]
    version: NotRequired[Literal[1]]
    start: Position | str
    steps: NotRequired[list[Move | DealStep]]
    names: NotRequired[list[str]]
    source: NotRequired[str]
    result: NotRequired[Result]
    cut: NotRequired[bool]


class Success(TypedDict):
    id: Any
    ok: Annotated[bool, Meta(extra_json_schema={"const": True})]


class Candidate(TypedDict):
    move: Move
    text: str
    win: Chance
    margin: float
    wins: list[Chance]
    pv: list[Move]
    visits: NotRequired[int]
    reasons: NotRequired[list[str]]


class HintReply(Success):
    partial: NotRequired[bool]
    best: Move
    moves: list[Candidate]
    seat: Seat
    exact: bool
    round_solved: bool
    algorithm: Literal["alphabeta", "mcts"]
    depth: int
    nodes: int
    time_ms: float


class EvaluateReply(Success):
    wins: list[Chance]
    margins: list[float]
    projected: list[int]


class LegalReply(Success):
    moves: list[Move]
    phase: Phase


class PositionReply(Success):
    """The reply to play, deal, new and validate."""

    position: Position
    line: str
    phase: Phase
    result: NotRequired[Result]


class ReviewProgress(Success):
    partial: bool
    done: int
    total: int


class InfoReply(Success):
    name: str
    version: str
    protocol: int
    ops: list[str]
    vector_path: str
    limits: dict[str, int]


class StopReply(Success):
    pass


class Error(TypedDict):
    code: Literal["bad_json", "bad_request", "invalid_position", "illegal_move", "wrong_phase", "too_large", "internal"]
    field: str
    message: str


class Failure(TypedDict):
    id: Any
    ok: Annotated[bool, Meta(extra_json_schema={"const": False})]
    error: Error
