"""Names the columns of an observation, which observation.pxd writes."""

from itertools import accumulate

_BOARD = {"score": 1, "marker": 1, "starter": 1, "floor_spaces": 1, "floor": 5, "lines": 25, "wall": 25}


def observation_fields(players: int, factories: int, center: str) -> dict[str, slice]:
    sources = [("factories", 5 * factories), ("center", 5)]
    widths = dict(sources[::-1] if center == "first" else sources)
    widths |= {"bag": 5, "lid": 5, "marker": 1, "round": 1}
    for board in range(players):
        widths |= {f"board{board}.{name}": width for name, width in _BOARD.items()}
    ends = accumulate(widths.values())
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}
