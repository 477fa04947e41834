"""Answers a stream of requests, in order, several at a time.

There is one thread more than there are jobs, and all are alike: each answers a waiting request if it may, and else
reads. A thread wakes the others only as it starts a long search. So quick requests never change hands, and during a
long search there is always a thread left to read a `stop`.
"""

import os
import select
import sys
import threading
import time
from queue import Empty, SimpleQueue
from typing import Any

from azul_core import AzulError
from azul_search import Engine
from azul_search.protocol import requests, wire
from azul_search.protocol.answer import answer_request, failure
from azul_search.protocol.backlog import Backlog, Job
from azul_search.protocol.framing import Frame, Framer
from azul_search.protocol.log import Log
from azul_search.protocol.ops import Reply
from azul_search.protocol.reading import read_request

_READ_BYTES = 1 << 16
_BATCH_SECONDS = 0.002  # quick replies share one write while more requests wait, for this long at most
_WATCH_SECONDS = 0.05
_GRACE_SECONDS = 5  # after a signal, for a client to take the last replies


class Session:
    def __init__(self, engine: Engine, source: int, sink: int, *, jobs: int = 1, log: Log | None = None) -> None:
        """`source` and `sink` are file descriptors."""
        self._engine, self._source, self._sink, self._jobs, self._log = engine, source, sink, jobs, log
        self._framer = Framer()
        self._exits: SimpleQueue[None] = SimpleQueue()  # unlike an Event, it is safe against Ctrl-C at any moment
        self._fault: BaseException | None = None
        self._write_lock = threading.Lock()
        self._written_at = 0.0
        self._lock = threading.Lock()  # guards all that follows
        self._changed = threading.Condition(self._lock)
        self._backlog = Backlog()
        self._due: list[bytes] = []
        self._reading = False
        self._busy = 0  # threads that have a job
        self._quick: Job | None = None  # a job not known to be long: another beside it would only fight for the GIL

    def run(self) -> None:
        """Returns when all input is answered or nobody reads the replies. Ctrl-C first writes what has started."""
        try:
            for _ in range(self._jobs + 1):
                threading.Thread(target=self._work, daemon=True).start()
            while not self._is_done(_WATCH_SECONDS):
                if _is_closed(self._sink):
                    self._abandon()
                with self._lock:
                    self._changed.notify()  # keeps input flowing while a write waits for a client that is still sending
        except KeyboardInterrupt:
            self._abandon()
            self._is_done(_GRACE_SECONDS)
            raise
        if self._fault is not None:
            raise self._fault

    def _is_done(self, timeout: float) -> bool:
        try:
            self._exits.get(timeout=timeout)
        except Empty:
            return False
        return True

    def _abandon(self) -> None:
        with self._lock:
            self._backlog.abandon()
            self._changed.notify_all()

    def _work(self) -> None:
        try:
            while self._take_turn():
                pass
            self._write()
        except BaseException as fault:
            self._fault = fault
        self._abandon()
        self._exits.put(None)

    def _take_turn(self) -> bool:
        """Answers a request or reads some. False once there is nothing left to do."""
        backlog, job = self._backlog, None
        with self._lock:
            while True:
                if backlog.can_start and self._busy < self._jobs and self._quick is None:
                    self._quick = job = backlog.start()
                    self._busy += 1
                    break
                if backlog.wants_input and not self._reading:
                    self._reading = True
                    break
                if backlog.ended and not backlog.waiting and not self._busy:
                    return False
                self._changed.wait()
        if job is None:
            self._read()
        else:
            self._deliver(job, wire.encode(self._answer(job)))
        return True

    def _read(self) -> None:
        data = _read_some(self._source)
        frames = self._framer.feed(data)
        if self._log:
            self._log.requests(frames)
        with self._lock:
            self._reading = False
            if not self._backlog.ended:
                self._backlog.add(frames, ended=not data)

    def _answer(self, job: Job) -> Reply:
        value = None
        try:
            value = _value(job.frame)
            request = read_request(value)
        except Exception as error:
            return failure(error, value)
        if not isinstance(request, requests.Search) or _is_quick(request):
            return answer_request(request, value, self._engine, None, None)
        with self._lock:
            self._backlog.make_stoppable(job, request)
            self._quick = None
            self._changed.notify_all()
        self._write()
        return answer_request(request, value, self._engine, job.stop, lambda reply: self._report(job, reply))

    def _report(self, job: Job, partial: Reply) -> None:
        line = wire.encode(partial)
        with self._lock:
            if self._backlog.started[0] is job:  # else it would jump the queue
                self._due.append(line)
        self._write()

    def _deliver(self, job: Job, reply: bytes) -> None:
        with self._lock:
            self._due += self._backlog.finish(job, reply)
            more_at_hand = self._backlog.can_start and job.stop is None
        if not more_at_hand or time.monotonic() - self._written_at > _BATCH_SECONDS:
            self._write()
        with self._lock:
            self._busy -= 1
            if self._quick is job:
                self._quick = None

    def _write(self) -> None:
        with self._write_lock:
            with self._lock:
                lines, self._due = self._due, []
            if not lines:
                return
            if self._log:
                self._log.replies(lines)
            try:
                _write_all(self._sink, b"\n".join(lines) + b"\n")
            except OSError as error:
                if not isinstance(error, ConnectionError):
                    self._fault = error
                self._abandon()
            self._written_at = time.monotonic()


def _value(frame: Frame) -> Any:
    if isinstance(frame, AzulError):
        raise frame
    return wire.decode(frame)


def _is_quick(request: requests.Search) -> bool:
    """Whether the search looks just one move ahead. With more than two players even that takes many playouts."""
    if not isinstance(request, requests.Hint) or request.depth != 1 or request.algorithm == "mcts":
        return False
    players = request.position.get("players") if type(request.position) is dict else None
    return not request.infinite and not (type(players) is list and len(players) > 2)


def _read_some(source: int) -> bytes:
    while True:
        try:
            return os.read(source, _READ_BYTES)
        except BlockingIOError:  # Node and some shells hand over pipes that do not block
            select.select([source], [], [])
        except ConnectionError:
            return b""


def _write_all(sink: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(sink, data) :]
        except BlockingIOError:
            select.select([], [sink], [])


def _is_closed(sink: int) -> bool:
    """Whether the reader has gone. Where this cannot be asked, the next write tells."""
    if sys.platform != "linux":
        return False
    watcher = select.poll()
    watcher.register(sink, 0)  # errors and hang-ups are reported unasked
    return bool(watcher.poll(0))
