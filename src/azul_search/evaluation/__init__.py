"""What a position is worth with no search: by a network, or by the hand-made formula."""

import os
from functools import cache
from typing import TYPE_CHECKING

from azul_core import AzulError, Position
from azul_core.paths import load
from azul_search.evaluation.judge import Evaluator, Weights
from azul_search.evaluation.netfile import Network, read_network

if TYPE_CHECKING:
    from azul_search.evaluation import _value
else:
    _value = load("azul_search.evaluation._value")

outlook_of = _value.outlook_of
outlook_after_deals = _value.outlook_after_deals


def shipped_name(variant: str, players: int) -> str:
    return f"{variant}-{'2' if players == 2 else '3-4'}.aznet"


@cache
def _shipped(name: str) -> Weights:
    return read_network(os.path.join(os.path.dirname(__file__), "networks", name)).weights()


class Evaluators:
    """Hands out an evaluator for each thread and kind of game, and keeps them warm for the next search."""

    def __init__(self, network: Network | None = None, *, handmade: bool = False) -> None:
        self._network = network
        self._handmade = handmade
        self._made: dict[tuple[str, int, int], Evaluator] = {}

    def get(self, position: Position, thread: int = 0) -> Evaluator:
        key = (position.variant, position.player_count, thread)
        if key not in self._made:
            self._made[key] = Evaluator(self._weights(*key[:2]))
        return self._made[key]

    def _weights(self, variant: str, players: int) -> Weights | None:
        if self._handmade:
            return None
        own = self._network
        if own is None:
            return _shipped(shipped_name(variant, players))
        if not own.plays(variant, players):
            raise AzulError(
                "bad_request",
                "/position",
                f"The network is for {' or '.join(map(str, own.players))} players on the {own.variant} wall, "
                f"but this game has {players} on the {variant} wall",
            )
        return own.weights()
