"""Structs to and from the values that JSON holds."""

import re
from typing import Any, TypeVar

import msgspec

from azul_core import AzulError, Move

T = TypeVar("T")


def to_json_values(value: msgspec.Struct) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=str), type=dict[str, Any])


def from_json_values(fields: object, kind: type[T], name: str) -> T:
    try:
        return msgspec.convert(_without_unknown_errors(fields), kind, dec_hook=lambda _, text: Move.parse(text))
    except msgspec.ValidationError as error:
        pointer = "".join(f"/{part}" for part in re.findall(r"\w+", str(error).partition(" - at `$")[2]))
        raise AzulError("bad_request", pointer, f"This is no {name}: {error}") from None


def _without_unknown_errors(value: Any, depth: int = 3) -> Any:
    """JSON writes an infinite error as null. Left out, it is infinite again."""
    if depth and isinstance(value, list):
        return [_without_unknown_errors(each, depth - 1) for each in value]
    if depth and isinstance(value, dict):
        return {
            key: _without_unknown_errors(each, depth - 1)
            for key, each in value.items()
            if each is not None or not str(key).endswith("_error")
        }
    return value
