"""A file that records each request as it is read and each reply as it is written."""

import sys
import threading
from datetime import UTC, datetime
from typing import BinaryIO

from azul_core.machine.files import printable
from azul_search.protocol.framing import Frame


class Log:
    def __init__(self, file: BinaryIO) -> None:
        self._file: BinaryIO | None = file
        self._lock = threading.Lock()

    def requests(self, frames: list[Frame]) -> None:
        self._add("<", [frame if isinstance(frame, bytes) else b"(unreadable)" for frame in frames])

    def replies(self, lines: list[bytes]) -> None:
        self._add(">", lines)

    def _add(self, direction: str, texts: list[bytes]) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        lines = (text.replace(b"\n", b" ").decode(errors="backslashreplace") for text in texts)
        entries = "".join(f"{now} {direction} {printable(line)}\n" for line in lines)
        with self._lock:
            try:
                if self._file:
                    self._file.write(entries.encode())
            except OSError as error:  # a full disk must not cost the client its replies
                self._file = None
                print(f"The log stops here: {error.strerror}", file=sys.stderr)
