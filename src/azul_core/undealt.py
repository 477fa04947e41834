"""Positions that wait for their first deal."""

from typing import Any

from azul_core.position import Position


def usual_factories(players: int) -> int:
    return len(Position.new(players, seed=0).factories)


def empty_table(players: int, factories: int, variant: Any, tiebreak: Any) -> Position:
    """A new game with every tile in the bag."""
    fields = {"variant": variant, "tiebreak": tiebreak, "factories": [""] * factories, "players": [{}] * players}
    return Position.from_dict(fields)


def before_deal(dealt: Position) -> Position:
    """The position with its factories' tiles back in the bag, and the marker in the center."""
    undone = {"factories": [""] * len(dealt.factories), "marker": None, "starter": None, "bag": None}
    return Position.from_dict(dealt.to_dict() | undone)
