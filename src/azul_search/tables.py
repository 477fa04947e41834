"""Results as tables: rows of plain values for pandas, and HTML for a notebook."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import asdict

from azul_core import Move


def row_of(result: Struct) -> dict[str, Any]:
    """Moves, lines and reasons become text, and `wins` a column for each seat. Other lists are left out."""
    row: dict[str, Any] = {}
    for name, value in asdict(result).items():
        if name == "wins":
            row |= by_seat(name, value)
        elif name.endswith(("pv", "reasons")) and value is not UNSET:
            row[name] = (" " if name.endswith("pv") else "; ").join(map(str, value))
        elif isinstance(value, Move | str | int | float | None) and name not in ("points", "reached"):
            row[name] = str(value) if isinstance(value, Move) else value
    return row


def by_seat(name: str, values: Iterable[float]) -> dict[str, float]:
    return {f"{name}_{seat}": value for seat, value in enumerate(values, 1)}


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from html import escape  # no hint on the command line needs it

    def row(tag: str, cells: Sequence[object]) -> str:
        marked = "".join(f"<{tag} style='text-align:left'>{escape(str(cell))}</{tag}>" for cell in cells)
        return f"<tr>{marked}</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f"<p>{escape(caption)}</p><table><thead>{row('th', header)}</thead><tbody>{body}</tbody></table>"
