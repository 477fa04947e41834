"""What a position is worth with no search: by a network, or by the hand-made formula."""

import os
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from azul_core import AzulError, Position
from azul_core.machine.vector_paths import load
from azul_search.evaluation.evaluator import Evaluator, Weights
from azul_search.evaluation.netfile import Network, read_network

if TYPE_CHECKING:
    from azul_search.evaluation import _value
else:
    _value = load("azul_search.evaluation._value")

outlook_of = _value.outlook_of
noisy_move = _value.noisy_move


def shipped_name(variant: str, players: int) -> str:
    return f"{variant}-{'2' if players == 2 else '3-4'}.aznet"


class _Choice(NamedTuple):
    """What evaluates one kind of game."""

    weights: Weights | None  # None: the hand-made formula
    confidence: float


@cache
def _shipped(name: str) -> _Choice:
    network = read_network(os.path.join(os.path.dirname(__file__), "networks", name))
    return _Choice(network.weights(), network.confidence)


class Evaluators:
    """Hands out an evaluator for each thread and kind of game, and keeps them warm for the next search."""

    def __init__(self, network: Network | None = None, *, handmade: bool = False, hash_mb: int = 0) -> None:
        self._network, self._hash_mb = network, hash_mb
        self.handmade = handmade
        self._chosen: dict[tuple[str, int], _Choice] = {}
        self._made: dict[tuple[str, int, int], Evaluator] = {}

    def get(self, position: Position, thread: int = 0) -> Evaluator:
        key = (position.variant, position.player_count, thread)
        if key not in self._made:
            self._made[key] = Evaluator(*self._choice(position), self._hash_mb)
        return self._made[key]

    def _choice(self, position: Position) -> _Choice:
        kind = position.variant, position.player_count
        if kind not in self._chosen:
            self._chosen[kind] = self._choose(*kind)
        return self._chosen[kind]

    def _choose(self, variant: str, players: int) -> _Choice:
        if self.handmade:
            return _Choice(None, 1)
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
        return _Choice(own.weights(), own.confidence)
