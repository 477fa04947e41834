"""The routes that search. Each gives a job for its caller to run."""

import secrets
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from azul_core import Position
from azul_search import Engine, Stop
from azul_search.play.levels import choose as choose_at_level
from azul_search.protocol.answer import answer
from azul_search.protocol.ops import Partial
from azul_search.web.games import with_fitted_lid

MAX_HINT_MS = 60_000
_PROGRESS_MS = 150

Job = Callable[[Engine, Stop, Partial], object]


class Hint(Struct):
    position: str
    time_ms: Annotated[int, Meta(ge=0, le=MAX_HINT_MS)]
    top: int = 1
    only: list[str] | None = None


class Review(Struct):
    game: Any
    fit_lid: bool = False


class Choose(Struct):
    position: str
    level: str


def _ask(request: dict[str, Any]) -> Job:
    return lambda engine, stop, partial: answer(request | {"progress_ms": _PROGRESS_MS}, engine, stop, partial)


def hint(request: Hint) -> Job:
    return _ask(structs.asdict(request) | {"reasons": True})


def review(request: Review) -> Job:
    return _ask({"op": "review", "game": with_fitted_lid(request.game) if request.fit_lid else request.game})


def choose(request: Choose) -> Job:
    position = Position.parse(request.position)
    seed = secrets.randbits(32)
    return lambda engine, stop, _: {"move": str(choose_at_level(engine, position, request.level, seed, stop=stop))}
