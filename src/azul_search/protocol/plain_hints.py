"""A short way for the request that comes in the greatest numbers: a position, depth 1, and no other field.

It refuses nothing and warns of nothing. A request that is not plain, or that meets an error or a warning, is left to go
the usual way.
"""

from typing import Any, Literal

import msgspec

from azul_core import AzulWarning, Position
from azul_core.errors import warnings_to
from azul_search import Engine, Limits
from azul_search.protocol import wire
from azul_search.protocol.framing import Frame
from azul_search.protocol.replies import HintReply

_DEPTH_1 = Limits(depth=1)


class _PlainHint(msgspec.Struct, forbid_unknown_fields=True):
    position: Any
    id: int | str | None = None
    op: Literal["hint"] = "hint"
    depth: Literal[1] | None = None


_decode = msgspec.json.Decoder(_PlainHint).decode


class PlainHints:
    """For one thread at a time, inside `with listening`. `usual` are the limits of a hint that sets none."""

    def __init__(self, engine: Engine, usual: Limits | None) -> None:
        self._engine = engine
        self._needs_depth = usual != _DEPTH_1
        self._warnings: list[AzulWarning] = []
        self.listening = warnings_to(self._warnings.append)

    def answer(self, frame: Frame) -> bytes | None:
        try:
            request = _decode(frame)  # type: ignore[arg-type]  # an error in a text's place fails here too
            if request.depth is None and self._needs_depth:
                return None
            position = Position.parse(request.position)
            reply = HintReply.of(position, self._engine.hint(position, _DEPTH_1), False)
        except Exception:
            self._warnings.clear()
            return None
        if self._warnings:
            self._warnings.clear()
            return None
        reply.id = request.id
        return wire.encode(reply)
