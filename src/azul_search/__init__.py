"""The Azul engine: the best move from any position."""

from importlib import import_module

__version__ = "1.0.0"
__all__ = ["Candidate", "Engine", "Evaluation", "Hint", "Interrupted", "Limits", "Stop", "explain", "hint"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from azul_search.clock import Stop
    from azul_search.engine import Engine, hint
    from azul_search.limits import Limits
    from azul_search.reasons import explain
    from azul_search.results import Candidate, Evaluation, Hint, Interrupted
else:
    # A name is imported when it is first used, so that each command pays only for what it needs.
    _HOMES = {"Stop": "clock", "Engine": "engine", "hint": "engine", "Limits": "limits", "explain": "reasons"}

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'results')}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
