"""Turns a JSON value into a typed request, or into an error that names the field and the cause."""

import re
from typing import Any

import msgspec

from azul_core import AzulError
from azul_core.notation import spelling
from azul_search.protocol.requests import OPS, Hint, Request

_HINT_FIELDS = {"op", *Hint.__struct_fields__}


def is_bare_position(value: Any) -> bool:
    """A one-line position, or a position's own fields with or without those of a hint beside them."""
    if type(value) is not dict:
        return type(value) is str
    return (
        "position" not in value and value.get("op") in (None, "hint") and ("factories" in value or "players" in value)
    )


def read_request(value: Any) -> Request:
    if is_bare_position(value):
        value = _wrap_position(value)
    if type(value) is not dict:
        raise AzulError("bad_request", "", f"A request must be a JSON object, not {spelling.shown(value)}")
    op = value.get("op")
    name = "hint" if op is None else op.strip().lower() if type(op) is str else ""
    if name not in OPS:
        raise AzulError("bad_request", "/op", f"There is no op {spelling.shown(op)}. {spelling.nearest(name, OPS)}")
    if op == name or "op" not in value:
        try:
            return msgspec.convert(value, OPS[name])
        except msgspec.ValidationError:
            pass
    return _read_loosely(value, name)


def _wrap_position(value: dict[str, Any] | str) -> dict[str, Any]:
    if isinstance(value, str):
        return {"position": value}
    request = {key: item for key, item in value.items() if key in _HINT_FIELDS}
    return {**request, "position": {key: item for key, item in value.items() if key not in _HINT_FIELDS}}


def _read_loosely(value: dict[str, Any], op: str) -> Request:
    """Takes null for a default, a number in a string and a move for a list of one, or says what is wrong."""
    fields = {field.name: field for field in msgspec.structs.fields(OPS[op])}
    for key in value:
        if key != "op" and key not in fields:
            message = f"The op {op} has no field {spelling.shown(key)}. {spelling.nearest(key, fields)}"
            raise AzulError("bad_request", spelling.pointer("", key), message)
    for name, field in fields.items():
        if field.required and value.get(name) is None:
            raise AzulError("bad_request", f"/{name}", f"The op {op} needs the field '{name}'")
    given = {name: field for name, field in fields.items() if value.get(name) is not None}
    return OPS[op](**{name: _read_field(name, field.type, value[name]) for name, field in given.items()})


def _read_field(name: str, annotation: Any, value: Any) -> Any:
    kind = msgspec.inspect.type_info(annotation)
    if isinstance(kind, msgspec.inspect.UnionType):
        kind = kind.types[0]
    if isinstance(kind, msgspec.inspect.Metadata):
        kind = kind.type
    if isinstance(kind, msgspec.inspect.VarTupleType) and isinstance(value, str):
        value = [value]
    if isinstance(kind, msgspec.inspect.LiteralType):
        return spelling.word(value, tuple(map(str, kind.values)), f"/{name}", f"'{name}'", "bad_request")
    try:
        return msgspec.convert(value.strip() if isinstance(value, str) else value, annotation, strict=False)
    except msgspec.ValidationError as error:
        if element := re.search(r"`\$\[(\d+)\]`$", str(error)):
            message = f"A move must be text such as '3R4', not {spelling.shown(value[int(element[1])])}"
            raise AzulError("bad_request", f"/{name}/{element[1]}", message) from None
        message = f"'{name}' must be {_expected(kind)}, not {spelling.shown(value)}"
        raise AzulError("bad_request", f"/{name}", message) from None


def _expected(kind: msgspec.inspect.Type) -> str:
    match kind:
        case msgspec.inspect.IntType(ge=None):
            return "a whole number"
        case msgspec.inspect.IntType(ge=least, le=None):
            return f"a whole number from {least} up"
        case msgspec.inspect.IntType(ge=least, le=most):
            return f"a whole number from {least:,} to {most:,}"
        case msgspec.inspect.FloatType(ge=least, le=most):
            return f"a number from {least:,} to {most:,}"
        case msgspec.inspect.BoolType():
            return "true or false"
        case msgspec.inspect.VarTupleType():
            return "a list of moves"
    return "text"
