"""How the engine plays at each level, from beginner to full strength."""

import random
from typing import NamedTuple

from azul_core import AzulError, Move, Position, WrongPhase
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import Limits


class Level(NamedTuple):
    description: str
    limits: Limits | None = None  # without them the level looks one move ahead
    playouts: int | None = None  # replaces the limits with 3 or 4 players, where a node is a far dearer playout
    noise: float = 0.0  # standard deviation, in points, of its error on each move's worth
    blocks: bool = True  # whether it looks at the other boards at all


# Weakest first.
LEVELS: dict[str, Level] = {
    "beginner": Level("Minds its own board and never blocks", noise=3.0, blocks=False),
    "easy": Level("Looks one move ahead, and often misjudges", noise=2.0),
    "medium": Level("Looks one move ahead, and seldom misjudges", noise=0.5),
    "hard": Level("Searches a few moves ahead", Limits(nodes=1_000), playouts=400),
    "expert": Level("Searches most of a round", Limits(nodes=30_000), playouts=3_000),
    "full": Level("Full strength, a second a move", Limits(time_ms=1_000)),
}

_POINTS_PER_LINE_TILE = 0.5  # what a beginner thinks that a tile on a pattern line is worth


def find_level(name: object) -> Level:
    if isinstance(name, str) and name in LEVELS:
        return LEVELS[name]
    raise AzulError("bad_request", "/level", f"There is no level {name!r:.40}. The levels are {', '.join(LEVELS)}.")


def limits_of(level: Level, players: int) -> Limits | None:
    return Limits(nodes=level.playouts) if level.playouts and players > 2 else level.limits


def choose(engine: Engine, position: Position, level: str, seed: int = 0, *, stop: Stop | None = None) -> Move:
    """The move that a level plays. Below full strength, the same position and seed give the same move."""
    settings = find_level(level)
    if limits := limits_of(settings, position.player_count):
        return engine.hint(position, limits, seed=seed, stop=stop).best
    moves = position.legal_moves()
    if not moves:
        raise WrongPhase("", f"There is no move to make in phase {position.phase}.")
    # Seeded by the player's own view, so that one seed serves a whole game and a beginner stays blind to the others.
    rng = random.Random(f"{seed} {position.factories} {position.center} {position.boards[position.to_move - 1]}")

    def worth(move: Move) -> float:
        if settings.blocks:
            points = engine.evaluate(position.play(move)).margins[position.to_move - 1]
        else:
            points = _own_points(position, move)
        return points + rng.gauss(0, settings.noise)

    return max(moves, key=worth)


def _own_points(position: Position, move: Move) -> float:
    seat = position.to_move
    after = position._play_untiled(move)
    tally = after.tally(seat)
    board = after.boards[seat - 1]
    gained = sum(placement.points for placement in tally.placements) - tally.floor
    return board.score + gained + _POINTS_PER_LINE_TILE * sum(map(len, board.lines))
