"""Self-play data: whole games, with the search's value of each position and the final result."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azul_core import AzulError, Deal, Game, Move, Position
from azul_search.lab.arrays import Arrays, damaged, packed, read_arrays

FORMAT = "azul-selfplay"
VERSION = 1


class SelfPlayGame(NamedTuple):
    """The arrays have a row for each move of the game, and describe the position before it."""

    game: Game
    wins: NDArray[np.float32]  # by seat, after the best move that the search found
    margins: NDArray[np.float32]  # the same, for the player to move
    explored: NDArray[np.bool_]  # a random move was played instead


def games_to_bytes(games: list[SelfPlayGame]) -> bytes:
    starts = [played.game.start for played in games]
    steps = [step for played in games for step in played.game.steps]
    results = [played.game.result for played in games]
    arrays = {
        "starts": np.array([start.to_line() for start in starts], "S"),
        "lengths": np.array([len(played.game.steps) for played in games], np.int32),
        "cut": np.array([played.game.cut for played in games]),
        "scores": np.array([result.scores for result in results if result], np.int16),
        "steps": np.array([b"" if isinstance(step, Deal) else str(step) for step in steps], "S3"),
        "deals": np.array([step.factories for step in steps if isinstance(step, Deal)], "S4"),
        "wins": np.concatenate([played.wins for played in games]),
        "margins": np.concatenate([played.margins for played in games]),
        "explored": np.concatenate([played.explored for played in games]),
    }
    return packed(FORMAT, VERSION, arrays)


def read_selfplay(path: str | os.PathLike[str]) -> list[SelfPlayGame]:
    """The games of one data file. Each is replayed, so that a damaged file is refused."""
    arrays = read_arrays(path, FORMAT, VERSION)
    try:
        return list(_games(arrays))
    except KeyError as error:
        raise damaged(path, f"it has no array {error}") from None
    except AzulError as error:
        raise damaged(path, f"one of its games is impossible: {error.message}") from None
    except (ValueError, TypeError, IndexError, AttributeError) as error:
        raise damaged(path, f"its arrays do not fit together ({error})") from None


def _games(arrays: Arrays) -> Iterator[SelfPlayGame]:
    texts, deals = arrays["steps"].astype("U").tolist(), arrays["deals"].astype("U").tolist()[::-1]
    wins, margins = arrays["wins"].astype(np.float32), arrays["margins"].astype(np.float32)
    explored = arrays["explored"].astype(np.bool_)
    moves = {text: Move.parse(text) for text in set(texts) if text}
    count = sum(map(bool, texts))
    if (wins.shape[:-1], margins.shape, explored.shape) != ((count,),) * 3 or arrays["lengths"].sum() != len(texts):
        raise ValueError("each move needs one row of values")
    if not (np.all((wins >= 0) & (wins <= 1)) and np.all(np.abs(margins) < 10_000)):
        raise ValueError("a value is out of range")
    step = row = 0
    for start, length, cut in zip(*(arrays[name].tolist() for name in ("starts", "lengths", "cut")), strict=True):
        own = texts[step : step + length]
        steps = [moves[text] if text else Deal(tuple(deals.pop())) for text in own]
        game = Game(Position.from_line(start.decode()), steps, cut=bool(cut))
        if game.result is None or wins.shape[1] != game.start.player_count:
            raise ValueError("a game is unfinished, or its values are for another number of players")
        rows = slice(row, row + sum(map(bool, own)))
        step, row = step + length, rows.stop
        yield SelfPlayGame(game, wins[rows], margins[rows], explored[rows])
