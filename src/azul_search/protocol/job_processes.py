"""A process for each job after the first.

A short search spends a good part of its time in Python, between its compiled steps, so threads would queue for the GIL.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from azul_core.machine.resources import start_thread
from azul_search import Engine, Stop
from azul_search.protocol import wire
from azul_search.protocol.answer import answer_request
from azul_search.protocol.requests import Request


class JobProcess:
    """Make it before any thread is started, since on Linux it is a fork. It ends when this process does."""

    def __init__(self, engine: Engine) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._requests, requests = context.Pipe()
        stops, self._stops = context.Pipe(duplex=False)
        context.Process(target=_serve, args=(engine, requests, stops, self._stops), daemon=True).start()
        requests.close()
        stops.close()

    def wait_until_ready(self) -> None:
        with suppress(EOFError):
            self._requests.recv()

    def stop(self, number: int) -> None:
        with suppress(OSError):
            self._stops.send(number)

    def answer(self, number: int, request: Request, value: Any, partial: Callable[[bytes], None]) -> bytes | None:
        """The reply's line, or None if the process has died."""
        with suppress(EOFError, OSError):
            self._requests.send((number, request, value))
            while True:
                is_final, line = self._requests.recv()
                if is_final:
                    return bytes(line)
                partial(line)
        return None


def _serve(engine: Engine, requests: Any, stops: Any, parents_end: Any) -> None:
    stop_of: dict[int, Stop] = {}  # by the request's number. A stop may overtake its request.

    def watch() -> None:
        with suppress(EOFError, OSError):
            while True:
                stop_of.setdefault(stops.recv(), Stop()).set()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    parents_end.close()
    with open(os.devnull, "wb") as nowhere:
        for descriptor in 0, 1:  # a client waits for the engine's own to close
            os.dup2(nowhere.fileno(), descriptor)
    start_thread(watch)
    with suppress(EOFError, OSError):
        requests.send("ready")
        while True:
            number, request, value = requests.recv()
            stop = stop_of.setdefault(number, Stop())
            reply = answer_request(request, value, engine, stop, lambda each: requests.send((False, wire.encode(each))))
            requests.send((True, wire.encode(reply)))
            for earlier in [each for each in list(stop_of) if each <= number]:
                del stop_of[earlier]
