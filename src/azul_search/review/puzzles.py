"""Finds puzzles in games that the engine plays against itself."""

import random
from contextlib import suppress
from typing import Unpack

from azul_core import AzulError, Move, Position
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import Limits, NamedLimits, check_limits
from azul_search.play.games import turns
from azul_search.request import move_key
from azul_search.results import Hint, is_clear
from azul_search.review.analyst import Analyst, Stopped, analyst_for
from azul_search.review.credit import distinct_moves
from azul_search.review.drills import Deck, Drill, with_drills
from azul_search.review.moves import LEAST_CHOICES

LEAST_LEAD = 0.10  # in win chance over every other move: any other is then a mistake
MOST_GAMES = 40
_PLAY = Limits(nodes=1_000)
_ONE_MOVE_AHEAD = Limits(depth=1)
_EFFORTS = (0.1, 1, 6)  # a position must pass each search in turn


def add_puzzle(
    deck: Deck,
    seed: int,
    limits: Limits | None = None,
    *,
    engine: Engine | None = None,
    stop: Stop | None = None,
    **named: Unpack[NamedLimits],
) -> Deck:
    """Adds, as the last drill, a new position of 2 players whose best move is clear but not seen one move ahead.

    If `stop` is set first, the deck comes back as it was.
    """
    analyst, rng = analyst_for(check_limits(limits, named), engine, stop, 1, 0), random.Random(seed)
    known = {drill.position for drill in deck.drills}
    with suppress(Stopped):
        for _ in range(MOST_GAMES):
            positions = _game(analyst, rng)
            rng.shuffle(positions)
            for position in positions:
                if position.to_line() not in known and (puzzle := _puzzle(analyst, position)):
                    return with_drills(deck, [puzzle])
        raise AzulError("bad_request", "/limits", f"{MOST_GAMES} games held no clear puzzle. Give the searches more")
    return deck


def _game(analyst: Analyst, rng: random.Random) -> list[Position]:
    seed = rng.getrandbits(64)
    played = turns(Position.new(seed=seed), lambda position: analyst.search_with(_PLAY, position).best, seed)
    return [before for before, step, _ in played if isinstance(step, Move)]


def _puzzle(analyst: Analyst, position: Position) -> Drill | None:
    if len(distinct_moves(position)) < LEAST_CHOICES:
        return None
    obvious = move_key(position, analyst.search_with(_ONE_MOVE_AHEAD, position).best)
    for effort in _EFFORTS:
        hint = analyst.search(position, effort=effort, top=2)
        if _lead(hint) < LEAST_LEAD or move_key(position, hint.best) == obvious:
            return None
    if not is_clear(*hint.moves[:2]):
        return None
    return Drill(position=position.to_line(), best=hint.best, loss=round(_lead(hint), 4))


def _lead(hint: Hint) -> float:
    return hint.moves[0].win - hint.moves[1].win if len(hint.moves) > 1 else 0
