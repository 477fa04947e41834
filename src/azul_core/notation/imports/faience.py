"""A record of Faïence, a page on which a person plays a network: 2 players, on the standard wall."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from azul_core.errors import warn, within
from azul_core.notation.imports.shapes import refusal, shaped
from azul_core.notation.spelling import shown
from azul_core.position import Position
from azul_core.undealt import empty_table
from azul_core.values import COLOURS, MAX_STEPS

FORMAT = "faience-game/1"
_FACTORIES = 5
# An action is 30 x source + 6 x colour + destination. Its colours are in our order.
_MOVES = [source + colour + destination for source in "12345C" for colour in COLOURS for destination in "12345F"]

_Player = Annotated[int, Meta(ge=0, le=1)]
_Counts = Annotated[list[Annotated[int, Meta(ge=0, le=4)]], Meta(min_length=5, max_length=5)]


class _Move(Struct):
    player: _Player
    action: Annotated[int, Meta(ge=0, lt=len(_MOVES))]


class _Deal(Struct):
    factories: Annotated[list[_Counts], Meta(min_length=_FACTORIES, max_length=_FACTORIES)]

    def tiles(self) -> list[str]:
        return ["".join(map(str.__mul__, COLOURS, counts)) for counts in self.factories]


class _Final(Struct):
    finished: bool
    scores: tuple[int, int]


class _Record(Struct):
    human_seat: _Player
    moves: Annotated[list[_Move], Meta(max_length=MAX_STEPS)]
    deals: Annotated[list[_Deal], Meta(min_length=1, max_length=MAX_STEPS)]
    final: _Final | None = None
    created_at: Annotated[str, Meta(max_length=100)] | None = None


def read(value: dict[str, Any]) -> dict[str, Any]:
    if value["format"] != FORMAT:
        raise refusal(f"This release reads Faïence's format '{FORMAT}', not {shown(value['format'])}")
    record = shaped(value, _Record, "Faïence's record")
    with within("/deals/0"):
        start = empty_table(2, _FACTORIES, "standard", "rows").deal(record.deals[0].tiles())
    return {
        "start": start,
        "steps": _steps(record, start),
        "names": ["Human" if player == record.human_seat else "Faïence" for player in (0, 1)],
        "source": f"Faïence, {record.created_at}" if record.created_at else "Faïence",
    }


def _steps(record: _Record, position: Position) -> list[Any]:
    steps: list[Any] = []
    marker_was_left = False
    for index, logged in enumerate(record.moves):
        with within(f"/moves/{index}", f"Move {index + 1}"):
            if position.phase == "draft" and logged.player + 1 != position.to_move:
                if not marker_was_left:
                    raise refusal(
                        f"The record has seat {logged.player + 1} move, but it is seat {position.to_move}'s turn"
                    )
                cause = "Nobody took the marker, and Faïence then changes the starter, where our rules keep it"
                warn("", f"{cause}. The game is read up to the end of round {position.round - 1}")
                return steps[:-1]
            move = _MOVES[logged.action]
            before, position = position, position.play(move)
        steps.append(move)
        marker_was_left = position.phase == "deal" and before.marker == "center" and not move.startswith("C")
        if position.phase == "deal" and position.round <= len(record.deals):
            with within(f"/deals/{position.round - 1}", f"The deal of round {position.round}"):
                position = position.deal(record.deals[position.round - 1].tiles())
            steps.append({"deal": position.factories})
    _check_end(record.final, position)
    return steps


def _check_end(final: _Final | None, position: Position) -> None:
    if final is None:
        return
    if final.finished and position.phase != "over":
        warn("/final", f"The moves stop short of the result, {list(final.scores)}: they end in round {position.round}")
    elif final.scores != position.scores:
        message = f"The record states the scores {list(final.scores)}, but our rules give {list(position.scores)}"
        raise refusal(message).under("/final/scores")
