"""Answers the page that has no server. It runs in a browser's worker, one request at a time."""

import os
import signal
from collections.abc import Callable
from typing import Any

from azul_core import Position
from azul_core.values import VARIANTS
from azul_search import Engine, Stop
from azul_search.evaluation import shipped_name
from azul_search.protocol import wire
from azul_search.protocol.answer import failure
from azul_search.web import facts, games
from azul_search.web.handlers import HANDLERS, check_size

_engine = Engine()


def known_beforehand() -> dict[str, Any]:
    """What the page needs while Python is still loading. Its build asks."""
    usual = Position.new()
    (empty,) = games.new(games.New(usual.player_count, dealt=False))
    about = facts.about()
    return {
        "opening": {"about": about, "position": empty["view"]["position"]},
        "networkNames": {
            variant: {players: shipped_name(variant, int(players)) for players in about["factories"]}
            for variant in VARIANTS
        },
        "usualNetwork": shipped_name(usual.variant, usual.player_count),
        "routes": {
            name: {"searches": each.searches, "maxBytes": each.max_bytes, "seconds": each.max_seconds}
            for name, each in HANDLERS.items()
        },
    }


def answer(route: str, body: bytes, partial: Callable[[str], object]) -> str:
    """The final reply, as JSON. SIGINT stops a search. If a network's file is not there yet, the reply `needs` it."""
    handler, stop = HANDLERS[route], Stop()
    signal.signal(signal.SIGINT, lambda *_: stop.set())

    def report(reply: object) -> None:
        partial(wire.encode(reply).decode())

    try:
        check_size(len(body), handler.max_bytes)
        reply = handler.read(body)
        if handler.searches:
            reply = reply(_engine, stop, report)
    except Exception as error:
        cause = error.__context__
        reply = {"needs": os.path.basename(cause.filename)} if isinstance(cause, FileNotFoundError) else failure(error)
    return wire.encode(reply).decode()
