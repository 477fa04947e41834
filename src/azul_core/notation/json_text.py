"""The reader of JSON text, with errors that say where the text is broken."""

import json
import re
from collections.abc import Iterator
from typing import Any

from azul_core.errors import AzulError
from azul_core.notation.spelling import shown

MAX_TEXT = 1 << 20  # characters of one position or one game
# A Markdown fence is skipped as a comment is. The count is bounded since `re` keeps a note of every repeat.
_SPACE = re.compile(r"[\s\ufeff]*(?:(?:#|//|```)[^\r\n]*[\s\ufeff]*){0,1000}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise AzulError("bad_json", "", f"The field {shown(key)} is given twice in one object")
        found[key] = value
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)


def check_length(text: str, what: str) -> None:
    if len(text) > MAX_TEXT:
        raise AzulError("too_large", "", f"{what} may be {MAX_TEXT:,} characters long, and this has {len(text):,}")


def skip_space(text: str, at: int) -> int:
    """Where the next thing starts that is neither space nor a comment."""
    while (match := _SPACE.match(text, at)) and match.end() > at:
        at = match.end()
    return at


def is_json(text: str) -> bool:
    """Whether the text starts as a JSON object or array does."""
    return text.startswith(("{", "["), skip_space(text, 0))


def _explained(error: ValueError | RecursionError) -> AzulError:
    if isinstance(error, AzulError):
        return error
    if isinstance(error, RecursionError):
        return AzulError("too_large", "", "The JSON is nested too deeply")
    if not isinstance(error, json.JSONDecodeError):
        return AzulError("too_large", "", "The JSON holds a number of thousands of digits")
    text, cause = error.doc, error.msg.removesuffix(" at").removesuffix(" starting")
    if text.startswith(("“", "”", "'"), error.pos):
        cause = 'JSON needs straight double quotes (")'
    elif text.startswith(("//", "/*", "#"), error.pos):
        cause = "JSON allows no comment inside a value"
    elif text.startswith(("}", "]"), error.pos) and text[: error.pos].rstrip().endswith(","):
        cause = "JSON allows no comma after the last item"
    return AzulError("bad_json", "", f"The JSON is broken at line {error.lineno}, column {error.colno}: {cause}")


def value_at(text: str, at: int) -> tuple[Any, int]:
    """The JSON value that starts at this index, and where it ends."""
    try:
        return _DECODER.raw_decode(text, at)
    except (ValueError, RecursionError) as error:
        raise _explained(error) from None


def values(text: str, at: int = 0) -> Iterator[Any]:
    """Each JSON value of a text that holds any number of them, on one line each or on many."""
    while (at := skip_space(text, at)) < len(text):
        value, at = value_at(text, at)
        yield value


def loads(text: object, what: str) -> Any:
    """The one JSON value of a text that a person may have typed: comments may stand around it."""
    if not isinstance(text, str):
        raise AzulError("bad_json", "", f"{what} in JSON must be a text, not {shown(text)}")
    check_length(text, what)
    found = list(values(text))
    if len(found) != 1:
        raise AzulError("bad_json", "", f"{what} is one JSON value, but the text holds {len(found):,}")
    return found[0]


def loads_plain(text: str) -> Any:
    """The value of a text that a program wrote: nothing stands around it, and of a repeated field the last counts."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _explained(error) from None


def dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
