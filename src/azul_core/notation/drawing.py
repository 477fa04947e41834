"""A position drawn in plain letters."""

from typing import Any

from azul_core.values import COLOURS, Result

_BOARD_WIDTH = 26


def _status(position: dict[str, Any], phase: str, result: Result | None) -> str:
    if result is not None:
        if len(result.winners) == 1:
            return f"game over, player {result.winners[0]} wins"
        return f"game over, players {' and '.join(map(str, result.winners))} share the win"
    verb = {"draft": "to move", "tiling": "to place a tile", "deal": "starts after the deal"}[phase]
    return f"player {position['to_move']} {verb}"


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
        f"Round {position['round']}, {position['variant']} wall, {_status(position, phase, result)}",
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
