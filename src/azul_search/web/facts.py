"""What the page must know before it can draw. The rules are read off the game, so that they stay written once."""

from collections.abc import Callable, Iterator
from itertools import count, pairwise
from typing import Any, TypeVar

import azul_search
from azul_core import AzulError, Position, Tally
from azul_core.position import BONUSES
from azul_core.values import COLOUR_NAMES, COLOURS
from azul_search.limits import DEFAULT_ROLLOUT_GAMES, MAX_ROLLOUT_GAMES
from azul_search.play.levels import LEVELS
from azul_search.reasons.kinds import KIND_ADVICE, KIND_NAMES
from azul_search.review.wording import MARKS

T = TypeVar("T")


def about() -> dict[str, Any]:
    floor_totals = [0, *_while_allowed(1, lambda tiles: _tally({"floor": "B" * tiles}).floor)]
    openings = list(_while_allowed(2, Position.new))
    return {
        "version": azul_search.__version__,
        "colours": COLOUR_NAMES,
        "wall": [_wall_row(line) for line in range(1, len(COLOURS) + 1)],
        "floor": [more - less for less, more in pairwise(floor_totals) if more > less],
        "factories": {str(opening.player_count): len(opening.factories) for opening in openings},
        "max_factories": len(list(_while_allowed(1, lambda factories: Position.new(factory_count=factories)))),
        "factory_size": len(openings[0].factories[0]),
        "bonuses": BONUSES,
        "levels": {name: level.description for name, level in LEVELS.items()},
        "marks": MARKS,
        "kinds": KIND_NAMES,
        "advice": KIND_ADVICE,
        "rollout_games": {"first": DEFAULT_ROLLOUT_GAMES, "most": MAX_ROLLOUT_GAMES},
    }


def _while_allowed(first: int, make: Callable[[int], T]) -> Iterator[T]:
    try:
        yield from map(make, count(first))
    except AzulError:
        return


def _tally(board: dict[str, Any]) -> Tally:
    return Position.from_dict({"factories": ["R"], "players": [board, {}]}).tally(1)


def _wall_row(line: int) -> str:
    def column(colour: str) -> int:
        lines = [colour * line if each == line else "" for each in range(1, len(COLOURS) + 1)]
        return _tally({"lines": lines}).placements[0].column or 0

    return "".join(sorted(COLOURS, key=column))
