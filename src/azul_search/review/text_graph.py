"""The win-chance graph, in characters."""

from math import ceil

from azul_search.review.results import Review
from azul_search.review.wording import round_starts

_BLOCKS = " ▁▂▃▄▅▆▇█"
_ASCII_BLOCKS = " ..::||##"
AXIS_WIDTH = len("100% |")


def draw_graph(review: Review, seat: int, *, width: int, height: int, ascii_only: bool = False) -> list[str]:
    """One seat's chance through the game: `height` rows of bars, then a row that numbers the rounds."""
    blocks, axis = (_ASCII_BLOCKS, "|") if ascii_only else (_BLOCKS, "│")
    room = max(1, width - AXIS_WIDTH)
    stride = ceil(len(review.graph) / room)
    points = review.graph[::-1][::stride][::-1]  # thinned from the end, so that the outcome always shows
    bar = min(3, room // len(points))
    eighths = [round(point.wins[seat - 1] * height * 8) for point in points]
    labels = {height - 1: "100%", height // 2: "50%", 0: "0%"}
    rows = [
        f"{labels.get(row, ''):>4} {axis}" + "".join(blocks[min(8, max(0, n - 8 * row))] * bar for n in eighths)
        for row in reversed(range(height))
    ]
    ruler = "round "
    for start, number in round_starts(review).items():
        column = AXIS_WIDTH + bar * sum(point.position < start for point in points)
        if len(ruler) <= column <= width - len(str(number)):
            ruler = f"{ruler:<{column}}{number} "
    return [row.rstrip() for row in (*rows, ruler)]
