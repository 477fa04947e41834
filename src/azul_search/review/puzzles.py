"""Finds puzzles in games that the engine plays against itself."""

import random
from collections.abc import Iterator
from contextlib import suppress

from azul_core import AzulError, Position
from azul_core.position import ROUND_LIMIT
from azul_search.clock import Stop
from azul_search.engine import Engine, effect
from azul_search.limits import Limits
from azul_search.results import Hint, is_clear
from azul_search.review.analyst import Analyst, Stopped, analyst_for
from azul_search.review.drills import Deck, Drill, with_drills

LEAST_LEAD = 0.10  # in win chance over every other move: any other is then a mistake
LEAST_MOVES = 6
MOST_GAMES = 40
_PLAY = Limits(nodes=1_000)
_GLANCE = Limits(depth=1)
_EFFORTS = (0.1, 1, 6)  # a position must pass each search in turn


def add_puzzle(
    deck: Deck, seed: int, limits: Limits | None = None, *, engine: Engine | None = None, stop: Stop | None = None
) -> Deck:
    """Adds, as the last drill, a new position of 2 players whose best move is clear but not seen one move ahead.

    If `stop` is set first, the deck comes back as it was.
    """
    analyst, rng = analyst_for(limits, engine, stop, 1, 0), random.Random(seed)
    known = {drill.position for drill in deck.drills}
    with suppress(Stopped):
        for _ in range(MOST_GAMES):
            positions = list(_game(analyst, rng))
            rng.shuffle(positions)
            for position in positions:
                if position.to_line() not in known and (puzzle := _puzzle(analyst, position)):
                    return with_drills(deck, [puzzle])
        raise AzulError("bad_request", "/limits", f"{MOST_GAMES} games held no clear puzzle. Give the searches more")
    return deck


def _game(analyst: Analyst, rng: random.Random) -> Iterator[Position]:
    position = Position.new(seed=rng.getrandbits(64))
    while position.phase != "over" and position.round <= ROUND_LIMIT:
        if position.phase == "deal":
            position = position.deal(seed=rng.getrandbits(64))
        else:
            yield position
            position = position.play(analyst.search_with(_PLAY, position).best)


def _puzzle(analyst: Analyst, position: Position) -> Drill | None:
    if len({effect(position, move) for move in position.legal_moves()}) < LEAST_MOVES:
        return None
    obvious = effect(position, analyst.search_with(_GLANCE, position).best)
    for effort in _EFFORTS:
        hint = analyst.search(position, effort=effort, top=2)
        if _lead(hint) < LEAST_LEAD or effect(position, hint.best) == obvious:
            return None
    if not is_clear(*hint.moves[:2]):
        return None
    return Drill(position=position.to_line(), best=hint.best, loss=round(_lead(hint), 4))


def _lead(hint: Hint) -> float:
    return hint.moves[0].win - hint.moves[1].win if len(hint.moves) > 1 else 0
