"""How long a search may take, and the bounds on everything that a caller can ask for."""

from numbers import Real
from typing import Any, TypedDict, TypeVar

import msgspec
from msgspec.structs import force_setattr

from azul_core import AzulError, values
from azul_core.notation import spelling

DEFAULT_TIME_MS = 1000
DEFAULT_HASH_MB = 64
MAX_TIME_MS = 7 * 24 * 3600 * 1000
MAX_NODES = 10**15
MAX_DEPTH = 60
MAX_TOP = 256
MAX_THREADS = 64
MAX_HASH_MB = 16384
MAX_SEED = values.MAX_SEED
DEFAULT_ROLLOUT_TOP = 3
DEFAULT_ROLLOUT_GAMES = 250  # their luck then leaves an error of about 1.5 points
DEFAULT_ROLLOUT_DEPTH = 2
MAX_ROLLOUT_GAMES = 100_000
MAX_ROLLOUT_DEPTH = 12
MAX_EFFORT = 100  # of a comparison

Number = TypeVar("Number", bound=float)


def check_number(name: str, value: Number, low: int, high: int, *, whole: bool = True) -> Number:
    """The value as Python's own int or float, though it be NumPy's. Refuses booleans, NaN and anything out of range."""
    if (type(value) is int or (type(value) is float and not whole)) and low <= value <= high:
        return value
    number: Any = spelling.integer(value)
    if number is None and not whole and isinstance(value, Real) and type(value) is not bool:
        number = float(value)
    if number is not None and low <= number <= high:
        return number  # type: ignore[no-any-return]
    # Python refuses to print a very long integer.
    given = "a huge number" if isinstance(value, int) and abs(value) > 10**30 else ascii(value)[:40]
    kind = "a whole number" if whole else "a number"
    raise AzulError("bad_request", f"/{name}", f"{name} must be {kind} from {low:,} to {high:,}, not {given}")


class Limits(msgspec.Struct, frozen=True):
    """A search ends at the first limit that it meets, or when nothing is left to find. With none given: 1,000 ms.

    `clock_ms` is the mover's time for the rest of the game, and `increment_ms` what each move then adds to it.
    """

    time_ms: float | None = None
    nodes: int | None = None
    depth: int | None = None
    infinite: bool = False
    clock_ms: float | None = None
    increment_ms: float | None = None

    def __post_init__(self) -> None:
        if self.time_ms is not None:
            force_setattr(self, "time_ms", check_number("time_ms", self.time_ms, 0, MAX_TIME_MS, whole=False))
        if self.nodes is not None:
            force_setattr(self, "nodes", check_number("nodes", self.nodes, 0, MAX_NODES))
        if self.depth is not None:
            force_setattr(self, "depth", check_number("depth", self.depth, 0, MAX_DEPTH))
        if type(self.infinite) is not bool:
            force_setattr(self, "infinite", spelling.flag(self.infinite, "/infinite", "infinite"))
        if self.clock_ms is not None:
            force_setattr(self, "clock_ms", check_number("clock_ms", self.clock_ms, 0, MAX_TIME_MS, whole=False))
        if self.increment_ms is not None:
            increment_ms = check_number("increment_ms", self.increment_ms, 0, MAX_TIME_MS, whole=False)
            force_setattr(self, "increment_ms", increment_ms)
            if increment_ms and self.clock_ms is None:
                raise AzulError("bad_request", "/increment_ms", "An increment needs a clock to add to: give clock_ms")
        if self.infinite and (self.time_ms, self.nodes, self.depth, self.clock_ms) != (None, None, None, None):
            message = "infinite cannot be given with time_ms, nodes, depth or clock_ms"
            raise AzulError("bad_request", "/infinite", message)


def or_default(limits: Limits) -> Limits:
    """The limits, unless they are none at all."""
    is_empty = limits.time_ms is limits.nodes is limits.depth is limits.clock_ms is None and not limits.infinite
    return Limits(DEFAULT_TIME_MS) if is_empty else limits


class NamedLimits(TypedDict, total=False):
    """The fields of a Limits, for a function that also takes them by name."""

    time_ms: float | None
    nodes: int | None
    depth: int | None
    infinite: bool
    clock_ms: float | None
    increment_ms: float | None


def check_limits(limits: Limits | None, named: NamedLimits | None = None) -> Limits:
    """The limits, given in either way."""
    if limits is not None and not isinstance(limits, Limits):
        raise AzulError("bad_request", "/limits", "limits must be a Limits, such as Limits(time_ms=200)")
    if named and (by_name := Limits(**named)) != _NONE:
        if limits not in (None, _NONE):
            raise AzulError("bad_request", "/limits", "Give the limits as a Limits or by name, not both")
        return by_name
    return limits or _NONE


_NONE = Limits()
