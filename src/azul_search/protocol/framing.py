"""Cuts a stream of bytes into the texts of its requests."""

import codecs
import json
import re

from azul_core import AzulError
from azul_search.protocol import wire

# A request's text, or the error that stands in its place.
Frame = bytes | AzulError

_UTF8_MARK = codecs.BOM_UTF8
_BRACE, _CLOSING_BRACE = b"{}"
_OPENERS = (b"{", b"[")
_CLOSERS = (b"}", b"]")
_WANTS_MORE = (b"{", b"[", b",", b":")  # at the end of a line
_GOES_ON = (b"}", b"]", b",", b":")  # at the start of one
_NEXT_BEGAN = "the next one began. Indent the lines inside a request"


class Framer:
    """Takes input in pieces of any size, and never holds more than one request's worth of it."""

    def __init__(self) -> None:
        self._text = _Transcoder()
        self._frames: list[Frame] = []
        self._line = bytearray()  # the start of a line whose end has not come
        self._line_refused = False
        self._value = bytearray()  # the lines of a request that spans several
        self._value_refused = False
        self._open = bytearray()  # its open brackets
        self._indent = 0  # of its first line
        self._in_remains = False  # it broke and closed early, so its other lines are to be dropped

    def feed(self, data: bytes) -> list[Frame]:
        """The requests that `data` completes. Empty data is the end of input."""
        text = self._text.to_utf8(data) + (b"" if data else b"\n")
        *lines, rest = text.replace(b"\r", b"\n").split(b"\n")  # several times as quick as splitlines()
        if lines:
            self._extend_line(lines[0])
            lines[0] = b"" if self._line_refused else bytes(self._line)
            self._line.clear()
            self._line_refused = False
        # A byte-order mark may start any line, since files get joined.
        lines = [line for raw in lines if (line := raw.removeprefix(_UTF8_MARK).rstrip())]
        if self._are_plain(lines, rest):
            self._frames += lines
        else:
            for line, following in zip(lines, [*lines[1:], rest], strict=False):
                self._take_line(line, following.lstrip())
        self._extend_line(rest)
        if not data and self._open:
            self._abandon_value("the input ended")
        frames, self._frames = self._frames, []
        return frames

    def _are_plain(self, lines: list[bytes], rest: bytes) -> bool:
        """The usual case, spared a call a line: each line is one request."""
        if self._open or self._in_remains or rest.lstrip().startswith(_GOES_ON):
            return False
        return all([line[0] == _BRACE and line[-1] == _CLOSING_BRACE for line in lines])

    def _extend_line(self, piece: bytes) -> None:
        if self._line_refused:
            return
        self._line += piece
        if len(self._line) > wire.MAX_REQUEST_BYTES:
            if self._open and self._line.startswith(_OPENERS):
                self._abandon_value(_NEXT_BEGAN)
            if self._open:
                self._refuse_value()
            else:
                self._frames.append(wire.too_large())
            self._line_refused = True

    def _take_line(self, line: bytes, following: bytes) -> None:
        """`following` starts the next line, if that has come. A client may be waiting, so we never wait for it."""
        text = line.lstrip()
        if self._open and self._is_next_request(line, following):
            self._abandon_value(_NEXT_BEGAN)
        if self._open:
            self._extend_value(line)
        elif self._in_remains and self._is_remains(line):
            return
        elif (text.endswith(_WANTS_MORE) or following.startswith(_GOES_ON)) and _is_unfinished(text):
            self._value, self._value_refused, self._indent = bytearray(), False, _indent(line)
            self._extend_value(line)
        else:
            self._take_value(text)

    def _is_next_request(self, line: bytes, following: bytes) -> bool:
        """Whether the line is no part of the open request, which is then broken and must not swallow it."""
        text = line.lstrip()
        last = bytes(self._value[-1:])
        value_is_due = last in (b"[", b":") or (last == b"," and self._open.endswith(b"["))
        if _indent(line) > self._indent:
            # Only a first line that was cut short, not a lone bracket, gives way to an indented request.
            if b"\n" in self._value or len(self._value.lstrip()) == 1 or not text.startswith(_OPENERS):
                return False
            return _is_whole(text) and not (value_is_due and (not following or following.startswith(_GOES_ON)))
        if not text.startswith(_OPENERS):
            is_word = not value_is_due and not re.search(rb'[]}",:]', text)
            is_position = re.fullmatch(wire.UNQUOTED_POSITION, text.strip(b'"'))
            return is_word or (bool(is_position) and not (value_is_due and following.startswith(_GOES_ON)))
        if not value_is_due or _depth(text) > 0:
            return True
        return _is_whole(text) and not following.startswith(_GOES_ON)

    def _take_value(self, text: bytes) -> None:
        try:
            self._frames += wire.elements(text) if text.startswith(b"[") else [text]
        except AzulError as error:
            self._frames.append(error)

    def _extend_value(self, line: bytes) -> None:
        if len(self._value) + len(line) >= wire.MAX_REQUEST_BYTES:
            self._refuse_value()
        if not self._value_refused:
            self._value += b"\n" + line if self._value else line
        for bracket in wire.brackets(line):
            if bracket in b"]}":
                del self._open[-1:]
            elif len(self._open) < wire.MAX_REQUEST_BYTES:
                self._open.append(bracket)
        if not self._open and not self._value_refused:
            text = bytes(self._value).lstrip()
            self._in_remains = _indent(line) > self._indent and _is_broken(text)
            self._take_value(text)

    def _is_remains(self, line: bytes) -> bool:
        self._in_remains = _indent(line) > self._indent
        return self._in_remains or line.strip() in _CLOSERS

    def _abandon_value(self, cause: str) -> None:
        if not self._value_refused:
            self._frames.append(AzulError("bad_json", "", f"A request of several lines was still open when {cause}"))
        self._open.clear()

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
            encoding = json.detect_encoding(data)
            # One stray zero byte in a first line must not garble the lines after it.
            if not encoding.startswith("utf-8") and not (data[:4].count(0) == 1 and data[:2].isascii()):
                self._wide = codecs.getincrementaldecoder(encoding)(errors="replace")
        return self._wide.decode(data, final).encode() if self._wide else data


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _depth(text: bytes) -> int:
    brackets = wire.brackets(text)
    return 2 * (brackets.count(b"[") + brackets.count(b"{")) - len(brackets)


def _is_whole(text: bytes) -> bool:
    return text.endswith(_CLOSERS) and _depth(text) == 0


def _is_unfinished(text: bytes) -> bool:
    """Whether more lines could complete it. One that is nested past the limit is better refused at once."""
    return text.startswith(_OPENERS) and not wire.ends_in_string(text) and 0 < _depth(text) <= wire.MAX_NESTING


def _is_broken(text: bytes) -> bool:
    try:
        wire.decode(text)
    except AzulError:
        return True
    return False
