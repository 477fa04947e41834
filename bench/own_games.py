"""The engine's games against itself, with no random moves."""

import random
from functools import cache
from typing import Any

from azul_core import ROUND_LIMIT, Position
from azul_search import Engine, Hint, Limits


@cache
def engine_for(network: str | None = None, evaluation: Any = "network") -> Engine:
    return Engine(network=network, evaluation=evaluation)


def play_game(engine: Engine, players: int, variant: str, nodes: int, name: str) -> tuple[list[Hint], Position]:
    """Each move's hint, and the last position. The name decides the deals."""
    dice = random.Random(name)
    position, hints = Position.new(players, variant=variant, seed=dice.getrandbits(31)), []
    while position.phase != "over" and position.round <= ROUND_LIMIT:
        if position.phase == "deal":
            position = position.deal(seed=dice.getrandbits(31))
        else:
            hints.append(engine.hint(position, Limits(nodes=nodes), seed=dice.getrandbits(31)))
            position = position.play(hints[-1].best)
    return hints, position
