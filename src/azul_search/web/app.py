"""Serves the page and its handlers. The routes keep no state: each request brings its position."""

import mimetypes
from pathlib import Path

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
from azul_search.web.guard import Guard, read_body
from azul_search.web.handlers import HANDLERS, Handler
from azul_search.web.streaming import Streams

# Some systems' own tables are wrong about these, and the browser then refuses the files.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(streams: Streams) -> ASGIApp:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    routes = [_route(name, handler, streams) for name, handler in HANDLERS.items()]
    page = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(Starlette(routes=[*routes, page]))


def _json(value: object, status: int = 200) -> ASGIApp:
    return Response(wire.encode(value), status, media_type="application/json")


def _route(name: str, handler: Handler, streams: Streams) -> Route:
    async def endpoint(request: Request) -> ASGIApp:
        try:
            found = await run_in_threadpool(handler.read, await read_body(request, handler.max_bytes))
            return streams.response(found, handler.max_seconds) if handler.searches else _json(found)
        except ClientDisconnect:
            return Response(status_code=400)
        except AzulError as error:
            return _json(failure(error), 413 if error.code == "too_large" else 400)
        except Exception as error:
            return _json(failure(error), 500)

    return Route(f"/api/{name}", endpoint, methods=["POST"])
