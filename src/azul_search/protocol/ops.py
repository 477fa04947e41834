"""What each op does: a call of the Python API, and its result as a reply."""

import time
from collections.abc import Callable

from msgspec.structs import asdict

import azul_core
import azul_search
from azul_core import AzulError, Position
from azul_core.errors import within
from azul_core.notation.position_files import play_moves
from azul_core.values import MAX_STEPS
from azul_search import Engine, Hint, Limits, Stop, limits
from azul_search.protocol import replies, requests, wire
from azul_search.protocol.replies import HintReply, PositionReply, Success

PROTOCOL_VERSION = 1

Partial = Callable[[Success], None]


def carry_out(request: requests.Request, engine: Engine, stop: Stop | None, partial: Partial | None) -> Success:
    """The reply, as yet without its `id`. `partial` is given only for a request with `progress_ms`."""
    match request:
        case requests.Hint():
            return _hint(request, engine, stop, partial)
        case requests.Rollout():
            return _rollout(request, engine, stop, partial)
        case requests.Compare():
            return _compare(request, engine, stop)
        case requests.Legal():
            position = _position(request)
            return replies.LegalReply(moves=position.legal_moves(), phase=position.phase)
        case requests.Play() | requests.Validate():
            return PositionReply.of(_position(request))
        case requests.Deal():
            return PositionReply.of(_position(request).deal(request.factories, seed=request.seed))
        case requests.New():
            return PositionReply.of(_new(request))
        case requests.Evaluate():
            return replies.EvaluateReply(**asdict(engine.evaluate(_position(request))))
        case requests.Review():
            return _review(request, engine, stop, partial)
        case requests.Info():
            return _info()
        case requests.Stop():
            return replies.StopReply()  # the session acted on it when it was read
    raise NotImplementedError(type(request).__name__)


def _position(request: requests.OnPosition | requests.Hint | requests.Rollout | requests.Compare) -> Position:
    """The request's position, after its moves."""
    with within("/position"):
        position = Position.parse(request.position)
    return play_moves(position, request.moves) if request.moves else position


def _hint(request: requests.Hint, engine: Engine, stop: Stop | None, partial: Partial | None) -> Success:
    position = _position(request)
    hint = engine.hint(
        position,
        Limits(request.time_ms, request.nodes, request.depth, request.infinite, request.clock_ms, request.increment_ms),
        top=request.top,
        only=request.only,
        exclude=request.exclude or None,
        algorithm=request.algorithm,
        threads=request.threads,
        seed=request.seed,
        stop=stop,
        progress=None if partial is None else _reporter(position, request.reasons, partial),
        progress_ms=request.progress_ms or 100,
        level=request.level,
    )
    return HintReply.of(position, hint, request.reasons)


def _rollout(request: requests.Rollout, engine: Engine, stop: Stop | None, partial: Partial | None) -> Success:
    position = _position(request)
    found = engine.rollout(
        position,
        top=request.top,
        only=request.only,
        exclude=request.exclude or None,
        games=request.games,
        time_ms=request.time_ms,
        depth=request.depth,
        threads=request.threads,
        seed=request.seed,
        stop=stop,
        progress=None if partial is None else _reporter(position, request.reasons, partial),
        progress_ms=request.progress_ms or 100,
    )
    return HintReply.of(position, found, request.reasons)


def _compare(request: requests.Compare, engine: Engine, stop: Stop | None) -> Success:
    if request.time_ms is not None:
        raise AzulError("bad_request", "/time_ms", "A comparison has no time limit: give effort instead")
    found = azul_search.compare(
        _position(request),
        request.move,
        request.other,
        names=request.names,
        effort=request.effort,
        seed=request.seed,
        engine=engine,
        stop=stop,
    )
    return replies.CompareReply(**asdict(found))  # type: ignore[return-value]


def _reporter(position: Position, reasons: bool, partial: Partial) -> Callable[[Hint], None]:
    def report(so_far: Hint) -> None:
        reply = HintReply.of(position, so_far, reasons)
        reply.partial = True
        partial(reply)

    return report


def _new(request: requests.New) -> Position:
    return Position.new(
        request.players,
        variant=request.variant,
        tiebreak=request.tiebreak,
        factory_count=request.factory_count,
        seed=request.seed,
    )


def _review(request: requests.Review, engine: Engine, stop: Stop | None, partial: Partial | None) -> Success:
    from azul_search.protocol.review_reply import review_reply
    from azul_search.review import review

    with within("/game"):
        game = azul_core.Game.parse(request.game)
    reported = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal reported
        if partial and request.progress_ms and time.monotonic() - reported >= request.progress_ms / 1000:
            reported = time.monotonic()
            partial(replies.ReviewProgress(partial=True, done=done, total=total))

    limits = Limits(request.time_ms, request.nodes, request.depth, request.infinite)
    found = review(game, limits, engine=engine, threads=request.threads, seed=request.seed, stop=stop, progress=report)
    return review_reply(found)


def _info() -> Success:
    return replies.InfoReply(
        name="azul",
        version=azul_search.__version__,
        protocol=PROTOCOL_VERSION,
        ops=list(requests.OPS),
        vector_path=azul_core.vector_path(),
        limits={
            "request_bytes": wire.MAX_REQUEST_BYTES,
            "read_ahead_bytes": wire.READ_AHEAD_BYTES,
            "nesting": wire.MAX_NESTING,
            "game_steps": MAX_STEPS,
            "time_ms": limits.MAX_TIME_MS,
            "nodes": limits.MAX_NODES,
            "depth": limits.MAX_DEPTH,
            "rollout_games": limits.MAX_ROLLOUT_GAMES,
            "top": limits.MAX_TOP,
            "threads": limits.MAX_THREADS,
            "seed": limits.MAX_SEED,
            "hash_mb": limits.MAX_HASH_MB,
        },
    )
