"""A player that is the user's own Python function."""

from collections.abc import Callable
from functools import cache

from azul_core import Move, Position
from azul_core.batch import Actions
from azul_core.notation.spelling import integer

Policy = Callable[[Position], Move | str | int]  # a move, its text, or its action

_actions = cache(Actions)


def move_of(position: Position, chosen: Move | str | int) -> Move:
    """Refuses a move that is not legal."""
    if (action := integer(chosen)) is not None:
        kind = _actions(position.player_count, variant=position.variant, factory_count=len(position.factories))
        chosen = kind.move(action)
    position.play(move := Move.parse(chosen))  # type: ignore[arg-type]
    return move
