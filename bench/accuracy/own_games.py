"""The engine's games against itself, with no random moves."""

import random
from functools import cache
from typing import Any

from azul_core import Move, Position
from azul_search import Engine, Hint, Limits
from azul_search.play.games import turns


@cache
def engine_for(network: str | None = None, evaluation: Any = "network") -> Engine:
    return Engine(network=network, evaluation=evaluation)


def play_game(engine: Engine, players: int, variant: str, nodes: int, name: str) -> tuple[list[Hint], Position]:
    """Each move's hint, and the last position. The name decides the deals."""
    dice = random.Random(name)
    hints: list[Hint] = []

    def choose(position: Position) -> Move:
        hints.append(engine.hint(position, Limits(nodes=nodes), seed=dice.getrandbits(31)))
        return hints[-1].best

    start = Position.new(players, variant=variant, seed=dice.getrandbits(31))
    *_, last = turns(start, choose, lambda _: dice.getrandbits(31))
    return hints, last.after
