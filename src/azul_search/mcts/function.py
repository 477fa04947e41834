"""A researcher's own evaluation: its signature, and the check on what it returns."""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from azul_core import AzulError, Position

# For each position, its win chances by seat, or a pair of those and its margins by seat.
BatchEvaluation = Callable[[list[Position]], Iterable[Any]]
Outlook = tuple[tuple[float, ...], tuple[float, ...]]

MAX_MARGIN = 10_000
WIN_TOLERANCE = 1e-4  # single precision may overshoot 0 and 1


def ask(function: BatchEvaluation, positions: list[Position]) -> list[Outlook]:
    """Calls the function, and gives its answer as checked win chances and margins."""
    count, players = len(positions), positions[0].player_count
    answer = function(positions)
    rows = _as_list(answer)
    if rows is None or len(rows) != count:
        given = type(answer).__name__ if rows is None else f"{len(rows)}"
        _refuse(f"The evaluation must return one entry for each of its {count} positions, not {given}")
    return [_outlook(row, players, number) for number, row in enumerate(rows, 1)]


def _outlook(row: object, players: int, number: int) -> Outlook:
    if hasattr(row, "wins") and hasattr(row, "margins"):
        row = (row.wins, row.margins)
    parts = _as_list(row)
    if parts and len(parts) == 2 and _as_list(parts[0]) is not None:
        wins, margins = parts
    else:
        wins, margins = parts, [0.0] * players
    chances = _by_seat(wins, players, -WIN_TOLERANCE, 1 + WIN_TOLERANCE)
    leads = _by_seat(margins, players, -MAX_MARGIN, MAX_MARGIN)
    if chances is None or leads is None:
        wanted = "win chances from 0 to 1" if chances is None else f"margins within {MAX_MARGIN:,} points of 0"
        _refuse(f"The evaluation's entry {number} must hold {players} {wanted}, one a seat, not {ascii(row)[:80]}")
    return tuple(min(max(chance, 0.0), 1.0) for chance in chances), tuple(leads)


def _by_seat(values: object, players: int, low: float, high: float) -> list[float] | None:
    items = _as_list(values)
    if items is None or len(items) != players or any(isinstance(item, (str, bytes)) for item in items):
        return None
    try:
        numbers = [float(item) for item in items]
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if all(low <= number <= high for number in numbers) else None


def _as_list(value: Any) -> list[Any] | None:
    if hasattr(value, "tolist"):  # an array or a tensor, which may have no dimensions
        value = value.tolist()
    return list(value) if isinstance(value, Iterable) and not isinstance(value, (str, bytes, dict, set)) else None


def _refuse(message: str) -> NoReturn:
    raise AzulError("bad_request", "/evaluation", message)
