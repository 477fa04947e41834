"""How the engine plays at each level, from beginner to full strength."""

import random
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from azul_core import AzulError, Move, Position
from azul_search.limits import Limits
from azul_search.request import SearchRequest, effect
from azul_search.results import Evaluation, Hint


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
    if isinstance(name, str) and name.strip().lower() in LEVELS:
        return LEVELS[name.strip().lower()]
    raise AzulError("bad_request", "/level", f"There is no level {name!r:.40}. The levels are {', '.join(LEVELS)}.")


def limits_of(level: Level, players: int) -> Limits | None:
    return Limits(nodes=level.playouts) if level.playouts and players > 2 else level.limits


def hint_at(
    level: Level, request: SearchRequest, search: Callable[..., Hint], evaluate: Callable[[Position], Evaluation]
) -> Hint:
    """The level's move, and after it the best of the others. The request's limits can only cut its search short.

    `search` takes limits, `top`, `only` and `progress`, as a hint does.
    """
    position, moves = request.position, request.only or request.position.legal_moves()
    own = limits_of(level, position.player_count)
    most = own or Limits(depth=1)
    limits = Limits(most.time_ms, _least(most.nodes, request.nodes), _least(most.depth, request.depth))
    if own and own.time_ms:
        return search(limits, top=request.top, only=request.only)
    # The move is found by itself, so that `top` does not change it.
    found = search(limits, only=request.only if own else [_glance(level, position, moves, request.seed, evaluate)])
    played = effect(position, found.best)
    if request.top > 1 and (others := [move for move in moves if effect(position, move) != played]):
        rest = search(limits, top=request.top - 1, only=others, progress=None)
        found = replace(
            found,
            moves=found.moves + rest.moves,
            exact=found.exact and rest.exact,
            round_solved=found.round_solved and rest.round_solved,
            nodes=found.nodes + rest.nodes,
        )
    return found


def _least(first: int | None, second: int | None) -> int | None:
    return second if first is None else first if second is None else min(first, second)


def _glance(
    level: Level, position: Position, moves: list[Move], seed: int, evaluate: Callable[[Position], Evaluation]
) -> Move:
    # Seeded by the player's own view, so that one seed serves a whole game and a beginner stays blind to the others.
    rng = random.Random(f"{seed} {position.factories} {position.center} {position.boards[position.to_move - 1]}")

    def worth(move: Move) -> float:
        if level.blocks:
            points = evaluate(position.play(move)).margins[position.to_move - 1]
        else:
            points = _own_points(position, move)
        return points + rng.gauss(0, level.noise)

    return max(moves, key=worth)


def _own_points(position: Position, move: Move) -> float:
    seat = position.to_move
    after = position._play_untiled(move)
    tally = after.tally(seat)
    board = after.boards[seat - 1]
    gained = sum(placement.points for placement in tally.placements) - tally.floor
    return board.score + gained + _POINTS_PER_LINE_TILE * sum(map(len, board.lines))
