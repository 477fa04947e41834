"""The requests that have been read but not yet answered, in order, and the stops that bear on them."""

from collections import deque
from contextlib import suppress
from typing import Any

import msgspec

from azul_core import AzulError
from azul_search import Stop
from azul_search.protocol import requests, wire
from azul_search.protocol.framing import Frame
from azul_search.protocol.reading import read_request

_FRAME_OVERHEAD = 64  # what Python spends on each waiting text
_ERROR_SIZE = 1024
MAX_HELD_REPLIES = 256  # finished, but behind a request that is not


class Job:
    """A request from its start until its reply's turn has come."""

    __slots__ = ("endless", "frame", "key", "number", "reply", "stop")

    def __init__(self, number: int, frame: Frame) -> None:
        self.number = number
        self.frame = frame
        self.key: bytes | None = None  # its id, once it is known to be a long search
        self.stop: Stop | None = None
        self.endless = False
        self.reply: bytes | None = None


class Backlog:
    """Requests are numbered as they come. The caller keeps two threads from being in here at once."""

    def __init__(self) -> None:
        self.waiting: deque[Frame] = deque()
        self.started: deque[Job] = deque()
        self.ended = False  # no more requests will come
        self._size = 0
        self._read = 0
        self._stop_all_before = 0
        # Waiting requests stay text, so a stop's target is matched when its search starts.
        self._stop_before: dict[bytes, int] = {}

    @property
    def wants_input(self) -> bool:
        return not self.ended and self._size < wire.READ_AHEAD_BYTES

    @property
    def can_start(self) -> bool:
        return bool(self.waiting) and len(self.started) < MAX_HELD_REPLIES

    def add(self, frames: list[Frame], ended: bool) -> None:
        for frame in frames:
            if isinstance(frame, bytes) and (stop := _as_stop(frame)):
                if stop.target is None:
                    self._stop_all_before = self._read
                else:
                    self._stop_before[_key(stop.target)] = self._read
            self._read += 1
            self._size += _size(frame)
        self.waiting += frames
        self.ended = ended
        self._apply_stops()
        self._forget_stops()

    def start(self) -> Job:
        job = Job(self._read - len(self.waiting), self.waiting.popleft())
        self._size -= _size(job.frame)
        self.started.append(job)
        return job

    def make_stoppable(self, job: Job, request: requests.Search) -> None:
        job.key, job.stop = _key(request.id), Stop()
        job.endless = request.infinite
        self._apply_stops()

    def finish(self, job: Job, reply: bytes) -> list[bytes]:
        """The replies whose turn has now come."""
        job.reply = reply
        due = []
        while self.started and (first := self.started[0].reply) is not None:
            due.append(first)
            self.started.popleft()
        return due

    def abandon(self) -> None:
        """Stops what has started, and drops what has not."""
        self.waiting.clear()
        self._stop_all_before = self._read
        self.add([], ended=True)

    def _forget_stops(self) -> None:
        """Drops the targets that no unanswered request can match, so that memory stays flat."""
        if len(self._stop_before) > 2 * (len(self.waiting) + len(self.started)):
            first = self.started[0].number if self.started else self._read - len(self.waiting)
            self._stop_before = {key: number for key, number in self._stop_before.items() if number > first}

    def _apply_stops(self) -> None:
        for job in self.started:
            if job.stop is not None and job.key is not None:
                stopped = job.number < max(self._stop_all_before, self._stop_before.get(job.key, 0))
                if stopped or (job.endless and not self.wants_input):  # no stop could ever reach it
                    job.stop.set()


def _size(frame: Frame) -> int:
    return len(frame) + _FRAME_OVERHEAD if isinstance(frame, bytes) else _ERROR_SIZE


def _key(identity: Any) -> bytes:
    """Equal for equal ids, however they were spelled."""
    with suppress(msgspec.DecodeError):
        if isinstance(identity, msgspec.Raw):
            identity = msgspec.json.decode(identity)
    if isinstance(identity, float) and identity.is_integer():
        identity = int(identity)
    return msgspec.json.encode(identity, order="sorted")


def _as_stop(text: bytes) -> requests.Stop | None:
    if b"stop" in text.lower() or b"\\u" in text:
        with suppress(AzulError):
            if isinstance(request := read_request(wire.decode(text)), requests.Stop):
                return request
    return None
