"""Files as people really save them, and text that is safe to print."""

import codecs
import os
import re
import stat

from azul_core.errors import AzulError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Control characters, line separators, the marks that reverse the direction of text, and lone surrogates.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Every format starts with an ASCII character, which in UTF-16 has one zero byte.
    if data[:2].count(0) == 1 and len(data) > 1:
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with no byte-order mark, and with \\n between its lines."""
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        message = f"The file is not {encoding.upper()} text, at byte {error.start + 1:,}. Save it as UTF-8"
        raise AzulError("bad_json", "", message) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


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


def printable(text: str) -> str:
    """The text with each character that could steer a terminal written as its escape, such as \\x1b."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)
