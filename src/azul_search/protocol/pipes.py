"""Reading and writing file descriptors, whatever kind a client hands over."""

import os
import select
import sys

from azul_core.machine.files import write_some

_READ_BYTES = 1 << 16


def read_some(source: int) -> bytes:
    while True:
        try:
            return os.read(source, _READ_BYTES)
        except BlockingIOError:  # Node and some shells hand over pipes that do not block
            select.select([source], [], [])
        except ConnectionError:
            return b""


def write_all(sink: int, data: bytes) -> None:
    while data:
        try:
            data = data[write_some(sink, data) :]
        except BlockingIOError:
            select.select([], [sink], [])


def is_closed(sink: int) -> bool:
    """Whether the reader has gone. Where this cannot be asked, the next write tells."""
    if sys.platform != "linux":
        return False
    watcher = select.poll()
    watcher.register(sink, 0)  # errors and hang-ups are reported unasked
    return bool(watcher.poll(0))
