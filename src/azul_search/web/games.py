"""The routes that need no search: they make, read, write and walk through games."""

import io
from typing import Any, Literal

from msgspec import Struct, ValidationError, convert

from azul_core import AzulError, AzulWarning, Deal, Game, Move, Position
from azul_core.errors import warn, warnings_to
from azul_core.machine.files import decode
from azul_core.notation.documents import kind_of_text
from azul_core.notation.position_files import read_positions
from azul_core.undealt import before_deal
from azul_core.values import MAX_STEPS
from azul_search.web import lid
from azul_search.web.views import view

Reached = list[dict[str, Any]]  # the start, then each step with the position after it


class New(Struct):
    players: int
    variant: str = "standard"
    tiebreak: str = "rows"
    dealt: bool = True


class PageDeal(Struct):
    deal: list[str] | None  # None asks for a random one


class Branch(Struct):
    parent: int  # 0 is the start, and n is the position after the nth branch
    step: str | PageDeal


class Played(Struct):
    start: str
    steps: list[str | PageDeal]


class Walk(Struct):
    start: Any
    steps: list[Branch]
    estimate_lid: bool = False  # of the start
    before: Played | None = None  # what led to the start. With it, a deal is refused only if no lid at all allows it.


class Save(Struct):
    game: Any
    format: Literal["json", "txt"]
    fit_lid: bool = False


def _reached(step: Move | Deal | None, position: Position) -> dict[str, Any]:
    return {"step": {"deal": step.factories} if isinstance(step, Deal) else step and str(step), "view": view(position)}


def new(request: New) -> Reached:
    position = Position.new(request.players, variant=request.variant, tiebreak=request.tiebreak)
    return [_reached(None, position if request.dealt else before_deal(position))]


def walk(request: Walk) -> Reached:
    """Plays out a tree of steps. An error's field points into the start, or into the factories of a deal."""
    if len(request.steps) > MAX_STEPS:
        raise AzulError("too_large", "/steps", f"A game and its side lines may have {MAX_STEPS:,} steps at most")
    start = Position.parse(request.start)
    positions = [lid.estimated(start) if request.estimate_lid else start]
    steps: list[Move | Deal | None] = [None]
    for index, branch in enumerate(request.steps):
        if not 0 <= branch.parent <= index:
            raise AzulError("bad_request", f"/steps/{index}/parent", "A step must follow an earlier position")
        if isinstance(branch.step, str):
            steps.append(Move.parse(branch.step))
            positions.append(positions[branch.parent].play(branch.step))
        else:
            try:
                positions.append(positions[branch.parent].deal(branch.step.deal))
            except AzulError as refusal:
                positions.append(_with_another_lid(request, steps, index, refusal))
            steps.append(Deal(positions[-1].factories))
    return list(map(_reached, steps, positions))


def _with_another_lid(request: Walk, taken: list[Move | Deal | None], index: int, refusal: AzulError) -> Position:
    """The position after the deal at `index`, which the lid as it stood has refused."""
    if not request.before:
        raise refusal
    line: list[Any] = [_step(request.steps[index].step)]
    reached = request.steps[index].parent
    while reached:
        line.append(taken[reached])
        reached = request.steps[reached - 1].parent
    try:
        return lid.fitted(Position.parse(request.before.start), [*map(_step, request.before.steps), *line[::-1]]).final
    except AzulError:
        raise refusal from None


def _step(step: str | PageDeal) -> str | Deal:
    return step if isinstance(step, str) else Deal(tuple(step.deal or ()))


def with_fitted_lid(record: Any) -> Any:
    """The page's record, starting with a lid that allows its deals."""
    try:
        played = convert(record, Played)
    except ValidationError as error:
        raise AzulError("bad_request", "/game", str(error)) from None
    game = lid.fitted(Position.parse(played.start), list(map(_step, played.steps)))
    return record | {"start": game.start.to_line()}


def open_file(data: bytes) -> dict[str, Any]:
    """The file's first game, step by step, and its `others` as records."""
    doubts: list[AzulWarning] = []
    with warnings_to(doubts.append):
        game, *others = _games_or_position(data)
    return {
        "reached": list(map(_reached, (None, *game.steps), game.positions())),
        "names": game.names,
        "source": game.source,
        "cut": game.cut,
        "forfeit": game.forfeit and game.forfeit._asdict(),
        "others": [other.to_dict() for other in others],
        "warnings": [doubt.message for doubt in doubts],
    }


def _games_or_position(data: bytes) -> list[Game]:
    text = decode(data)
    if text.strip() and kind_of_text(text) != "position":
        return Game.load_all(io.BytesIO(data))
    positions = read_positions(data)
    if len(positions) > 1:
        raise AzulError("bad_request", "", f"The board opens one position, but this holds {len(positions):,}")
    _doubt_round(positions[0])
    return [Game(positions[0])]


def _doubt_round(position: Position) -> None:
    """A wall row gains one tile a round at most. A line that is cut off before its tags reads as round 1."""
    tiled = position.round - (position.phase in ("draft", "deal"))
    if any(len(row.replace(".", "")) > tiled for board in position.boards for row in board.wall):
        warn("/round", f"Round {position.round} cannot have these walls. Check the round and whose turn it is in Edit.")


def save(request: Save) -> dict[str, str]:
    game = Game.parse(with_fitted_lid(request.game) if request.fit_lid else request.game)
    return {"text": game.to_text() if request.format == "txt" else game.to_json() + "\n"}
