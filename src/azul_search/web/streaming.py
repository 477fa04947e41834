"""Runs searches in threads and streams their replies, a line each, for as long as the page listens."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from starlette.types import ASGIApp, Receive, Send

from azul_search import Engine, Stop
from azul_search.protocol import wire
from azul_search.protocol.answer import failure
from azul_search.review.json_values import to_json_values
from azul_search.web.figures import Reply
from azul_search.web.searches import Job

MAX_SEARCHES = 4  # at once; each has its own table, and further ones wait


class Streams:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads = ThreadPoolExecutor(MAX_SEARCHES, thread_name_prefix="search")
        self._stops: set[Stop] = set()
        self._closing = False

    def stop_all(self) -> None:
        """Has every search answer with its best so far, marked `interrupted` so that the page asks again."""
        self._closing = True
        for stop in self._stops:
            stop.set()

    def response(self, job: Job, seconds: float) -> ASGIApp:
        return lambda scope, receive, send: self._stream(job, seconds, receive, send)

    async def _stream(self, job: Job, seconds: float, receive: Receive, send: Send) -> None:
        loop = asyncio.get_running_loop()
        replies: asyncio.Queue[Reply] = asyncio.Queue()
        stop = Stop()

        def report(reply: Reply) -> None:
            loop.call_soon_threadsafe(replies.put_nowait, reply)

        def work() -> None:
            try:
                report(job(self._engine, stop, report))
            except Exception as error:
                report(to_json_values(failure(error)))

        # The body has been read, so the only message left to come is that the page has gone.
        gone = asyncio.ensure_future(receive())
        gone.add_done_callback(lambda _: stop.set())
        deadline = loop.call_later(seconds, stop.set)
        self._stops.add(stop)
        self._threads.submit(work)
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            more = True
            while more:
                reply = await replies.get()
                more = "partial" in reply
                if self._closing:
                    reply |= {"interrupted": True}
                await send({"type": "http.response.body", "body": wire.encode(reply) + b"\n", "more_body": more})
        finally:
            stop.set()
            self._stops.discard(stop)
            deadline.cancel()
            gone.cancel()
