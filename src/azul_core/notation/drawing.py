"""A position drawn in plain letters, or for a notebook."""

from typing import Any

from azul_core.values import COLOURS, Result

_BOARD_WIDTH = 26
# Each tile's colour and that of its letter. 1 is the first-player marker.
INKS = {
    "B": ("#2b6cc4", "#ffffff"),
    "Y": ("#f0bd34", "#222222"),
    "R": ("#d23b3b", "#ffffff"),
    "K": ("#1c1c22", "#ffffff"),
    "W": ("#bfe9ec", "#115566"),
    "1": ("#ffffff", "#222222"),
}


def _status(position: dict[str, Any], phase: str, result: Result | None) -> str:
    if result is not None:
        if len(result.winners) == 1:
            return f"game over, player {result.winners[0]} wins"
        return f"game over, players {' and '.join(map(str, result.winners))} share the win"
    verb = {"draft": "to move", "tiling": "to place a tile", "deal": "starts after the deal"}[phase]
    return f"player {position['to_move']} {verb}"


def _heading(position: dict[str, Any], phase: str, result: Result | None) -> str:
    return f"Round {position['round']}, {position['variant']} wall, {_status(position, phase, result)}"


def _board(board: dict[str, Any], seat: int, has_marker: bool) -> list[str]:
    rows = [f"Player {seat}, score {board['score']}"]
    for size, (line, wall_row) in enumerate(zip(board["lines"], board["wall"], strict=True), 1):
        rows.append(f"{size} {' '.join(line.rjust(size, '.')):>9} | {' '.join(wall_row)}")
    floor = ["marker"] * has_marker + [board["floor"]]
    return [*rows, f"Floor: {' '.join(floor).strip() or '-'}"]


def draw(position: dict[str, Any], phase: str, result: Result | None) -> str:
    center = ["marker"] * (position["marker"] == "center") + [position["center"]]
    boards = [_board(board, seat, position["marker"] == seat) for seat, board in enumerate(position["players"], 1)]
    lines = [
        _heading(position, phase, result),
        "Factories: " + "  ".join(f"{n}:{tiles or '-'}" for n, tiles in enumerate(position["factories"], 1)),
        f"Center: {' '.join(center).strip() or '-'}",
    ]
    for first in range(0, len(boards), 2):
        lines.append("")
        for row in zip(*boards[first : first + 2], strict=True):
            lines.append("".join(part.ljust(_BOARD_WIDTH) for part in row).rstrip())
    lines.append("")
    lines += [f"{pile.title()}: " + " ".join(f"{c}{position[pile][c]}" for c in COLOURS) for pile in ("bag", "lid")]
    return "\n".join(lines)


def draw_html(position: dict[str, Any], phase: str, result: Result | None) -> str:
    """Its styles are inline, since a notebook's viewer may drop a style sheet."""

    def tiles(letters: str) -> str:
        inks = (INKS.get(letter, ("#8883", "transparent")) for letter in letters)
        style = "background:{};color:{};padding:0 .35em;margin:1px;outline:1px solid #8884"
        return "".join(f"<b style='{style.format(*ink)}'>{each}</b>" for each, ink in zip(letters, inks, strict=True))

    def boxes(texts: list[str]) -> str:
        style = "border:1px solid #8886;border-radius:6px;padding:4px 8px;white-space:pre"
        cells = "".join(f"<div style='{style}'>{text}</div>" for text in texts)
        return f"<div style='display:flex;flex-wrap:wrap;gap:6px;margin-top:6px'>{cells}</div>"

    def board(seat: int, fields: dict[str, Any]) -> str:
        rows = "".join(
            f"<div style='text-align:right'>{tiles(line.rjust(size, '.'))} {tiles(wall_row)}</div>"
            for size, (line, wall_row) in enumerate(zip(fields["lines"], fields["wall"], strict=True), 1)
        )
        floor = tiles("1" * (position["marker"] == seat) + fields["floor"])
        return f"Player {seat}, score {fields['score']}{rows}Floor {floor}"

    sources = [f"{number} {tiles(heap)}" for number, heap in enumerate(position["factories"], 1) if heap]
    sources.append(f"Center {tiles('1' * (position['marker'] == 'center') + position['center'])}")
    boards = [board(seat, fields) for seat, fields in enumerate(position["players"], 1)]
    body = _heading(position, phase, result) + boxes(sources) + boxes(boards)
    return f"<div style='font:13px/1.55 monospace'>{body}</div>"
