"""How the engine plays at each level, from beginner to full strength."""

from typing import NamedTuple

from msgspec.structs import replace

from azul_core import AzulError
from azul_search.evaluation import noisy_move
from azul_search.evaluation.evaluator import Evaluator
from azul_search.limits import Limits
from azul_search.request import Search, SearchRequest, move_key
from azul_search.results import Hint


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


def find_level(name: object, limits: Limits | None = None) -> Level:
    """`limits` are those that it was asked for with."""
    if not isinstance(name, str) or name.strip().lower() not in LEVELS:
        message = f"There is no level {name!r:.40}. The levels are {', '.join(LEVELS)}."
        raise AzulError("bad_request", "/level", message)
    if limits and limits.infinite:
        raise AzulError("bad_request", "/infinite", "infinite cannot be given with a level")
    return LEVELS[name.strip().lower()]


def limits_of(level: Level, players: int) -> Limits | None:
    return Limits(nodes=level.playouts) if level.playouts and players > 2 else level.limits


def hint_at(level: Level, request: SearchRequest, search: Search, evaluator: Evaluator) -> Hint:
    """The level's move, and after it the best of the others. The request's limits can only cut its search short."""
    position, moves = request.position, request.only or request.position.legal_moves()
    own = limits_of(level, position.player_count)
    if own and own.time_ms:
        request.clock.shorten(own.time_ms)
        return search(request)
    most = own or Limits(depth=1)
    nodes, depth = _least(most.nodes, request.nodes), _least(most.depth, request.depth)
    request = replace(request, nodes=nodes, depth=depth, saves_time=False)
    only = request.only if own else [noisy_move(evaluator, position, moves, level.noise, level.blocks, request.seed)]
    found = search(replace(request, only=only, top=1))  # by itself, so that `top` does not change the move
    others = [move for move in moves if request.top > 1 and move_key(position, move) != move_key(position, found.best)]
    if not others:
        return found
    distinct = list({move_key(position, move): move for move in reversed(others)}.values())[::-1]
    rest = search(replace(request, only=distinct, top=request.top - 1, clock=request.clock.silent()))
    return replace(
        found,
        moves=found.moves + rest.moves,
        exact=found.exact and rest.exact,
        round_solved=found.round_solved and rest.round_solved,
        nodes=found.nodes + rest.nodes,
        time_ms=rest.time_ms,
    )


def _least(first: int | None, second: int | None) -> int | None:
    return second if first is None else first if second is None else min(first, second)
