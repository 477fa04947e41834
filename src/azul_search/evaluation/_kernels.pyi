import numpy as np
from numpy.typing import NDArray

ACTIVATION_ONE: int
ACTIVATION_MAX: int
WEIGHT_ONE: int
BOARD_FEATURES: int
TABLE_FEATURES: int
MOVE_FEATURES: int
BLOCK: int
MAX_WIDTH: int
ROLES: int
HEAD: int
HIDDEN: int
OUTPUTS: int
RESIDUALS: int
TILTS: int
SHARPNESS: int
RESIDUAL_POINTS: float
LEAST_SHARPNESS: float
USUAL_ROOT: float
ROOT_STEP: float

def outputs(
    weights: NDArray[np.int16], width: int, boards: NDArray[np.int16], tables: NDArray[np.int16], /
) -> NDArray[np.int16]: ...
def board_slots(gray: bool, /) -> int: ...
def sum_rows(rows: NDArray[np.float32], features: NDArray[np.int16], /) -> NDArray[np.float32]: ...
def spread_rows(sums: NDArray[np.float32], features: NDArray[np.int16], rows: int, /) -> NDArray[np.float32]: ...
