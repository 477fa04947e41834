"""Many positions as one array, with the bytes of a compiled state in each row."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from azul_core.errors import AzulError, within
from azul_core.machine.vector_paths import load
from azul_core.position import Position

if TYPE_CHECKING:
    from azul_core.batch import _batch
else:
    _batch = load("azul_core.batch._batch")

compiled = _batch
States = NDArray[np.uint8]


def rules_of(position: Position) -> dict[str, Any]:
    return {
        "players": position.player_count,
        "variant": position.variant,
        "tiebreak": position.tiebreak,
        "factory_count": len(position.factories),
    }


def empty_states(count: int) -> States:
    return np.empty((count, _batch.STATE_BYTES), np.uint8)


def position_at(states: States, index: int) -> Position:
    return _batch.position_of(states[index])


def states_of(positions: list[Any]) -> States:
    """Takes each position in any of its forms, and refuses positions that do not share their rules."""
    if not positions:
        raise AzulError("bad_request", "/positions", "A batch needs at least one position")
    states = empty_states(len(positions))
    if _batch.copy_states(positions, states) is None:
        return states
    parsed = []
    for index, given in enumerate(positions):
        with within(f"/positions/{index}", f"Item {index}"):
            parsed.append(Position.parse(given))
    if (odd := _batch.copy_states(parsed, states)) is None:
        return states
    message = f"Item {odd} has the rules {rules_of(parsed[odd])}, but item 0 has {rules_of(parsed[0])}"
    raise AzulError("bad_request", f"/positions/{odd}", message)
