"""Answers a stream of requests, in order, several at a time.

There is one thread more than there are jobs, and all are alike: each answers a waiting request if it may, and else
reads. A thread wakes the others only as it starts a long search. So quick requests never change hands, and during a
long search there is always a thread left to read a `stop`.
"""

import threading
from functools import partial
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from azul_core import AzulError
from azul_core.machine.resources import start_thread
from azul_search import Engine, Limits
from azul_search.protocol import requests, wire
from azul_search.protocol.answer import answer_request, failure
from azul_search.protocol.backlog import Backlog, Search
from azul_search.protocol.framing import Framer
from azul_search.protocol.log import Log
from azul_search.protocol.pipes import is_closed, read_some, write_all
from azul_search.protocol.reading import read_request
from azul_search.protocol.replies import Reply

_BATCH_SECONDS = 0.002  # quick replies share one write while more requests wait, for this long at most
_WATCH_SECONDS = 0.05
_GRACE_SECONDS = 5  # after a signal, for a client to take the last replies


class Session:
    def __init__(
        self,
        engine: Engine,
        source: int,
        sink: int,
        *,
        jobs: int = 1,
        log: Log | None = None,
        limits: Limits | None = None,
    ) -> None:
        """`source` and `sink` are file descriptors. `limits` are for each hint that sets none of its own."""
        self._limits = limits
        self._engine, self._source, self._sink, self._jobs, self._log = engine, source, sink, jobs, log
        self._framer = Framer()
        self._exits: SimpleQueue[None] = SimpleQueue()  # unlike an Event, it is safe against Ctrl-C at any moment
        self._fault: BaseException | None = None
        self._write_lock = threading.Lock()
        self._lock = threading.Lock()  # guards all that follows
        self._changed = threading.Condition(self._lock)
        self._backlog = Backlog()
        self._reading = False
        self._busy = 0  # threads that are answering
        self._taking = False  # one of them is answering quick requests: a second would only fight it for the GIL

    def run(self) -> None:
        """Returns when all input is answered or nobody reads the replies. Ctrl-C first writes what has started."""
        try:
            for _ in range(self._jobs + 1):
                start_thread(self._work)
            while not self._is_done(_WATCH_SECONDS):
                if is_closed(self._sink):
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
        except BaseException as fault:
            self._fault = fault
        self._abandon()
        self._exits.put(None)

    def _take_turn(self) -> bool:
        """Answers some requests or reads some. False once there is nothing left to do."""
        with self._lock:
            while True:
                if self._may_answer():
                    self._taking, turn = True, self._answer
                    self._busy += 1
                    break
                if self._may_read():
                    self._reading, turn = True, self._read
                    break
                if self._backlog.ended and not self._busy:
                    return False
                self._changed.wait()
        turn()
        return True

    def _may_answer(self) -> bool:
        return self._backlog.has_work and self._busy < self._jobs and not self._taking

    def _may_read(self) -> bool:
        return self._backlog.wants_input and not self._reading

    def _read(self) -> None:
        data = read_some(self._source)
        frames = self._framer.feed(data)
        if self._log:
            self._log.requests(frames)
        with self._lock:
            self._reading = False
            if not self._backlog.ended:
                self._backlog.add(frames, ended=not data)

    def _answer(self) -> None:
        """Answers a run of quick requests, and then the long search that ended the run, if one did."""
        replies, long = self._answer_quick_ones()
        with self._lock:
            self._backlog.add_replies(replies)
            search = self._backlog.start_search(*long) if long else None
            self._taking = False
            if search and (self._may_answer() or self._may_read()):
                self._changed.notify_all()
        self._write()
        if search:
            report = partial(self._report, search)
            search.reply = wire.encode(answer_request(search.request, search.value, self._engine, search.stop, report))
            self._write()
        with self._lock:
            self._busy -= 1

    def _answer_quick_ones(self) -> tuple[list[bytes], tuple[requests.Long, Any] | None]:
        replies: list[bytes] = []
        deadline = monotonic() + _BATCH_SECONDS
        while monotonic() < deadline and (frame := self._backlog.take()) is not None:
            value = None
            try:
                if isinstance(frame, AzulError):
                    raise frame
                request = read_request(value := wire.decode(frame))
            except Exception as error:
                replies.append(wire.encode(failure(error, value)))
                continue
            if type(request) is requests.Hint:
                if self._limits is not None:
                    request.default_to(self._limits)
                if request.depth != 1:  # a look one move ahead takes less time than a handover to another thread
                    return replies, (request, value)
            elif isinstance(request, requests.Long):
                return replies, (request, value)
            replies.append(wire.encode(answer_request(request, value, self._engine, None, None)))
        return replies, None

    def _report(self, search: Search, reply: Reply) -> None:
        line = wire.encode(reply)
        with self._lock:
            self._backlog.add_partial(search, line)
        self._write()

    def _write(self) -> None:
        with self._write_lock:
            with self._lock:
                lines = self._backlog.pop_due()
            if not lines:
                return
            if self._log:
                self._log.replies(lines)
            try:
                write_all(self._sink, b"\n".join(lines) + b"\n")
            except OSError as error:
                if not isinstance(error, ConnectionError):
                    self._fault = error
                self._abandon()
