"""Keeps other sites out. Any page that the user visits can make their browser send requests to 127.0.0.1."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from azul_search.web.handlers import check_size

# Any port, so that the board works through a tunnel. A foreign name that resolves to this machine is refused.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", re.IGNORECASE)
_RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",  # an upgrade must not meet the last version's scripts
}


class Guard:
    """Refuses a foreign Host or Origin, and gives every response the page's security policy."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_RESPONSE_HEADERS)
            await send(message)

        cause = _foreign(Headers(scope=scope)) if scope["type"] == "http" else None
        await (PlainTextResponse(cause, 403) if cause else self._app)(scope, receive, send_with_policy)


def _foreign(headers: Headers) -> str | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return "The board answers only at 127.0.0.1 or localhost, and the Host header names neither."
    if any(origin.lower() != f"http://{host.lower()}" for origin in headers.getlist("origin")):
        return "The board answers only its own page, and the Origin header names another."
    return None


async def read_body(request: Request, max_bytes: int) -> bytes:
    """The request's body. Past the limit it is refused, whether or not its length was announced."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        check_size(len(body), max_bytes)
    return bytes(body)
