"""A table of positions as a spreadsheet saves it: CSV or TSV, with a column named `position`."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from azul_core.errors import AzulError
from azul_core.notation import json_text
from azul_core.notation.line_text import LOOKS_LIKE_A_LINE

MAX_COLUMNS = 1_000
_DELIMITERS = ",;\t|"
_ROWS_ABOVE = 50  # the header, at most: titles, notes and empty rows
_COMMENT = re.compile(r"\s*(# |//|```)")
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|average|mean):?")


class Row(NamedTuple):
    position: str
    columns: dict[str, str]  # the others by name, in the table's order


def rows(text: str) -> list[Row] | None:
    """None if the text is no such table."""
    if json_text.is_json(text) or not (found := _header(text)):
        return None
    delimiter, above, header = found
    if [_key(name) for name in header].count("position") > 1:
        raise AzulError("bad_request", "", "The table has two columns named 'position'. Rename one of them")
    at = [_key(name) for name in header].index("position")
    body = [cells for cells in islice(_cells(text, delimiter), above + 1, None) if _is_data(cells, header, at)]
    filled = {index for cells in [header, *body] for index, cell in enumerate(cells) if cell}
    if len(filled) > MAX_COLUMNS:
        raise AzulError("too_large", "", f"A table may have {MAX_COLUMNS:,} columns at most")
    names = _names(header, sorted(filled - {at}))
    table = [Row(_cell(cells, at), {name: _cell(cells, index) for name, index in names.items()}) for cells in body]
    return table[:1] + [row for before, row in pairwise(table) if not _lists_more_moves(row, before)]


def _header(text: str) -> tuple[str, int, list[str]] | None:
    """The delimiter, the number of rows above the header, and its cells. No position stands above it."""
    lines = takewhile(lambda line: not LOOKS_LIKE_A_LINE.search(line), text[: 1 << 16].split("\n")[:_ROWS_ABOVE])
    top = "\n".join(lines)
    headers = [
        (delimiter, above, cells)
        for delimiter in _DELIMITERS
        for above, cells in enumerate(_cells(top, delimiter))
        if "position" in map(_key, cells) and not _COMMENT.match(cells[0])
    ]
    return max(headers, key=lambda each: sum(map(bool, each[2])), default=None)


def _cells(text: str, delimiter: str) -> Iterator[list[str]]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if reader.line_num > line and any(LOOKS_LIKE_A_LINE.search(cell.partition("\n")[2]) for cell in cells):
                raise csv.Error('a quote (") is not closed, so its cell takes in the positions below it')
            yield [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise AzulError("bad_request", "", f"The table is broken at line {line:,}: {error}") from None


def _key(name: str) -> str:
    return name.lstrip("\ufeff").casefold()


def _cell(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


def _is_data(cells: list[str], header: list[str], at: int) -> bool:
    """Not an empty row, a rule, a comment, a total, or the header again, as in files that were joined."""
    if not "".join(cells).strip("-:= ") or list(map(_key, cells)) == list(map(_key, header)):
        return False
    if not _cell(cells, at) and _TOTAL.fullmatch(next(filter(None, cells))):
        return False
    return not _COMMENT.match(cells[0]) or (at > 0 and bool(LOOKS_LIKE_A_LINE.search(_cell(cells, at))))


def _names(header: list[str], columns: list[int]) -> dict[str, int]:
    """A column with no name, or with that of an earlier one, is told apart by its number."""
    names: dict[str, int] = {}
    for index in columns:
        name = _cell(header, index)
        name = "id" if _key(name) == "id" and "id" not in header else name or f"column_{index + 1}"
        while name in names:
            name += f"_{index + 1}"
        names[name] = index
    return names


def _lists_more_moves(row: Row, before: Row) -> bool:
    """A table of answers has a row for each listed move of one position."""
    if not {"number", "rank", "move"} <= row.columns.keys() or row.columns["rank"] == "1":
        return False
    return (row.position, row.columns["number"]) == (before.position, before.columns["number"])
