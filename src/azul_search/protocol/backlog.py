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
_BACKSLASH = ord("\\")  # an escape could spell "stop"
_MAX_TURNS = 256  # bounds the replies that are finished, but held behind a search that is not


class Search:
    """A long search, from its start until it has its reply."""

    def __init__(self, number: int, request: requests.Long, value: Any) -> None:
        self.number = number
        self.request = request
        self.value = value
        self.key = _key(request.id)
        self.is_infinite = isinstance(request, requests.Search) and request.infinite
        self.stop = Stop()
        self.reply: bytes | None = None


class Backlog:
    """Requests are numbered as they come. Every method but `take` needs the caller's lock."""

    def __init__(self) -> None:
        self.ended = False  # no more requests will come
        self._waiting: deque[Frame] = deque()
        self._turns: deque[Search | list[bytes]] = deque()  # a list is a run of quick replies
        self._added = self._added_size = 0
        self._taken = self._taken_size = 0
        self._stop_all_before = 0
        # Waiting requests stay text, so a stop's target is matched when its search starts.
        self._stop_before: dict[bytes, int] = {}

    @property
    def wants_input(self) -> bool:
        return not self.ended and self._added_size - self._taken_size < wire.READ_AHEAD_BYTES

    @property
    def has_work(self) -> bool:
        return bool(self._waiting) and len(self._turns) < _MAX_TURNS

    def add(self, frames: list[Frame], ended: bool) -> None:
        texts = [frame for frame in frames if type(frame) is bytes]
        joined = b"".join(texts)
        if _may_hold_stop(joined):
            for number, frame in enumerate(frames, self._added):
                if isinstance(frame, bytes) and (stop := _as_stop(frame)):
                    if stop.target is None:
                        self._stop_all_before = number
                    else:
                        self._stop_before[_key(stop.target)] = number
        self._added += len(frames)
        self._added_size += len(joined) + _FRAME_OVERHEAD * len(texts) + _ERROR_SIZE * (len(frames) - len(texts))
        self._waiting += frames
        self.ended = ended
        if self._turns:
            self._apply_stops()
        if self._stop_before:
            self._forget_stops()

    def take(self) -> Frame | None:
        """The next request. One thread at a time may call this without the lock."""
        try:
            frame = self._waiting.popleft()
        except IndexError:
            return None
        self._taken += 1
        self._taken_size += len(frame) + _FRAME_OVERHEAD if type(frame) is bytes else _ERROR_SIZE
        return frame

    def add_replies(self, replies: list[bytes]) -> None:
        self._turns.append(replies)

    def start_search(self, request: requests.Long, value: Any) -> Search:
        """Keeps the place of the request that was taken last."""
        search = Search(self._taken - 1, request, value)
        self._turns.append(search)
        self._apply_stops()
        return search

    def add_partial(self, search: Search, reply: bytes) -> None:
        if self._turns[0] is search:  # else it would overtake an earlier reply
            self._turns.appendleft([reply])

    def pop_due(self) -> list[bytes]:
        """The replies whose turn has come."""
        due: list[bytes] = []
        while self._turns:
            turn = self._turns[0]
            if isinstance(turn, list):
                due += turn
            elif turn.reply is None:
                break
            else:
                due.append(turn.reply)
            self._turns.popleft()
        return due

    def abandon(self) -> None:
        """Stops what has started, and drops what has not."""
        self._waiting.clear()
        self._stop_all_before = self._added
        self.add([], ended=True)

    def _apply_stops(self) -> None:
        for search in self._turns:
            if isinstance(search, Search):
                stopped = search.number < max(self._stop_all_before, self._stop_before.get(search.key, 0))
                if stopped or (search.is_infinite and not self.wants_input):  # no stop could ever reach it
                    search.stop.set()

    def _forget_stops(self) -> None:
        """Drops the targets that no search yet to start can match, so that memory stays flat."""
        if len(self._stop_before) > 2 * len(self._waiting):
            self._stop_before = {key: number for key, number in self._stop_before.items() if number >= self._taken}


def _key(identity: Any) -> bytes:
    """Equal for equal ids, however they were spelled."""
    with suppress(msgspec.DecodeError):
        if isinstance(identity, msgspec.Raw):
            identity = msgspec.json.decode(identity)
    if isinstance(identity, float) and identity.is_integer():
        identity = int(identity)
    return msgspec.json.encode(identity, order="sorted")


def _may_hold_stop(text: bytes) -> bool:
    return _BACKSLASH in text or (b'"op' in text and b"stop" in text.lower())  # a needle that ends in " is slow


def _as_stop(text: bytes) -> requests.Stop | None:
    if _may_hold_stop(text):
        with suppress(AzulError):
            if isinstance(request := read_request(wire.decode(text)), requests.Stop):
                return request
    return None
