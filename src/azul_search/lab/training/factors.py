"""What features have in common.

In training, a feature's row is its own row plus the rows of a few factors that it shares with similar features, such
as "a column of three tiles". A rare feature then starts from what the common ones have taught. The network file holds
the sums, so playing pays nothing for this.
"""

from collections.abc import Callable, Hashable
from itertools import combinations, product

import numpy as np

from azul_search.evaluation.batches import BOARD_BLOCKS, TABLE_BLOCKS, Shorts, kernels

# For each block of features.pxd: its shape, and a cell's factors. New blocks go last, so that old checkpoints fit.
_Blocks = dict[str, tuple[tuple[int, ...], Callable[..., list[Hashable]]]]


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


def _lead(role: int, lead: int) -> list[Hashable]:
    # Steps that add up, so that neighbouring leads differ little.
    return [(role, step) for step in (range(32, lead + 1, 2) if lead >= 32 else range(lead + 1 - lead % 2, 32, 2))]


_BOARD: _Blocks = {
    "row": ((5, 32), _pattern),
    "column": ((5, 32), _pattern),
    "colour": ((5, 32), _pattern),
    "line": ((5, 5, 5), lambda line, colour, tiles: [(line, tiles), ("space", line, colour, tiles > 0)]),
    "points": ((5, 5, 11), lambda line, missing, points: [(missing, points), ("points", missing > 0, points)]),
    "bonuses": ((4, 5, 5), lambda missing, column, colour: [("column", column), ("colour", colour)]),
    "choice": ((5, 11), lambda line, colours: [colours]),
    "best space": ((2, 5, 6, 12), _need),
    "row need": ((2, 5, 3, 6), _need),
    "column need": ((2, 3, 8, 6), _need),
    "colour need": ((2, 3, 10, 8), _need),
    "bag": ((5,), lambda deals: []),
    "room": ((13, 6, 4), _parts),
    "use": ((13, 6, 12), _parts),
    "started": ((13, 8, 4), _parts),
    "offer": ((5, 13), _parts),
}
_TABLE: _Blocks = {
    "fit": ((4, 5, 38), lambda role, line, fit: [(role, fit), ("line", role, line, fit > 20)]),
    "floored": ((4, 9, 10), lambda role, spaces, score: [(role, spaces), ("score", role, spaces == 8, score)]),
    "lead": ((4, 64), _lead),
    "supply": ((2, 5, 10), lambda later, colour, tiles: [(later, tiles)]),
    "danger": ((6, 5, 5), lambda center, mine, yours: [center, (mine, yours), ("mine", mine), ("yours", yours)]),
    "stage": (
        (10, 6),
        lambda factories, colours: [factories, ("colours", colours), ("odd", (factories + colours) % 2)],
    ),
    "marker": ((5,), lambda holder: []),
    "contest": ((4, 13, 6, 4, 6), _contest),
    "glut": ((4, 13, 6, 6), lambda role, *rest: [(role, part) for part in _parts(*rest)]),
}


def _factor_lists(blocks: _Blocks, starts: dict[str, int], features: int) -> Shorts:
    """For each feature: its own number, then those of its factors, which follow the features; padded with -1."""
    numbers: dict[Hashable, int] = {}
    lists: list[list[int]] = []
    for name, (shape, factors) in blocks.items():
        assert starts[name] == len(lists), f"{name} has moved in features.pxd"
        for cell in product(*map(range, shape)):
            shared = [numbers.setdefault((name, factor), features + len(numbers)) for factor in factors(*cell)]
            lists.append([len(lists), *shared])
    assert len(lists) == features
    longest = max(map(len, lists))
    return np.array([row + [-1] * (longest - len(row)) for row in lists], np.int16)


BOARD_FACTORS = _factor_lists(_BOARD, BOARD_BLOCKS, kernels.BOARD_FEATURES)
TABLE_FACTORS = _factor_lists(_TABLE, TABLE_BLOCKS, kernels.TABLE_FEATURES)
