"""Files as people really save them, and text that is safe to print."""

import codecs
import errno
import json
import os
import re
import stat
import sys
from typing import BinaryIO

from azul_core.errors import AzulError
from azul_core.machine.saved_pages import page_in

MAX_FILE_BYTES = 64 << 20

_COMPRESSED = "is compressed ({}). Unpack it first"
_NO_TEXT = "is {}. Positions and games are JSON or plain text"
# By their first bytes, the files that people bring in place of text.
_OTHER_FORMATS = {
    b"\x1f\x8b": _COMPRESSED.format("gzip"),
    b"BZh": _COMPRESSED.format("bzip2"),
    b"\xfd7zXZ": _COMPRESSED.format("xz"),
    b"\x28\xb5\x2f\xfd": _COMPRESSED.format("Zstandard"),
    b"\x04\x22\x4d\x18": _COMPRESSED.format("LZ4"),
    b"7z\xbc\xaf": _COMPRESSED.format("7z"),
    b"Rar!": _COMPRESSED.format("RAR"),
    b"PK\x03\x04": "is compressed (zip, or an office document). Unpack it, or save it as plain text or CSV",
    b"\xd0\xcf\x11\xe0": _NO_TEXT.format("an office document"),
    b"{\\rtf": _NO_TEXT.format("rich text (RTF)"),
    b"%PDF": _NO_TEXT.format("a PDF document"),
    b"\x89PNG": _NO_TEXT.format("a PNG image"),
    b"\xff\xd8\xff": _NO_TEXT.format("a JPEG image"),
    b"GIF8": _NO_TEXT.format("a GIF image"),
    b"RIFF": _NO_TEXT.format("an image or a recording"),
    b"PAR1": _NO_TEXT.format("a Parquet table"),
    b"\x93NUMPY": _NO_TEXT.format("a NumPy array"),
    b"\x80\x04": _NO_TEXT.format("a Python pickle"),
    b"\x80\x05": _NO_TEXT.format("a Python pickle"),
    b"AZULNET": _NO_TEXT.format("a network"),
}
_SAVED_PAGES = (b"bplist00", b"From: <Saved by ", b'From: "Saved by ', b"MIME-Version:")
_TAR_MARK, _TAR_MARK_AT = (b"ustar\x00", b"ustar  \x00"), 257
# Control characters, line separators, the marks that reverse the direction of text, and lone surrogates.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def read_bytes(file: str | os.PathLike[str] | BinaryIO) -> bytes:
    """All that a path or an open file holds, up to the limit."""
    if hasattr(file, "read"):
        data: bytes = file.read(MAX_FILE_BYTES + 1)
    else:
        with open(file, "rb") as opened:
            data = opened.read(MAX_FILE_BYTES + 1)
    if not isinstance(data, bytes):
        raise AzulError("bad_request", "", "Give a path, or a file that is open in binary mode")
    if len(data) > MAX_FILE_BYTES:
        raise AzulError("too_large", "", f"A file may hold {MAX_FILE_BYTES >> 20} MiB at most")
    return data


def refuse_other_formats(data: bytes) -> None:
    if data.startswith(_TAR_MARK, _TAR_MARK_AT):
        raise AzulError("bad_json", "", "The file is a tar archive. Unpack it first")
    for mark, cause in _OTHER_FORMATS.items():
        if data.startswith(mark):
            raise AzulError("bad_json", "", f"The file {cause}")


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with no byte-order mark, and with \\n between its lines.

    For a browser's archive of a page, it is that page.
    """
    if data.startswith(_SAVED_PAGES):
        return with_newlines(page_in(data))
    refuse_other_formats(data)
    decoder = codecs.getincrementaldecoder(json.detect_encoding(data))()
    try:
        # A file that was cut off inside a letter is cut off, as it would be between two.
        text = decoder.decode(data) + "\N{REPLACEMENT CHARACTER}" * bool(decoder.getstate()[0])
    except UnicodeDecodeError as error:
        message = f"The file is not {error.encoding.upper()} text, at byte {error.start + 1:,}. Save it as UTF-8"
        message += ' (in a spreadsheet, as "CSV UTF-8")'
        raise AzulError("bad_json", "", message) from None
    return with_newlines(text).lstrip("\ufeff").rstrip("\x1a")


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replaces a file in one step, so that a crash leaves the old content or the new, and never half of it."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # a pipe or a device must be written to, not replaced
        with open(path, "wb") as file:
            file.write(data)
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)


def write_some(descriptor: int, data: bytes) -> int:
    """`os.write`, but a pipe whose reader has gone is a BrokenPipeError on Windows too."""
    try:
        return os.write(descriptor, data)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise


def printable(text: str) -> str:
    """The text with each character that could steer a terminal written as its escape, such as \\x1b."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)
