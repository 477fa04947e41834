"""Other values for the searches' constants, by name, so that a match can try them without a rebuild."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from azul_core import AzulError
from azul_core.notation import spelling

Constants = TypeVar("Constants", bound=msgspec.Struct)
Overrides = tuple[tuple[str, float], ...]  # with such names as "alphabeta.history_bonus"


def tuned(usual: Constants, search: str, overrides: Overrides) -> Constants:
    values = msgspec.structs.asdict(usual)
    for key, value in overrides:
        owner, _, name = key.partition(".")
        if owner != search:
            continue
        if name not in values:
            message = f"{search} has no constant {spelling.shown(name)}. {spelling.nearest(name, values)}"
            raise AzulError("bad_request", f"/{key}", message)
        try:
            usual = msgspec.convert(msgspec.structs.asdict(usual) | {name: value}, type(usual))
        except msgspec.ValidationError as error:
            cause = str(error).partition(" - at")[0]
            raise AzulError("bad_request", f"/{key}", f"{key} cannot be {value}. {cause}") from None
    return usual


def check_overrides(searches: Mapping[str, msgspec.Struct], overrides: Overrides) -> None:
    for key, _ in overrides:
        spelling.word(key.partition(".")[0], tuple(searches), f"/{key}", "What stands before the dot", "bad_request")
    for search, usual in searches.items():
        tuned(usual, search, overrides)
