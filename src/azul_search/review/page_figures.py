"""The review page's pictures: the win-chance graph, and the position of an error. Names come escaped."""

from azul_core import Position
from azul_search.review.results import Review
from azul_search.review.wording import MARKS, percent, round_starts


def draw_graph(review: Review, names: list[str]) -> str:
    """The seats' chances as stacked bands, seat 1 lowest. Only the bands stretch, so text keeps its size on a phone."""
    last = review.graph[-1].position

    def x(position: int) -> str:
        return f"{100 * position / last:.2f}"

    def y(chance: float) -> str:
        return f"{100 * (1 - chance):.2f}"

    shapes = []
    for seat in range(len(names), 0, -1):
        edge = " ".join(f"{x(point.position)},{y(sum(point.wins[:seat]))}" for point in review.graph)
        shapes.append(f"<polygon class='seat{seat}' points='0,100 {edge} 100,100'/>")
    shapes.append("<line x1='0' x2='100' y1='50' y2='50'/>")
    overlays = [f"<span class='tick' style='top:{y(chance)}%'>{percent(chance)}</span>" for chance in (0, 0.5, 1)]
    for start, number in round_starts(review).items():
        shapes.append(f"<line x1='{x(start)}' x2='{x(start)}' y1='0' y2='100'/>")
        overlays.append(f"<span class='round' style='left:{x(start)}%'>R{number}</span>")
    for number, move in enumerate(review.moves, 1):
        if move.verdict in MARKS:
            edge_seat = min(move.seat, len(names) - 1)  # the top band has no upper edge but the frame
            label = f"Move {number}, {names[move.seat - 1]}: {move.move}, {move.verdict}"
            overlays.append(
                f"<a class='dot {move.verdict}' href='#move-{number}' title='{label}' aria-label='{label}' "
                f"style='left:{x(move.step + 1)}%;top:{y(sum(move.wins[:edge_seat]))}%'></a>"
            )
    legend = "".join(
        f"<span class='seat{seat}'><i class='swatch'></i>{name}</span>" for seat, name in enumerate(names, 1)
    )
    return (
        f"<p class='legend'>{legend}</p><div class='graph'><svg viewBox='0 0 100 100' preserveAspectRatio='none' "
        f"role='img' aria-label='Win chances through the game'>{''.join(shapes)}</svg>{''.join(overlays)}</div>"
    )


def draw_position(position: Position, names: list[str]) -> str:
    sources = [(str(number), tiles) for number, tiles in enumerate(position.factories, 1) if tiles]
    if center := "1" * (position.marker == "center") + position.center:
        sources.append(("C", center))
    table = "".join(f"<div class='source'><b>{label}</b>{_tiles(tiles)}</div>" for label, tiles in sources)
    boards = []
    for seat, board in enumerate(position.boards, 1):
        rows = "".join(
            f"<div class='line'>{_tiles(line.rjust(size, '.'))}<s></s>{_tiles(row)}</div>"
            for size, (line, row) in enumerate(zip(board.lines, board.wall, strict=True), 1)
        )
        floor = _tiles("1" * (position.marker == seat) + board.floor)
        boards.append(
            f"<div class='board seat{seat}'><p class='who'><i class='swatch'></i><b>{board.score}</b> "
            f"{names[seat - 1]}</p>{rows}<div class='floor'><span class='note'>Floor</span>{floor}</div></div>"
        )
    return f"<div class='position'><div>{table}</div><div>{''.join(boards)}</div></div>"


def _tiles(letters: str) -> str:
    return "".join("<u></u>" if letter == "." else f"<u class='t{letter}'>{letter}</u>" for letter in letters)
