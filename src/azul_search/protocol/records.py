"""The JSON of positions and games, for the schema alone. azul_core reads and writes them."""

from typing import Annotated, Literal, NotRequired, TypedDict

from msgspec import Meta

from azul_search.protocol.replies import Result, Seat

Tiles = Annotated[str, Meta(pattern="^[BYRKW]*$")]
Move = Annotated[str, Meta(pattern="^([1-9C][BYRKW][1-5F]|[1-5]@[1-5])$")]
Counts = dict[Literal["B", "Y", "R", "K", "W"], Annotated[int, Meta(ge=0, le=20)]]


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


class DealStep(TypedDict):
    deal: list[Tiles]


class Forfeit(TypedDict):
    seat: Seat
    cause: NotRequired[Literal["conceded", "time"]]


class Game(TypedDict):
    format: NotRequired[Literal["azul-game"]]
    version: NotRequired[Literal[1, 2]]
    start: Position | str
    steps: NotRequired[list[Move | DealStep]]
    names: NotRequired[list[str]]
    source: NotRequired[str]
    result: NotRequired[Result]
    cut: NotRequired[bool]
    forfeit: NotRequired[Forfeit]
