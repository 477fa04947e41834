"""What all the environments share: the space of an observation, the rewards, and drawing a position."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from azul_core.batch import Batch, Results
from azul_core.batch.games import leads
from azul_core.batch.layout import highest_values
from azul_core.notation import spelling
from azul_core.position import Position

RENDER_MODES = ("ansi", "human")


def observation_box(batch: Batch) -> gymnasium.Space[NDArray[Any]]:
    highest = highest_values(batch.observation_fields, batch._options["round_limit"])
    return gymnasium.spaces.Box(0, np.array(highest, np.float32), dtype=np.float32)


def observed(batch: Batch, seat: ArrayLike) -> NDArray[np.float32]:
    # Libraries store normalised observations in the type of the space, where integers would round them unnoticed.
    return batch.observations(seat=seat).astype(np.float32)


def check_reward(reward: object) -> str:
    return spelling.word(reward, ("win", "margin"), "/reward", "The reward", "bad_request")


def earned(results: Results, reward: str) -> NDArray[np.float64]:
    """By game and seat, the sum of the rewards so far."""
    if reward == "margin":
        return leads(results.scores).astype(np.float64)
    players = results.wins.shape[1]
    winners = results.wins > 0
    shares = winners / np.maximum(winners.sum(axis=1, keepdims=True), 1)  # in double precision, to sum to 0
    return np.where(results.done[:, None], (players * shares - 1) / (players - 1), 0.0)


def check_render_mode(mode: object, modes: tuple[str, ...] = RENDER_MODES) -> str | None:
    return None if mode is None else spelling.word(mode, modes, "/render_mode", "The render mode", "bad_request")


def rendered(position: Position, mode: str | None) -> Any:
    if mode == "ansi":
        return str(position)
    if mode == "human":
        print(position)
    else:
        gymnasium.logger.warn("render() needs a render_mode, given when the environment is made")
    return None
