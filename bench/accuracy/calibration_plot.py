"""Draws the calibration plot as SVG."""

from html import escape

WIDTH, HEIGHT = 400, 410
LEFT, BOTTOM, SIDE = 62, 356, 316  # of the square that is plotted in
INK, GRID, MARK = "#333", "#e2e2e2", "#1f66b3"


def _x(share: float) -> float:
    return round(LEFT + SIDE * share, 1)


def _y(share: float) -> float:
    return round(BOTTOM - SIDE * min(1, max(0, share)), 1)


def draw(points: list[tuple[float, float, float]], caption: str) -> str:
    """Each point is the chance that was said, the share that was won, and the half-width of its interval."""
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}"'
        f' font-family="sans-serif" font-size="12" fill="{INK}" text-anchor="middle">',
        "<title>The hint's win chance against how often that side won</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        f'<text x="{_x(0.5)}" y="24">{escape(caption)}</text>',
        f'<text x="{_x(0.5)}" y="{BOTTOM + 40}">Win chance in the hint</text>',
        f'<text transform="translate(16 {_y(0.5)}) rotate(-90)">How often that side won</text>',
    ]
    for tick in (fifth / 5 for fifth in range(6)):
        parts += [
            f'<path d="M{_x(tick)} {_y(0)}V{_y(1)}M{_x(0)} {_y(tick)}H{_x(1)}" stroke="{GRID}"/>',
            f'<text x="{_x(tick)}" y="{BOTTOM + 18}">{tick:.0%}</text>',
            f'<text x="{LEFT - 7}" y="{_y(tick) + 4:g}" text-anchor="end">{tick:.0%}</text>',
        ]
    parts.append(f'<path d="M{_x(0)} {_y(0)}L{_x(1)} {_y(1)}" stroke="{INK}" stroke-dasharray="4 4"/>')
    for said, won, error in points:
        parts += [
            f'<path d="M{_x(said)} {_y(won - error)}V{_y(won + error)}" stroke="{MARK}" stroke-width="1.5"/>',
            f'<circle cx="{_x(said)}" cy="{_y(won)}" r="3.5" fill="{MARK}"/>',
        ]
    return "\n".join([*parts, "</svg>", ""])
