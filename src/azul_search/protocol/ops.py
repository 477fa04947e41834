"""What each op does: a call of the Python API, and its result as a reply."""

import time
from collections.abc import Callable
from typing import Any

import azul_core
import azul_search
from azul_core import AzulError, Move, Position
from azul_core.notation.position_files import play_moves
from azul_core.values import MAX_STEPS
from azul_search import Engine, Hint, Limits, Stop, limits
from azul_search.engine import effect
from azul_search.protocol import requests, wire
from azul_search.protocol.fields import Reply, hint_fields, position_fields

PROTOCOL_VERSION = 1

Partial = Callable[[Reply], None]


def carry_out(request: requests.Request, engine: Engine, stop: Stop | None, partial: Partial | None) -> Reply:
    reply = {"id": request.id, "ok": True}
    match request:
        case requests.Hint():
            reply |= _hint(request, engine, stop, partial)
        case requests.Legal():
            position = _position(request.position)
            reply |= {"moves": [str(move) for move in position.legal_moves()], "phase": position.phase}
        case requests.Play():
            reply |= position_fields(play_moves(_position(request.position), request.moves))
        case requests.Deal():
            reply |= position_fields(_position(request.position).deal(request.factories, seed=request.seed))
        case requests.Validate():
            reply |= position_fields(_position(request.position))
        case requests.New():
            reply |= position_fields(_new(request))
        case requests.Evaluate():
            value = engine.evaluate(_position(request.position))
            reply |= {"wins": value.wins, "margins": value.margins, "projected": value.projected}
        case requests.Review():
            reply |= _review(request, engine, stop, partial)
        case requests.Info():
            reply |= _info()
        case requests.Stop():
            pass  # the session acted on it when it was read
    return reply


def _position(value: Any) -> Position:
    try:
        return Position.parse(value)
    except AzulError as error:
        raise error.under("/position") from None


def _limits(request: requests.Search) -> Limits:
    return Limits(time_ms=request.time_ms, nodes=request.nodes, depth=request.depth, infinite=request.infinite)


def _hint(request: requests.Hint, engine: Engine, stop: Stop | None, partial: Partial | None) -> Reply:
    position = play_moves(_position(request.position), request.moves)

    def report(so_far: Hint) -> None:
        if partial:
            partial({"id": request.id, "ok": True, "partial": True, **hint_fields(position, so_far, request.reasons)})

    hint = engine.hint(
        position,
        _limits(request),
        top=request.top,
        only=_not_excluded(position, request) if request.exclude and position.legal_moves() else request.only,
        algorithm=request.algorithm,
        threads=request.threads,
        seed=request.seed,
        stop=stop,
        progress=report if partial and request.progress_ms else None,
        progress_ms=request.progress_ms or 100,
    )
    return hint_fields(position, hint, request.reasons)


def _not_excluded(position: Position, request: requests.Hint) -> list[Move]:
    if request.only is not None:
        raise AzulError("bad_request", "/exclude", "Give 'only' or 'exclude', not both")
    excluded = set()
    for index, text in enumerate(request.exclude):
        try:
            position.play(text)
        except AzulError as error:
            raise error.under(f"/exclude/{index}") from None
        excluded.add(effect(position, Move.parse(text)))
    if left := [move for move in position.legal_moves() if effect(position, move) not in excluded]:
        return left
    raise AzulError("bad_request", "/exclude", "'exclude' leaves no move to search")


def _new(request: requests.New) -> Position:
    return Position.new(
        request.players,
        variant=request.variant,
        tiebreak=request.tiebreak,
        factory_count=request.factory_count,
        seed=request.seed,
    )


def _review(request: requests.Review, engine: Engine, stop: Stop | None, partial: Partial | None) -> Reply:
    from azul_search.review import review

    try:
        game = azul_core.Game.parse(request.game)
    except AzulError as error:
        raise error.under("/game") from None
    reported = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal reported
        if partial and request.progress_ms and time.monotonic() - reported >= request.progress_ms / 1000:
            reported = time.monotonic()
            partial({"id": request.id, "ok": True, "partial": True, "done": done, "total": total})

    limits = _limits(request)
    found = review(game, limits, engine=engine, threads=request.threads, seed=request.seed, stop=stop, progress=report)
    return found.to_dict()


def _info() -> Reply:
    return {
        "name": "azul",
        "version": azul_search.__version__,
        "protocol": PROTOCOL_VERSION,
        "ops": list(requests.OPS),
        "vector_path": azul_core.vector_path(),
        "limits": {
            "request_bytes": wire.MAX_REQUEST_BYTES,
            "read_ahead_bytes": wire.READ_AHEAD_BYTES,
            "nesting": wire.MAX_NESTING,
            "game_steps": MAX_STEPS,
            "time_ms": limits.MAX_TIME_MS,
            "nodes": limits.MAX_NODES,
            "depth": limits.MAX_DEPTH,
            "top": limits.MAX_TOP,
            "threads": limits.MAX_THREADS,
            "seed": limits.MAX_SEED,
            "hash_mb": limits.MAX_HASH_MB,
        },
    }
