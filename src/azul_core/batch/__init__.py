"""Many games at once, as NumPy arrays, with no Python call a move."""

from azul_core.batch.actions import Actions
from azul_core.batch.games import Batch, Phase, Results

__all__ = ["Actions", "Batch", "Phase", "Results"]
