"""The engine as an opponent."""

from azul_core import Move, Position
from azul_search.clock import Stop
from azul_search.engine import Engine


def choose(engine: Engine, position: Position, level: str, seed: int = 0, *, stop: Stop | None = None) -> Move:
    """The move that a level plays. Below full strength, the same position and seed give the same move."""
    return engine.hint(position, level=level, seed=seed, stop=stop).best
