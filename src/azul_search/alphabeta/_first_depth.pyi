from collections.abc import Callable

from azul_core import Position
from azul_search.evaluation import Evaluators
from azul_search.results import Hint

class FirstDepth:
    def __init__(self, evaluators: Evaluators, errors: Callable[..., tuple[float, float]]) -> None: ...
    def hint(self, position: Position) -> Hint | None: ...
