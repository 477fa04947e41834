"""Checks the arrays that a caller gives, and converts them to what the compiled loops read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from azul_core.errors import AzulError
from azul_core.notation import spelling
from azul_core.values import MAX_SEED


def _described(value: object) -> str:
    return f"{value.dtype} of shape {value.shape}" if isinstance(value, np.ndarray) else spelling.shown(value)


def output(out: NDArray[Any] | None, shape: tuple[int, int], dtype: type) -> NDArray[Any]:
    if out is None:
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray) or out.shape != shape or out.dtype != dtype:
        message = f"'out' must be an array of {np.dtype(dtype)} of shape {shape}, not {_described(out)}"
        raise AzulError("bad_request", "/out", message)
    if not out.flags.carray:
        raise AzulError("bad_request", "/out", "'out' must be writable, aligned and C-contiguous")
    return out


def by_game(value: ArrayLike, size: int, kinds: str, dtype: type | None, name: str, wanted: str) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError:  # a ragged list
        array = np.empty(0, object)
    if array.shape != (size,) or array.dtype.kind not in kinds:
        message = f"'{name}' must be {wanted} of shape ({size},), one for each game, not {_described(array)}"
        raise AzulError("bad_request", f"/{name}", message)
    return np.require(array, dtype, ("C", "A"))


def chosen_games(where: ArrayLike | None, size: int) -> NDArray[np.bool_]:
    return np.ones(size, np.bool_) if where is None else by_game(where, size, "b", np.bool_, "where", "booleans")


def is_one_value(value: object) -> bool:
    return not isinstance(value, list | tuple | range) and getattr(value, "ndim", 0) == 0


def numbers_by_game(value: ArrayLike, size: int, low: int, high: int, name: str) -> NDArray[Any]:
    """Whole numbers in a range, in the type that they came in."""
    numbers = by_game(value, size, "iu", None, name, "whole numbers")
    if numbers.min() < low or numbers.max() > high:
        index = int(np.argmax((numbers < low) | (numbers > high)))
        message = f"Item {index} of '{name}' must be from {low:,} to {high:,}, not {numbers[index]}"
        raise AzulError("bad_request", f"/{name}/{index}", message)
    return numbers


def seats_by_game(seat: ArrayLike, size: int, players: int) -> NDArray[np.uint8]:
    if is_one_value(seat):
        return np.full(size, spelling.number(seat, 1, players, "/seat", "The seat", "bad_request"), np.uint8)
    return numbers_by_game(seat, size, 1, players, "seat").astype(np.uint8)


def seeds_by_game(seed: ArrayLike, size: int) -> NDArray[np.uint64]:
    if is_one_value(seed):
        return np.full(size, spelling.seed(seed), np.uint64)
    if isinstance(seed, list | tuple):  # NumPy would make floats of a list with seeds on both sides of 2**63
        seeds = [
            spelling.number(each, 0, MAX_SEED, f"/seed/{index}", f"Item {index} of 'seed'", "bad_request")
            for index, each in enumerate(seed)
        ]
        seed = np.array(seeds, np.uint64)
    return numbers_by_game(seed, size, 0, MAX_SEED, "seed").astype(np.uint64)
