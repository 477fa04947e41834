"""One side of a match, as people type it: `nodes=2000,network=FILE`, `greedy`, `time_ms=50,command=PROGRAM`."""

import re
from typing import Any

import msgspec

from azul_core import AzulError
from azul_core.notation import spelling
from azul_search.limits import Limits
from azul_search.overrides import Overrides
from azul_search.play.levels import LEVELS
from azul_search.play.policies import Policy

DEFAULT_LIMITS = Limits(time_ms=100)

_LIMITS = ("time_ms", "nodes", "depth")
_CLOCK = ("clock_ms", "increment_ms")
_TIMES = ("time_ms", *_CLOCK)
_SEARCH = (*_LIMITS, "algorithm", "threads")
_ENGINE = ("evaluation", "network", "hash")
_NUMBERS = (*_LIMITS, *_CLOCK, "threads", "hash")
# Each special player, and what it can be told besides a clock.
_KINDS = {"command": _SEARCH, "level": _ENGINE, "greedy": _ENGINE, "random": ()}
_SETTINGS = (*_SEARCH, *_CLOCK, *_ENGINE, *_KINDS)
_FIRST_SETTING = re.compile(r"\s*((greedy|random)\s*(,|$)|[\w-]+(\.\w+)?\s*=)", re.IGNORECASE)
_COMMAND = re.compile(r"(?:^|,)\s*command\s*=", re.IGNORECASE)


class Side(msgspec.Struct, frozen=True, omit_defaults=True):
    time_ms: int | float | None = None
    nodes: int | None = None
    depth: int | None = None
    clock_ms: int | float | None = None
    increment_ms: int | float | None = None
    algorithm: str | None = None
    threads: int | None = None
    evaluation: str | None = None
    network: str | None = None
    hash: int | None = None
    level: str | None = None
    greedy: bool = False
    random: bool = False
    constants: Overrides = ()
    command: str | None = None
    function: str | None = None  # its name

    def given(self, *names: str) -> dict[str, Any]:
        """Those of the named settings that were set; with no names, all that were."""
        return {name: value for name, value in msgspec.to_builtins(self).items() if not names or name in names}

    @property
    def limits(self) -> dict[str, Any]:
        return self.given(*_LIMITS)

    @property
    def search(self) -> dict[str, Any]:
        return self.given(*_SEARCH)

    def __str__(self) -> str:
        settings = [*self.given().items(), *self.constants]
        return ",".join(name if value is True else f"{name}={value}" for name, value in settings if name != "constants")


def parse_side(given: str | Policy, limits: Limits | None = None) -> Side:
    """Text that is no level and starts with no setting is a command. A side that searches and names no limit gets
    those of `limits`, and any side without a clock gets its clock."""
    if callable(given):
        clock: dict[str, Any] = {name: getattr(limits, name, None) for name in _CLOCK}
        return Side(function=getattr(given, "__name__", type(given).__name__), **clock)
    if not isinstance(given, str):
        raise AzulError("bad_request", "", f"A side is a text or a function, not {spelling.shown(given)}")
    text = f"level={given}" if given.strip().lower() in LEVELS else given
    if _FIRST_SETTING.match(text):
        listed, *command = _COMMAND.split(text, maxsplit=1)
    else:
        listed, command = "", [text]
    settings: dict[str, Any] = {}
    for item in [*filter(str.strip, listed.split(",")), *(f"command={words}" for words in command)]:
        name, value = _parse_setting(item)
        if name in settings:
            raise _bad(name, f"{name} is given twice")
        settings[name] = value
    for kind in (kind for kind in _KINDS if kind in settings):
        taken = (*_KINDS[kind], *_CLOCK)
        for name in (name for name in settings if name not in (kind, *taken)):
            raise _bad(name, f"{name} has no meaning beside {kind}, which takes {', '.join(taken)}")
    limits = DEFAULT_LIMITS if limits in (None, Limits()) else limits
    if not settings.keys() & {*_LIMITS, "clock_ms", "level", "greedy", "random"}:
        settings |= {name: getattr(limits, name) for name in _LIMITS}
    if "clock_ms" not in settings:
        settings = {name: getattr(limits, name) for name in _CLOCK} | settings
    constants = tuple((name, settings.pop(name)) for name in list(settings) if "." in name)
    for name in _TIMES:
        if isinstance(time_ms := settings.get(name), float) and time_ms.is_integer():
            settings[name] = int(time_ms)  # a program may read it as an integer, and refuse 5.0
    side = Side(**settings, constants=constants)
    Limits(**side.given(*_LIMITS, *_CLOCK))  # checks their range
    if side.clock_ms == 0:
        raise _bad("clock_ms", "clock_ms must be more than 0")
    return side


def _parse_setting(item: str) -> tuple[str, float | str]:
    name, _, value = (part.strip() for part in item.partition("="))
    name = name.lower().replace("-", "_")
    if "." in name:  # a constant of a search, whose name the engine checks
        if not re.fullmatch(r"-?[0-9]{0,15}\.?[0-9]{1,20}", value):
            raise _bad(name, f"{name} must be a number, not {value[:40]!r}")
        return name, float(value) if "." in value else int(value)
    if name not in _SETTINGS:
        advice = spelling.nearest(name, _SETTINGS)
        raise AzulError("bad_request", "", f"There is no setting {spelling.shown(name)}. {advice}")
    if name in ("greedy", "random"):
        if value:
            raise _bad(name, f"{name} takes no value")
        return name, True
    if not value:
        raise _bad(name, f"{name} needs a value")
    if name not in _NUMBERS:
        return name, value if name in ("network", "command") else value.lower()
    if name in _TIMES and re.fullmatch(r"[0-9]*\.[0-9]+", value):
        return name, float(value)
    if not re.fullmatch(r"[0-9]{1,19}(_[0-9]{3}){0,6}", value):
        raise _bad(name, f"{name} must be a whole number, not {value[:40]!r}")
    return name, int(value)


def _bad(name: str, message: str) -> AzulError:
    return AzulError("bad_request", f"/{name}", message)
