import numpy as np
from numpy.typing import NDArray

ACTIVATION_ONE: int
ACTIVATION_MAX: int
WEIGHT_ONE: int
BOARD_FEATURES: int
TABLE_FEATURES: int
MOVE_FEATURES: int
SPACE_FEATURES: int
COLOUR_FEATURES: int
COLOUR_SLOTS: int
SPACE_WIDTH: int
SPACE_LAYERS: int
SPACE_MAX: int
MATRICES: int
NEEDS: int
WHOLE: int
GAIN_POINTS: float
DOUBT: float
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

def sum_spaces(weights: NDArray[np.float32], boards: NDArray[np.int16], /) -> NDArray[np.float32]: ...
def spread_spaces(
    weights: NDArray[np.float32], boards: NDArray[np.int16], slopes: NDArray[np.float32], /
) -> NDArray[np.float32]: ...
def sum_rows(rows: NDArray[np.float32], features: NDArray[np.int16], /) -> NDArray[np.float32]: ...
def spread_rows(sums: NDArray[np.float32], features: NDArray[np.int16], rows: int, /) -> NDArray[np.float32]: ...
