"""A plain `azul hint POSITION --json`, without Click, whose import takes longer than all the rest of a quick hint.

This only recognises such a line, and hands each number to the API's argument of the same name. It has no default, range
or message of its own: any other line, and any number that the API refuses, is left to Click.
"""

import sys
from functools import partial

from azul_core import AzulError
from azul_search.cli.process import resume_collection

_LIMITS = {"--time-ms": "time_ms", "--nodes": "nodes", "--depth": "depth"}
_MOST_DIGITS = 18


def recognise(words: list[str]) -> tuple[str, dict[str, int]] | None:
    """The source and the limits, if the words after `azul` are `hint`, a source, --json and any limits."""
    if words[:1] != ["hint"] or "--json" not in words or sys.platform == "win32":  # there Click expands the words
        return None
    sources, limits, rest = [], {}, iter(words[1:])
    for word in rest:
        if word in _LIMITS:
            number = next(rest, "")
            if not (number.isascii() and number.isdigit() and len(number) <= _MOST_DIGITS):
                return None
            limits[_LIMITS[word]] = int(number)
        elif word == "-" or not word.startswith("-"):
            sources.append(word)
        elif word != "--json":
            return None
    return (sources[0], limits) if len(sources) == 1 else None


def run(source: str, given: dict[str, int]) -> bool | None:
    """Whether every position was answered, or None if this is left to Click after all."""
    _import_msgspec()
    from azul_search import Engine, Limits
    from azul_search.cli.hint_replies import print_replies

    try:
        limits = Limits(**given)  # type: ignore[arg-type]
    except AzulError:
        return None
    search = partial(Engine().hint, limits=limits)
    resume_collection()
    return print_replies(source, search)


def _import_msgspec() -> None:
    """It takes typing_extensions if that happens to be installed, for Pythons older than ours: a sixth of the time."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]  # how Python marks a module as missing
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]
