"""The network's inputs and weights as NumPy arrays. Playing never imports this."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from azul_core import Move, Position
from azul_core.machine.vector_paths import load
from azul_search.evaluation.evaluator import VERSION, Evaluator, stored_features
from azul_search.evaluation.netfile import Network

if TYPE_CHECKING:
    from azul_search.evaluation import _kernels, _value
else:
    _kernels = load("azul_search.evaluation._kernels")
    _value = load("azul_search.evaluation._value")

kernels = _kernels
BOARD_BLOCKS = _value.BOARD_BLOCKS
TABLE_BLOCKS = _value.TABLE_BLOCKS
MOVE_BLOCKS = _value.MOVE_BLOCKS

Shorts = NDArray[np.int16]


class Inputs(NamedTuple):
    first_seats: Shorts  # [position]: the seat of role 0, counted from 0
    leads: Shorts  # [position][role]
    boards: Shorts  # [position][role][slot]
    tables: Shorts  # [position][slot], padded with -1


def inputs_of(evaluator: Evaluator, positions: list[Position], players: int) -> Inputs:
    """On the gray wall they depend on the evaluator's policy, which tiles the full lines."""
    gray = positions[0].variant == "gray"
    rows = np.frombuffer(_value.inputs_of(evaluator, positions, players, gray), np.int16).reshape(len(positions), -1)
    first_seats, leads, boards, tables = np.hsplit(rows, np.cumsum([1, players, players * kernels.board_slots(gray)]))
    parts = first_seats[:, 0], leads, boards.reshape(len(rows), players, -1), tables
    return Inputs(*map(np.ascontiguousarray, parts))


def moves_of(evaluator: Evaluator, position: Position) -> tuple[list[Move], list[float], Shorts]:
    """The distinct moves, the mover's margin after each, and their features as [move][slot], padded with -1."""
    moves, margins, rows = _value.moves_of(evaluator, position)
    return moves, margins, np.frombuffer(rows, np.int16).reshape(-1, _value.MOVE_SLOTS)


def _layout(width: int) -> dict[str, tuple[tuple[int, ...], bool]]:
    """Each array of network.h in order: its shape, and whether it holds dense weights, as [input][output]."""
    return {
        "board_rows": ((kernels.BOARD_FEATURES, width), False),
        "role_weights": ((kernels.ROLES * width, kernels.HEAD), True),
        "table_rows": ((kernels.TABLE_FEATURES, kernels.HEAD), False),
        "hidden_weights": ((kernels.HEAD, kernels.HIDDEN), True),
        "hidden_bias": ((kernels.HIDDEN,), False),
        "output_weights": ((kernels.HIDDEN, kernels.OUTPUTS), True),
        "output_bias": ((kernels.OUTPUTS,), False),
        "move_weights": ((kernels.MOVE_FEATURES,), False),
    }


def quantised(arrays: dict[str, NDArray[np.float32]], variant: str, players: range) -> Network:
    width = arrays["board_rows"].shape[1]
    stored = zip(("board_rows", "table_rows", "move_weights"), stored_features(VERSION, variant, players), strict=True)
    arrays = arrays | {name: arrays[name][:count] for name, count in stored}
    parts = []
    for name, (shape, dense) in _layout(width).items():
        if dense:
            scaled = kernels.WEIGHT_ONE * arrays[name].reshape(-1, 2, shape[1]).swapaxes(1, 2)
        else:
            scaled = kernels.ACTIVATION_ONE * arrays[name]
        parts.append(np.rint(scaled).clip(-32767, 32767).astype(np.int16).tobytes())
    return Network(variant, players, width, b"".join(parts))


def dequantised(network: Network) -> dict[str, NDArray[np.float32]]:
    rest = np.frombuffer(bytes(network.weights()), np.int16).astype(np.float32)
    arrays: dict[str, NDArray[Any]] = {}
    for name, (shape, dense) in _layout(network.width).items():
        part, rest = np.split(rest, [int(np.prod(shape))])
        if dense:
            arrays[name] = part.reshape(-1, shape[1], 2).swapaxes(1, 2).reshape(shape) / kernels.WEIGHT_ONE
        else:
            arrays[name] = part.reshape(shape) / kernels.ACTIVATION_ONE
    return arrays
