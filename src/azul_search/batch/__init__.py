"""Values and best moves for many positions in one call, as NumPy arrays."""

from azul_search.batch.hints import Hints, HintsByAction, hint_batch
from azul_search.batch.values import Evaluations, evaluate_batch

__all__ = ["Evaluations", "Hints", "HintsByAction", "evaluate_batch", "hint_batch"]
