"""JSON text to values and back, within the protocol's limits.

msgspec reads what is well formed, for speed. All else goes to `json_text`, as a file does.
"""

import json
import re
from typing import Any

import msgspec

from azul_core import AzulError
from azul_core.machine.files import refuse_other_formats
from azul_core.notation import json_text

MAX_REQUEST_BYTES = 1 << 20
MAX_NESTING = 32
READ_AHEAD_BYTES = 8 << 20

_STRING = rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
UNQUOTED_POSITION = rb"[A-Za-z0-9-]++(?:_[A-Za-z0-9.-]*+){3,}+"
_DELETE = 0x7F
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder(enc_hook=str).encode  # for moves


class _Identified(msgspec.Struct):
    id: msgspec.Raw


def too_large() -> AzulError:
    advice = "Send the elements of a long array one a line"
    return AzulError("too_large", "", f"A request may take {MAX_REQUEST_BYTES >> 20} MiB at most. {advice}")


def brackets(text: bytes) -> bytes:
    """The brackets of JSON text that stand outside its strings."""
    return re.sub(_STRING + rb'|[^][{}"]+', b"", text)


def ends_in_string(text: bytes) -> bool:
    return text.replace(b"\\\\", b"").replace(b'\\"', b"").count(b'"') % 2 == 1


def decode(text: bytes) -> Any:
    """The value of one request's text. A one-line position may stand there without quotes."""
    if len(text) > MAX_REQUEST_BYTES:
        raise too_large()
    if len(text) - len(text.replace(b"{", b"").replace(b"[", b"")) > MAX_NESTING:  # quicker than `count`
        _check_nesting(text)
    try:
        value = _decode(text)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return text.decode() if re.fullmatch(UNQUOTED_POSITION, text) else _decode_refused(text)
    if type(value) is dict and isinstance(value.get("id"), (float, list, dict)):
        # A float would lose digits on its way back, so such an id is kept as text.
        value["id"] = msgspec.Raw(msgspec.json.format(msgspec.json.decode(text, type=_Identified).id, indent=-1))
    return value


def elements(text: bytes) -> list[bytes]:
    """The text of each element of an array."""
    _check_nesting(text)
    try:
        return [bytes(element) for element in msgspec.json.decode(text, type=list[msgspec.Raw])]
    except (msgspec.DecodeError, UnicodeDecodeError):
        return [json.dumps(element).encode() for element in _decode_refused(text)]


def encode(reply: object) -> bytes:
    """One line of JSON without its newline. It is ASCII, so that no locale misreads it and no terminal obeys it."""
    line = _encode(reply)
    if line.isascii() and _DELETE not in line:
        return line
    return re.sub("[^\x00-\x7e]", _escape, line.decode()).encode()


def _escape(found: re.Match[str]) -> str:
    return "\\u" + found[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")


def _check_nesting(text: bytes) -> None:
    depth = 0
    for bracket in brackets(text):
        depth += 1 if bracket in b"[{" else -1
        if depth > MAX_NESTING:
            raise AzulError("too_large", "", f"A request may be nested {MAX_NESTING} deep at most")


def _decode_refused(text: bytes) -> Any:
    """Says why msgspec refused the text. Only NaN and the like are read, and then fail at their own field."""
    refuse_other_formats(text)
    try:
        value = json_text.loads_plain(text.decode())
        # It must be possible to send it back.
        json.dumps(value, ensure_ascii=False).encode()
        json.dumps(value.get("id") if isinstance(value, dict) else None, allow_nan=False)
    except AzulError as error:
        cause = error.message
    except UnicodeDecodeError as error:
        cause = f"Byte {error.start + 1} is not UTF-8. Save the text as UTF-8 or UTF-16"
    except UnicodeEncodeError:
        cause = "A string holds half of a surrogate pair"
    except ValueError:
        cause = "The id holds a number that JSON lacks"
    else:
        return value
    raise AzulError("bad_json", "", cause)
