"""Names the columns of an observation, which observation.pxd writes."""

from itertools import accumulate

_BOARD = {"score": 1, "marker": 1, "starter": 1, "floor_spaces": 1, "floor": 5, "lines": 25, "wall": 25}
# The most that a column can hold in a game from its start, by the last word of its field's name.
_HIGHEST = {
    "factories": 4,
    "center": 20,
    "bag": 20,
    "lid": 20,
    "marker": 1,
    "score": 25 * 10 + 5 * (2 + 7 + 10),  # no tile earns more than 10, and then every bonus
    "starter": 1,
    "floor_spaces": 7,
    "floor": 7,
    "lines": 5,
    "wall": 5,
}


def highest_values(fields: dict[str, slice], round_limit: int) -> list[int]:
    highest = _HIGHEST | {"round": round_limit + 1}
    return [highest[name.rpartition(".")[2]] for name, at in fields.items() for _ in range(at.start, at.stop)]


def observation_fields(players: int, factories: int, center: str) -> dict[str, slice]:
    sources = [("factories", 5 * factories), ("center", 5)]
    widths = dict(sources[::-1] if center == "first" else sources)
    widths |= {"bag": 5, "lid": 5, "marker": 1, "round": 1}
    for board in range(players):
        widths |= {f"board{board}.{name}": width for name, width in _BOARD.items()}
    ends = accumulate(widths.values())
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}
