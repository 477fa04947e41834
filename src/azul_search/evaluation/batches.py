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
SPACE_BLOCKS = _value.SPACE_BLOCKS
COLOUR_BLOCKS = _value.COLOUR_BLOCKS
BOARD_BLOCKS = _value.BOARD_BLOCKS
TABLE_BLOCKS = _value.TABLE_BLOCKS
MOVE_BLOCKS = _value.MOVE_BLOCKS
BOARD_LAYER_VERSION = 3  # a network with a board layer needs no later format

Shorts = NDArray[np.int16]
Floats = NDArray[np.float32]
Replay = tuple[Position, tuple[Move | Position, ...], bytes]  # a game, as _value.lessons_of() takes it


class Inputs(NamedTuple):
    first_seats: Shorts  # [position]: the seat of role 0, counted from 0
    leads: Shorts  # [position][role]
    boards: Shorts  # [position][role][slot]
    tables: Shorts  # [position][slot]: any features of the colours, then the table's, padded with -1


def _inputs(evaluator: Evaluator, kind: Position, rows: bytearray, brief: bool = False) -> Inputs:
    players, (board, columns) = kind.player_count, _value.columns_of(evaluator, kind, brief)
    cells = np.frombuffer(rows, np.int16).reshape(-1, columns)
    first_seats, leads, boards, tables = np.hsplit(cells, np.cumsum([1, players, players * board]))
    return Inputs(first_seats[:, 0], leads, boards.reshape(len(cells), players, board), tables)


def inputs_of(evaluator: Evaluator, positions: list[Position]) -> Inputs:
    """On the gray wall they depend on the evaluator's policy, which tiles the full lines."""
    return _inputs(evaluator, positions[0], _value.inputs_of(evaluator, positions, positions[0]))


def lessons_of(
    evaluator: Evaluator, games: list[Replay], traces: dict[str, float], strides: tuple[int, int], seed: int
) -> list[tuple[Inputs, Floats]]:
    """Of the round ends, then of other positions in full and in brief. Targets are [position][win or margin][seat]."""
    kind = games[0][0]
    return [
        (
            _inputs(evaluator, kind, lessons.rows, brief=at == 2),
            np.frombuffer(lessons.targets, np.float32).reshape(-1, 2, kernels.ROLES)[..., : kind.player_count],
        )
        for at, lessons in enumerate(_value.lessons_of(evaluator, games, kind, traces, strides, seed))
    ]


def moves_of(evaluator: Evaluator, position: Position) -> tuple[list[Move], list[float], Shorts]:
    """The distinct moves, the mover's margin after each, and their features as [move][slot], padded with -1."""
    moves, margins, rows = _value.moves_of(evaluator, position)
    return moves, margins, np.frombuffer(rows, np.int16).reshape(-1, _value.MOVE_SLOTS)


def layout(width: int) -> dict[str, tuple[int, ...]]:
    """Each array of network.h in order, and its shape. Dense weights end in [input][output]."""
    spaces, head = kernels.SPACE_WIDTH, kernels.HEAD
    board_layer = {"board_rows": (kernels.BOARD_FEATURES, width), "role_weights": (kernels.ROLES * width, head)}
    wall = {
        "space_rows": (kernels.SPACE_FEATURES, spaces),
        "space_weights": (kernels.SPACE_LAYERS, kernels.MATRICES, spaces, spaces),
        "space_bias": (kernels.SPACE_LAYERS, spaces),
        "need_weights": (spaces, kernels.WHOLE),
        "need_bias": (kernels.BLOCK,),
        "whole_weights": (spaces, kernels.WHOLE),
        "whole_bias": (kernels.BLOCK,),
        "colour_rows": (kernels.COLOUR_FEATURES, head),
        "rival_weights": (kernels.ROLES * kernels.NEEDS, head),
        "contest_weights": (head, head),
        "board_weights": (kernels.ROLES * kernels.WHOLE, head),
    }
    return (board_layer if width else wall) | {
        "table_rows": (kernels.TABLE_FEATURES, head),
        "hidden_weights": (head, kernels.HIDDEN),
        "hidden_bias": (kernels.HIDDEN,),
        "output_weights": (kernels.HIDDEN, kernels.OUTPUTS),
        "output_bias": (kernels.OUTPUTS,),
        "move_weights": (kernels.MOVE_FEATURES,),
    }


def is_dense(name: str) -> bool:
    return name.endswith("_weights") and name != "move_weights"


def quantised(arrays: dict[str, Floats], variant: str, players: range) -> Network:
    width = arrays["board_rows"].shape[1] if "board_rows" in arrays else 0
    version = BOARD_LAYER_VERSION if width else VERSION
    counts = stored_features(version, variant, players)
    stored, parts = dict(zip(("board_rows", "table_rows", "move_weights"), counts, strict=True)), []
    for name, shape in layout(width).items():
        if is_dense(name):
            scaled = kernels.WEIGHT_ONE * arrays[name].reshape(-1, 2, shape[-1]).swapaxes(1, 2)
        else:
            scaled = kernels.ACTIVATION_ONE * arrays[name][: stored.get(name)]
        parts.append(np.rint(scaled).clip(-32767, 32767).astype(np.int16).tobytes())
    return Network(variant, players, width, b"".join(parts), version=version)


def dequantised(network: Network) -> dict[str, Floats]:
    rest = np.frombuffer(bytes(network.weights()), np.int16).astype(np.float32)
    arrays: dict[str, NDArray[Any]] = {}
    for name, shape in layout(network.width).items():
        part, rest = np.split(rest, [int(np.prod(shape))])
        if is_dense(name):
            arrays[name] = part.reshape(-1, shape[-1], 2).swapaxes(1, 2).reshape(shape) / kernels.WEIGHT_ONE
        else:
            arrays[name] = part.reshape(shape) / kernels.ACTIVATION_ONE
    return arrays
