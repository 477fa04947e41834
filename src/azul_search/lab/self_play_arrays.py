"""Self-play data as a learner reads it: a row for each move, in the batch's observations and actions."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from azul_core import AzulError, Move
from azul_core.batch import Batch
from azul_core.batch.games import leads
from azul_core.batch.states import rules_of
from azul_search.lab.arrays import damaged
from azul_search.lab.data import SelfPlayGame, read_selfplay
from azul_search.lab.self_play import data_files

Source = str | os.PathLike[str]


class SelfPlayArrays(NamedTuple):
    """A row for each move, seen by its player. Win chances are in the order of the observation's boards."""

    observations: NDArray[np.int16]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]  # the move that was played
    explored: NDArray[np.bool_]  # it was a random move, not the search's best
    wins: NDArray[np.float32]  # by the search
    margins: NDArray[np.float32]
    final_wins: NDArray[np.float32]  # as the game ended
    final_margins: NDArray[np.float32]
    games: NDArray[np.int64]  # the game's number, from 0


def read_selfplay_arrays(source: Source | Iterable[Source], *, center: str = "last") -> SelfPlayArrays:
    """Reads a data file, all those in a folder, or a list of either. Their games must share their rules."""
    sources = [source] if isinstance(source, str | os.PathLike) else list(source)
    parts: list[SelfPlayArrays] = []
    rules, count = None, 0
    for path in [path for each in sources for path in data_files(Path(each))]:
        games = read_selfplay(path)
        for played in games:
            rules = rules or rules_of(played.game.start)
            if rules_of(played.game.start) != rules:
                raise damaged(path, f"it has the rules {rules_of(played.game.start)}, but earlier games have {rules}")
        if any(len(played.explored) for played in games):
            parts.append(_arrays(games, count, center))
        count += len(games)
    if not parts:
        names = ", ".join(repr(os.fspath(each)) for each in sources) or "an empty list"
        raise AzulError("bad_request", "", f"There is no self-play data in {names}")
    return SelfPlayArrays(*map(np.concatenate, zip(*parts, strict=True)))


def _arrays(games: list[SelfPlayGame], first_number: int, center: str) -> SelfPlayArrays:
    moves = [
        (position, step)
        for played in games
        for position, step in zip(played.game.positions(), played.game.steps, strict=False)
        if isinstance(step, Move)
    ]
    batch = Batch.from_positions([position for position, _ in moves], center=center)
    game = np.repeat(np.arange(len(games)), [len(played.explored) for played in games])
    seats = range(1, batch[0].player_count + 1)
    results = [played.game.result for played in games if played.game.result]
    shares = np.array([[result.share_of(seat) for seat in seats] for result in results], np.float32)
    margins = leads(np.array([scores for scores, _ in results], np.int16)).astype(np.float32)
    from_mover = (batch.to_move()[:, None] - 1 + np.arange(len(seats))) % len(seats)
    return SelfPlayArrays(
        observations=batch.observations(),
        masks=batch.legal_masks(),
        actions=np.array([batch.actions.action(move) for _, move in moves], np.int64),
        explored=np.concatenate([played.explored for played in games]),
        wins=np.take_along_axis(np.concatenate([played.wins for played in games]), from_mover, axis=1),
        margins=np.concatenate([played.margins for played in games]),
        final_wins=shares[game[:, None], from_mover],
        final_margins=margins[game, from_mover[:, 0]],
        games=first_number + game,
    )
