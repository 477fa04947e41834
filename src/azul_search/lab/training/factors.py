"""What features have in common.

In training, a feature's row is its own row plus the rows of a few factors that it shares with similar features, such
as "a column of three tiles". A rare feature then starts from what the common ones have taught. The network file holds
the sums, so playing pays nothing for this.
"""

from collections.abc import Callable, Hashable
from itertools import combinations, product

import numpy as np

from azul_search.evaluation.batches import BOARD_BLOCKS, COLOUR_BLOCKS, SPACE_BLOCKS, TABLE_BLOCKS, Shorts

# For each block of features/blocks.h: a cell's factors, from its index on each axis.
_Factors = dict[str, Callable[..., list[Hashable]]]


def _bits(pattern: int) -> list[int]:
    return [bit for bit in range(5) if pattern >> bit & 1]


def _pattern(which: int, pattern: int) -> list[Hashable]:
    count = pattern.bit_count()
    return [("pattern", pattern), ("count", count), ("own count", which, count), *((which, b) for b in _bits(pattern))]


def _need(fixed: int, a: int, b: int, c: int) -> list[Hashable]:
    return [(a, b, c), ("ab", a, b), ("ac", fixed, a, c), ("bc", fixed, b, c), ("c", c)]


def _parts(*cell: int) -> list[Hashable]:
    """Each axis, each pair of axes, and all but each one."""
    sizes = sorted({1, 2, len(cell) - 1} - {len(cell)})
    return [part for size in sizes for part in combinations(enumerate(cell), size)]


def _contest(first: int, offer: int, missing: int, worth: int, other: int) -> list[Hashable]:
    own = [(offer, missing, worth), ("other", offer, other), ("both", missing, worth, other), ("worth", worth)]
    wide = [("all", offer, missing, worth, other), (first, offer, missing, other)]
    return [*own, *((first, part) for part in own), *wide]


def _stake(role: int, turns: int, fit: int, worth: int, contested: int) -> list[Hashable]:
    parts = [(fit, worth), ("turns", turns, fit), ("contested", fit, contested), ("worth", turns, worth)]
    return [(role, part) for part in [*parts, ("alone", turns, fit, worth)]]


def _turns(players: int, role: int, takes: int) -> int:
    return (takes + players - 1 - role) // players


def _leftover(last: int, factories: int, over: int, before: int, center: int) -> list[Hashable]:
    parts = [("over", over), ("before", before), (over, before), ("center", over, center)]
    return [(last, factories, part) for part in parts]


def _by_role(role: int, *rest: int) -> list[Hashable]:
    """Each other axis, and each pair of them."""
    return [(role, part) for size in (1, 2) for part in combinations(enumerate(rest), size)]


def _lead(role: int, lead: int) -> list[Hashable]:
    # Steps that add up, so that neighbouring leads differ little.
    return [(role, step) for step in (range(32, lead + 1, 2) if lead >= 32 else range(lead + 1 - lead % 2, 32, 2))]


def _placed(at: int, pattern: int) -> list[Hashable]:
    return [("at", at), ("count", pattern.bit_count()), ("beside", pattern << 1 >> at & 5), ("pattern", pattern)]


def _expected(bag: int, missing: int, halves: int) -> list[Hashable]:
    spare = min(halves - 2 * missing, 10) if missing else None
    bands = [(missing, halves // 2), ("wide", missing, (halves + 1) // 4), ("bag", bag, halves // 3)]
    return [*bands, ("spare", spare), ("bag spare", bag, spare), ("missing", missing)]


def _tiles(tiles: int, *rest: int) -> list[Hashable]:
    """Neighbouring counts share a factor."""
    return [tiles, ("pair", tiles // 2), *enumerate(rest), *((tiles, each) for each in enumerate(rest))]


_SPACE: _Factors = {
    "game": _parts,
    "progress": lambda bag, tiles: [bag, ("tiles", tiles), ("band", tiles // 3)],
    "across": lambda column, pattern: [*_placed(column, pattern), ("side", min(column, 4 - column))],
    "down": _placed,
    "of colour": lambda row, pattern: [pattern, ("count", pattern.bit_count())],
    "its line": _parts,
    "expected": _expected,
    "worth": _parts,
    "gray space": lambda *cell: [part for size in (1, 2) for part in combinations(enumerate(cell), size)],
}
_COLOUR: _Factors = {
    "to come": lambda bag, tiles: _tiles(tiles, bag),
    "deal size": _parts,
    "grouped": _tiles,
    "remaining": lambda players, tiles, factories: _tiles(tiles, players, factories),
}
_BOARD: _Factors = {
    "row": _pattern,
    "column": _pattern,
    "colour": _pattern,
    "line": lambda line, colour, tiles: [(line, tiles), ("space", line, colour, tiles > 0)],
    "points": lambda line, missing, points: [(missing, points), ("points", missing > 0, points)],
    "bonuses": lambda missing, column, colour: [("column", column), ("colour", colour)],
    "choice": lambda line, colours: [colours],
    "best space": _need,
    "row need": _need,
    "column need": _need,
    "colour need": _need,
    "bag": lambda deals: [],
    "room": _parts,
    "use": _parts,
    "started": _parts,
    "offer": _parts,
    "open row": _parts,
    "open column": _parts,
    "open colour": _parts,
    "open space": lambda row, *rest: [*_parts(*rest), ("all", rest), *((row, each) for each in enumerate(rest))],
}
_TABLE: _Factors = {
    "fit": lambda role, line, fit: [(role, fit), ("line", role, line, fit > 20)],
    "floored": lambda role, spaces, score: [(role, spaces), ("score", role, spaces == 8, score)],
    "lead": _lead,
    "supply": lambda later, colour, tiles: [(later, tiles)],
    "danger": lambda center, mine, yours: [center, (mine, yours), ("mine", mine), ("yours", yours)],
    "stage": lambda factories, colours: [factories, ("colours", colours), ("odd", (factories + colours) % 2)],
    "marker": lambda holder: [],
    "contest": _contest,
    "glut": lambda role, *rest: [(role, part) for part in _parts(*rest)],
    "stake": _stake,
    "turns": lambda players, role, takes, empty: [
        (players, role, takes),
        (role, _turns(players + 2, role, takes), empty),
    ],
    "leftover": _leftover,
    "gain": _by_role,
    "group": _by_role,
}


def _factor_lists(blocks: dict[str, tuple[int, tuple[int, ...]]], factors: _Factors) -> Shorts:
    """For each feature: the numbers of its factors, padded with -1."""
    numbers: dict[Hashable, int] = {}
    lists: list[list[int]] = []
    for name, (_, shape) in blocks.items():
        for cell in product(*map(range, shape)):
            lists.append([numbers.setdefault((name, factor), len(numbers)) for factor in factors[name](*cell)])
    longest = max(map(len, lists))
    return np.array([row + [-1] * (longest - len(row)) for row in lists], np.int16)


FACTORS = {
    "space": _factor_lists(SPACE_BLOCKS, _SPACE),
    "colour": _factor_lists(COLOUR_BLOCKS, _COLOUR),
    "board": _factor_lists(BOARD_BLOCKS, _BOARD),
    "table": _factor_lists(TABLE_BLOCKS, _TABLE),
}
