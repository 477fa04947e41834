"""The routes that search. Each gives a job for its caller to run."""

import secrets
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct

import azul_search.review
from azul_core import Game, Move, Position
from azul_search import Engine, Limits, Stop
from azul_search.comparison import why_better
from azul_search.review.analyst import DEEP_TIME_MS, Stopped, analyst_for
from azul_search.review.json_values import to_json_values
from azul_search.review.moves import judge_try
from azul_search.web import figures
from azul_search.web.figures import Reply
from azul_search.web.games import with_fitted_lid

MAX_HINT_MS = 60_000
TRY_LIMITS = Limits(time_ms=DEEP_TIME_MS / 2)  # about a second in all, so that a verdict stands beside a hint
_PROGRESS_MS = 150

Partial = Callable[[Reply], None]
Job = Callable[[Engine, Stop, Partial], Reply]


class Hint(Struct):
    position: str
    time_ms: Annotated[int, Meta(ge=0, le=MAX_HINT_MS)]
    top: int = 1
    only: list[str] | None = None
    nodes: int | None = None  # for tests and benchmarks, which need the same search on any machine


class Rollout(Struct):
    position: str
    only: list[str]
    games: int


class Review(Struct):
    game: Any
    fit_lid: bool = False


class Try(Struct):
    position: str
    move: str
    rivals: list[str] = []
    quick: bool = False  # as in a review, since a game waits for it


class Why(Struct):
    position: str
    better: str
    worse: str


class Choose(Struct):
    position: str
    level: str


def _ranking(position: Position, search: Callable[..., azul_search.Hint], reasons: bool) -> Job:
    def job(engine: Engine, stop: Stop, partial: Partial) -> Reply:
        def report(so_far: azul_search.Hint) -> None:
            partial(figures.of_hint(position, so_far, reasons) | {"partial": True})

        found = search(engine, stop=stop, progress=report, progress_ms=_PROGRESS_MS)
        return figures.of_hint(position, found, reasons) | {"stopped": stop.is_set()}

    return job


def hint(request: Hint) -> Job:
    position, limits = Position.parse(request.position), Limits(request.time_ms, request.nodes)
    return _ranking(
        position, lambda engine, **run: engine.hint(position, limits, top=request.top, only=request.only, **run), True
    )


def rollout(request: Rollout) -> Job:
    position = Position.parse(request.position)
    return _ranking(
        position, lambda engine, **run: engine.rollout(position, only=request.only, games=request.games, **run), False
    )


def review(request: Review, limits: Limits | None = None) -> Job:
    game = Game.parse(with_fitted_lid(request.game) if request.fit_lid else request.game)

    def job(engine: Engine, stop: Stop, partial: Partial) -> Reply:
        def report(done: int, total: int) -> None:
            partial({"partial": True, "done": done, "total": total})

        return figures.of_review(azul_search.review.review(game, limits, engine=engine, stop=stop, progress=report))

    return job


def deep_review(request: Review) -> Job:
    return review(request, Limits(time_ms=DEEP_TIME_MS))


def judge(request: Try) -> Job:
    position = Position.parse(request.position)
    move, *rivals = _legal(position, request.move, *request.rivals)

    def job(engine: Engine, stop: Stop, _: Partial) -> Reply:
        try:
            analyst = analyst_for(None if request.quick else TRY_LIMITS, engine, stop, 1, 0)
            return figures.of_move(judge_try(analyst, position, move, rivals))
        except Stopped:
            return {"interrupted": True}

    return job


def why(request: Why) -> Job:
    position = Position.parse(request.position)
    better, worse = _legal(position, request.better, request.worse)
    return lambda engine, stop, _: to_json_values(why_better(engine, position, better, worse, stop=stop))


def _legal(position: Position, *texts: str) -> list[Move]:
    for text in texts:
        position.play(text)  # refuses one that is illegal
    return list(map(Move.parse, texts))


def choose(request: Choose) -> Job:
    position = Position.parse(request.position)
    seed = secrets.randbits(32)
    return lambda engine, stop, _: {"move": str(engine.hint(position, level=request.level, seed=seed, stop=stop).best)}
