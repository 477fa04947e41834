from typing import Any

from numpy.typing import NDArray

from azul_core.batch.states import States
from azul_search.evaluation.evaluator import Evaluator

def have_moves(states: States, out: NDArray[Any]) -> None: ...
def values(evaluator: Evaluator, states: States, wins: NDArray[Any], margins: NDArray[Any]) -> None: ...
def alphabeta_moves(
    evaluator: Evaluator,
    states: States,
    codes: NDArray[Any],
    wins: NDArray[Any],
    margins: NDArray[Any],
) -> None: ...
def mcts_moves(
    constants: dict[str, Any],
    evaluator: Evaluator,
    states: States,
    codes: NDArray[Any],
    wins: NDArray[Any],
    margins: NDArray[Any],
) -> None: ...
def noisy_moves(
    evaluator: Evaluator, noise: float, blocks: bool, states: States, seeds: NDArray[Any], codes: NDArray[Any]
) -> None: ...
def random_moves(states: States, seeds: NDArray[Any], codes: NDArray[Any]) -> None: ...
