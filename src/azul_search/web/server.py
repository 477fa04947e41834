"""Serves the board on this machine alone."""

import socket

import uvicorn

from azul_search import Engine
from azul_search.web.app import create_app
from azul_search.web.streaming import Streams

HOST = "127.0.0.1"


class BoardServer(uvicorn.Server):
    """Takes its port when made, so that `url` can be told before it serves. Port 0 is any free one."""

    def __init__(self, engine: Engine, port: int) -> None:
        self._streams = Streams(engine)
        app = create_app(self._streams)
        # The timeout is for a client that has sent half a request.
        settings = uvicorn.Config(app, lifespan="off", ws="none", log_level="warning", timeout_graceful_shutdown=2)
        super().__init__(settings)
        self._listener = socket.create_server((HOST, port))
        # asyncio leaves this off for a socket that it did not make, and each reply would wait 40 ms.
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{HOST}:{self._listener.getsockname()[1]}/"

    def serve_until_stopped(self) -> None:
        self.run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._streams.stop_all()
        await super().shutdown(sockets)
