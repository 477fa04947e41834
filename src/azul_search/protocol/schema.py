"""The protocol's JSON Schema, made from the types that the engine itself uses."""

from typing import Any

import msgspec

from azul_core import Move
from azul_search.protocol import records, replies, requests
from azul_search.protocol.ops import PROTOCOL_VERSION
from azul_search.protocol.review_reply import ReviewReply
from azul_search.review import Review


def schema() -> dict[str, Any]:
    """Its root accepts a request or a reply. `#/$defs/Request` and `#/$defs/Reply` accept one of the two."""
    kinds: list[type] = [*replies.Success.__subclasses__(), replies.Failure]
    _, definitions = msgspec.json.schema_components(
        [*kinds, replies.Success, records.Game, Review], schema_hook=_schema_of
    )
    for reply in (*kinds, replies.Success):
        definitions[reply.__name__]["required"][:0] = ["id", "ok"]  # they have defaults, but are always sent
    definitions[ReviewReply.__name__] = {"allOf": [_ref("Success"), _ref("Review")]}
    for op, kind in requests.OPS.items():
        (request,) = msgspec.json.schema_components([kind])[1].values()
        definitions[f"{op.title()}Request"] = request | {"title": f"{op.title()}Request"}
    definitions["HintRequest"]["required"].remove("op")
    definitions["AnyPosition"] = {"anyOf": [_ref("Position"), {"type": "string", "description": "A one-line position"}]}
    definitions["AnyGame"] = {"anyOf": [_ref("Game"), {"type": "string", "description": "A game as plain text"}]}
    definitions["Request"] = _any_of(*(f"{op.title()}Request" for op in requests.OPS), "AnyPosition")
    definitions["Reply"] = _any_of(*(kind.__name__ for kind in kinds))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"The azul engine protocol, version {PROTOCOL_VERSION}",
        "anyOf": [_ref("Request"), {"type": "array", "items": _ref("Request")}, _ref("Reply")],
        "$defs": definitions,
    }


def _schema_of(kind: type) -> dict[str, Any]:
    if kind is not Move:
        raise NotImplementedError
    return msgspec.json.schema(records.Move)


def _ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _any_of(*names: str) -> dict[str, Any]:
    return {"anyOf": [_ref(name) for name in names]}
