"""Cuts a file's text into its items, and tells a game from a position.

The kind is told by an item's look alone, so that a broken one gets the error of its own kind.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any, Literal

from azul_core.errors import AzulError, InvalidPosition
from azul_core.notation import json_text

Kind = Literal["game", "position"]

GAME_HEADERS = ("format", "name", "names", "source", "players", "variant", "tiebreak", "start", "cut", "forfeit")
_GAME_LINE = rf"(?i)(?:{'|'.join(GAME_HEADERS)})\s*:|[^_]*[byrkw]{{4}}(?:\s*:|\s+[byrkw]{{4}})"  # a header, or a deal
_ENOUGH_OF_A_LINE = 200


def lines(text: str, first_line: int = 1) -> Iterator[tuple[int, int, str]]:
    """Each line that is neither blank nor a comment: its number, its index in the text, and itself, stripped."""
    number, at = first_line, 0
    while (start := json_text.skip_space(text, at)) < len(text):
        number += text.count("\n", at, start)
        at = end if (end := text.find("\n", start)) >= 0 else len(text)
        yield number, start, text[start:at].rstrip()


def items(text: str) -> Iterator[Any]:
    """The JSON values of a text, with an array standing for its elements, or else its lines."""
    if not json_text.is_json(text):
        yield from (line for _, _, line in lines(text))
        return
    for value in json_text.values(text):
        yield from value if isinstance(value, list) else [value]


def numbered(found: Iterator[Any], what: str) -> Iterator[tuple[str, Any]]:
    """Each item with its place for a message, such as "Position 2". A file's only item needs none."""
    first = list(islice(found, 2))
    for number, item in enumerate(chain(first, found), 1):
        yield f"{what} {number}" if len(first) > 1 else "", item


def is_page(text: str) -> bool:
    return text.startswith("<", json_text.skip_space(text, 0))


def replay_part(wrapper: Mapping[str, Any]) -> object:
    """What one of the objects around a replay of Board Game Arena holds, or None if this is no such object."""
    return next((wrapper[key] for key in ("logs", "packets", "data") if key in wrapper), None)


def is_replay(value: object) -> bool:
    """Whether it looks like a replay of Board Game Arena, or like the error that the site sends in its place."""
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], Mapping) and isinstance(value[0].get("data"), list)
    if not isinstance(value, Mapping) or "start" in value:
        return False
    return replay_part(value) is not None or ("status" in value and "error" in value)


def kind_of(item: object) -> Kind | None:
    """None if it looks like neither. A request or a reply counts as the position that it holds."""
    if isinstance(item, Mapping):
        if "factories" in item or "position" in item:
            return "position"
        if "start" in item or "steps" in item or "format" in item or is_replay(item):
            return "game"
        return "position" if "players" in item else None
    if isinstance(item, str):
        if is_page(item):
            return "game"
        start = json_text.skip_space(item, 0)
        line = item[start : start + _ENOUGH_OF_A_LINE].partition("\n")[0]
        if re.match(r"(?i)[^#:]*(?<!light)_", line):
            return "position"
        return "game" if re.match(_GAME_LINE, line) else None
    return None


def kind_of_text(text: str) -> Kind | None:
    """The kind of a text's first item."""
    return kind_of(next(items(text), None))


def refuse_game(item: object) -> None:
    if kind_of(item) == "game":
        takers = "`azul review` and `azul play --resume` take a game, and so does `azul hint` with `--move N`"
        raise InvalidPosition("", f"This is a game, not a position. {takers}") from None


def refuse_position(item: object) -> None:
    if kind_of(item) == "position":
        raise AzulError("bad_request", "", "This is a position, not a game. A game has a 'start' and 'steps'")
