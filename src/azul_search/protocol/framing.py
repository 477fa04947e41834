"""Cuts a stream of bytes into the texts of its requests."""

import codecs

from azul_core import AzulError
from azul_core.machine.files import encoding_of
from azul_search.protocol import wire

# A request's text, or the error that stands in its place.
Frame = bytes | AzulError

_UTF8_MARK = codecs.BOM_UTF8


class Framer:
    """Takes input in pieces of any size, and never holds more than one request's worth of it."""

    def __init__(self) -> None:
        self._text = _Transcoder()
        self._frames: list[Frame] = []
        self._line = bytearray()  # the start of a line whose end has not come
        self._line_refused = False
        self._value = bytearray()  # the lines of a request that spans several
        self._value_refused = False
        self._depth = 0  # its open brackets
        self._indent = 0  # of its first line
        self._in_remains = False  # it broke and closed early, so its other lines are to be dropped

    def feed(self, data: bytes) -> list[Frame]:
        """The requests that `data` completes. Empty data is the end of input."""
        text = self._text.to_utf8(data) + (b"" if data else b"\n")
        lines = text.splitlines()
        rest = lines.pop() if lines and not text.endswith((b"\n", b"\r")) else b""
        if lines:
            self._extend_line(lines[0])
            lines[0] = b"" if self._line_refused else bytes(self._line)
            self._line.clear()
            self._line_refused = False
        for line in lines:
            self._take_line(line.removeprefix(_UTF8_MARK))  # on any line, since files get joined
        self._extend_line(rest)
        if not data and self._depth:
            self._abandon_value("the input ended")
        frames, self._frames = self._frames, []
        return frames

    def _extend_line(self, piece: bytes) -> None:
        if self._line_refused:
            return
        self._line += piece
        if len(self._line) > wire.MAX_REQUEST_BYTES:
            self._watch_for_next_request(self._line)
            if self._depth:
                self._refuse_value()
            else:
                self._frames.append(wire.too_large())
            self._line_refused = True

    def _take_line(self, line: bytes) -> None:
        text = line.strip()
        if not text:
            return
        if self._depth:
            self._watch_for_next_request(line)
        if self._depth:
            self._extend_value(line)
        elif self._in_remains and self._is_remains(line):
            return
        elif text in (b"{", b"["):
            self._value, self._value_refused = bytearray(text), False
            self._depth, self._indent = 1, _indent(line)
        else:
            self._take_value(text)

    def _take_value(self, text: bytes) -> None:
        try:
            self._frames += wire.elements(text) if text.startswith(b"[") else [text]
        except AzulError as error:
            self._frames.append(error)

    def _extend_value(self, line: bytes) -> None:
        if len(self._value) + len(line) >= wire.MAX_REQUEST_BYTES:
            self._refuse_value()
        if not self._value_refused:
            self._value += b"\n" + line
        brackets = wire.brackets(line)
        self._depth = max(0, self._depth + 2 * brackets.count(b"[") - len(brackets))
        if not self._depth and not self._value_refused:
            text = bytes(self._value)
            self._in_remains = _indent(line) > self._indent and _is_broken(text)
            self._take_value(text)

    def _is_remains(self, line: bytes) -> bool:
        self._in_remains = _indent(line) > self._indent
        return self._in_remains or line.strip() in (b"}", b"]")

    def _watch_for_next_request(self, line: bytes | bytearray) -> None:
        if self._depth and line.startswith((b"{", b"[")):
            self._abandon_value("a bracket in column 1 began the next one. Indent the lines inside a request")

    def _abandon_value(self, cause: str) -> None:
        if not self._value_refused:
            self._frames.append(AzulError("bad_json", "", f"A request of several lines was still open when {cause}"))
        self._depth = 0

    def _refuse_value(self) -> None:
        if not self._value_refused:
            self._frames.append(wire.too_large())
        self._value_refused = True


class _Transcoder:
    """Turns UTF-16 and UTF-32 into UTF-8. It knows them by the first four bytes."""

    def __init__(self) -> None:
        self._head: bytes | None = b""
        self._wide: codecs.IncrementalDecoder | None = None

    def to_utf8(self, data: bytes) -> bytes:
        final = not data
        if self._head is not None:
            data = self._head = self._head + data
            plainly_narrow = len(data) > 1 and data.isascii() and all(data)
            if len(data) < 4 and not plainly_narrow and not final:
                return b""
            self._head = None
            # One stray zero byte in a first line must not garble the lines after it.
            if (encoding := encoding_of(data)) != "utf-8" and not (data[:4].count(0) == 1 and data[:2].isascii()):
                self._wide = codecs.getincrementaldecoder(encoding)(errors="replace")
        return self._wide.decode(data, final).encode() if self._wide else data


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _is_broken(text: bytes) -> bool:
    try:
        wire.decode(text)
    except AzulError:
        return True
    return False
