"""The routes. They are private to the page, and keep no state: each request brings its position."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from azul_core import AzulError
from azul_search.protocol import wire
from azul_search.protocol.answer import failure
from azul_search.web import facts, games, searches
from azul_search.web.guard import Guard, read_body
from azul_search.web.streaming import Streams

T = TypeVar("T")

# Some systems' own tables are wrong about these, and the browser then refuses the files.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(streams: Streams) -> ASGIApp:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    routes = [
        _route("about", lambda _: facts.about(), _json),
        _route("new", _typed(games.New, games.new), _json),
        _route("walk", _typed(games.Walk, games.walk), _json),
        _route("open", games.open_file, _json),
        _route("save", _typed(games.Save, games.save), _json),
        _route("hint", _typed(searches.Hint, searches.hint), streams.response),
        _route("review", _typed(searches.Review, searches.review), streams.response),
        _route("choose", _typed(searches.Choose, searches.choose), streams.response),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Guard(Starlette(routes=routes))


def _json(value: object, status: int = 200) -> ASGIApp:
    return Response(wire.encode(value), status, media_type="application/json")


def _typed(kind: type[T], handler: Callable[[T], Any]) -> Callable[[bytes], Any]:
    def handle(body: bytes) -> Any:
        try:
            request = msgspec.convert(wire.decode(body), kind)
        except msgspec.ValidationError as error:
            raise AzulError("bad_request", "", str(error)) from None
        return handler(request)

    return handle


def _route(name: str, handler: Callable[[bytes], Any], respond: Callable[[Any], ASGIApp]) -> Route:
    async def endpoint(request: Request) -> ASGIApp:
        try:
            return respond(await run_in_threadpool(handler, await read_body(request)))
        except ClientDisconnect:
            return Response(status_code=400)
        except AzulError as error:
            return _json(failure(error), 413 if error.code == "too_large" else 400)
        except Exception as error:
            return _json(failure(error), 500)

    return Route(f"/api/{name}", endpoint, methods=["POST"])
