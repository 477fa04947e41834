"""A position as one line of letters, digits and `_ . -`, to and from the fields of its JSON.

    BBYR-0-YRRR-0-BRKK_KW_4.0-YY-0-K-0.B4-5-2B2-5-5.R_0_round2_turn2_starter1_marker1_lid3-4-0-3-4
    factories          center and boards (score.lines.wall.floor)     tags

This file only cuts the line up. What the parts may hold is checked with the JSON.
"""

import re
from typing import Any

from azul_core.errors import InvalidPosition
from azul_core.notation.documents import refuse_game
from azul_core.notation.spelling import nearest, shown
from azul_core.values import COLOURS

LOOKS_LIKE_A_LINE = re.compile(
    r"(?i)\b[0BYRKW]{1,4}\\?_[0BYRKW]{1,100}\\?_[0-9]{1,4}[._\\]"
)  # from its last factory on
NAME_THE_COLUMN = "A table needs a header row, with a column named 'position'"
_LONGEST = 2_000  # four times the longest line that is written
_NUMBER_TAGS = {"round": "round", "turn": "to_move", "starter": "starter", "marker": "marker"}
_WORD_TAGS = {
    "standard": ("variant", "standard"),
    "gray": ("variant", "gray"),
    "grey": ("variant", "gray"),
    "notiebreak": ("tiebreak", "none"),
}
_PILE_TAGS = ("bag", "lid")


def write_groups(groups: list[str] | tuple[str, ...], between: str = "-") -> str:
    return between.join(tiles or "0" for tiles in groups)


def read_group(text: str) -> str:
    return "" if text.strip() == "0" else text


def _write_board(board: dict[str, Any]) -> str:
    wall = "-".join(re.sub(r"\.+", lambda run: str(len(run[0])), row) for row in board["wall"])
    parts = [str(board["score"]), write_groups(board["lines"]), wall, board["floor"]]
    for empty in "", "5-5-5-5-5", "0-0-0-0-0":
        if parts[-1] != empty:
            break
        parts.pop()
    return ".".join(parts)


def write(position: dict[str, Any]) -> str:
    """The line of a canonical position. The bag is left out, being what remains."""
    parts = [write_groups(position["factories"]), position["center"] or "0", *map(_write_board, position["players"])]
    parts += [f"{tag}{position[name]}" for tag, name in _NUMBER_TAGS.items() if position[name] != "center"]
    if any(position["lid"].values()):
        parts.append("lid" + "-".join(str(position["lid"][colour]) for colour in COLOURS))
    if position["variant"] == "gray":
        parts.append("gray")
    if position["tiebreak"] == "none":
        parts.append("notiebreak")
    return "_".join(parts)


def _read_board(text: str, seat: int) -> dict[str, Any]:
    parts = text.split(".")
    if len(parts) > 4:
        raise InvalidPosition(
            f"/players/{seat}",
            f"Player {seat + 1}'s board has {len(parts)} parts, not score.lines.wall.floor. "
            "In a line, a digit stands for a wall row's empty spaces, as in B4",
        )
    score, lines, wall, floor = parts + [""] * (4 - len(parts))
    lines, wall = read_group(lines), read_group(wall)
    return {
        "score": score,
        "lines": [read_group(line) for line in lines.split("-")] if lines else None,
        "wall": [re.sub("[1-5]", lambda run: "." * int(run[0]), row) for row in wall.split("-")] if wall else None,
        "floor": read_group(floor),
    }


def _read_tag(text: str) -> tuple[str, Any]:
    if text in _WORD_TAGS:
        return _WORD_TAGS[text]
    for tag, name in _NUMBER_TAGS.items():
        if text.startswith(tag):
            return name, text.removeprefix(tag)
    if text.startswith(_PILE_TAGS):
        name, counts = text[:3], text[3:].split("-")
        if len(counts) != len(COLOURS):
            raise InvalidPosition(f"/{name}", f"The {name} needs 5 counts in the order BYRKW, as in {name}3-4-0-3-4")
        return name, dict(zip(COLOURS, counts, strict=True))
    advice = nearest(text.rstrip("0123456789-"), [*_NUMBER_TAGS, *_PILE_TAGS, *_WORD_TAGS])
    raise InvalidPosition("", f"The position's line has a part {shown(text)}, which is no board and no tag. {advice}")


def _bare(text: str) -> str:
    """Without a comment after it, the cells beside it in a row, or what a chat or a word processor has made of it."""
    text = re.sub(r"(?<=\S)[ \t]+(?:#|//).*", "", text.strip().lstrip("\ufeff"))
    text = max(text.split("\t"), key=lambda cell: cell.count("_")).strip()
    return text.strip("\"'`\u2018\u2019\u201c\u201d").replace("\\_", "_").replace("\N{EN DASH}", "-")


def read(text: object) -> dict[str, Any]:
    parts = []
    if isinstance(text, str) and len(text) <= _LONGEST:
        parts = [part.strip() for part in _bare(text).lower().split("_")]
    if len(parts) < 3 or ":" in parts[0]:
        refuse_game(text)
    if len(parts) < 3:
        is_row = isinstance(text, str) and re.search(r"\w[,;\t]\w", text[:_LONGEST])
        raise InvalidPosition(
            "",
            f"{shown(text)} is not a position. Give a JSON object, or a line of factories_center_board_board, "
            "such as BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0" + f". {NAME_THE_COLUMN}" * bool(is_row),
        )
    factories, center, *rest = parts
    # Tiles may be spelled as words, so a label would else join the last floor. A single letter is a tile.
    if beside := re.search(r"[\s,;|]+([^\s,;|]{2,}.*)", rest[-1]):
        raise InvalidPosition("", f"The position's line is followed by {shown(beside[1])}. {NAME_THE_COLUMN}")
    players: list[dict[str, Any]] = []
    position = {"factories": list(map(read_group, factories.split("-"))), "center": read_group(center)}
    for part in rest:
        if part[:1].isdigit():
            players.append(_read_board(part, len(players)))
            continue
        name, value = _read_tag(part)
        if name in position:
            raise InvalidPosition(f"/{name}", f"The position's line gives '{name}' twice")
        position[name] = value
    return {**position, "players": players}
