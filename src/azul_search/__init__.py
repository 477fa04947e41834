"""The Azul engine: the best move from any position."""

from azul_search.clock import Stop
from azul_search.comparison import compare
from azul_search.engine import Engine, hint
from azul_search.limits import Limits
from azul_search.reasons import explain
from azul_search.reasons.differences import Comparison
from azul_search.results import Candidate, Evaluation, Hint, Interrupted

__version__ = "1.2.0"
__all__ = [
    "Candidate",
    "Comparison",
    "Engine",
    "Evaluation",
    "Hint",
    "Interrupted",
    "Limits",
    "Stop",
    "compare",
    "explain",
    "hint",
]
