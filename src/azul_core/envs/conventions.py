"""What all the environments share: the space of an observation, the rewards, a given start, and drawing a position."""

from collections.abc import Iterable, Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from azul_core.batch import Batch, Results
from azul_core.batch.games import leads
from azul_core.batch.layout import highest_values
from azul_core.batch.states import States, rules_of, states_of
from azul_core.envs.picture import picture
from azul_core.errors import AzulError, warn, within
from azul_core.notation import spelling
from azul_core.position import Position

RENDER_MODES = ("ansi", "human", "rgb_array")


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


def given_starts(batch: Batch, options: Mapping[str, Any] | None, *others: str) -> States | None:
    """A state for each game, from the option `position` of a reset: one position for all games, or one for each."""
    known = ["position", *others]
    for name in (options or {}).keys() - known:
        warn("/options", f"There is no option {spelling.shown(name)}. {spelling.nearest(str(name), known)}")
    if not options or (given := options.get("position")) is None:
        return None
    with within("/options/position"):
        is_one = isinstance(given, str | Mapping) or not isinstance(given, Iterable)
        positions = [Position.parse(given)] * len(batch) if is_one else list(map(Position.parse, given))
        if len(positions) != len(batch):
            raise AzulError("bad_request", "", f"There must be one position, or {len(batch):,}, not {len(positions):,}")
        rules, last_round = rules_of(batch[0]), batch._options["round_limit"]
        for position in positions:
            if (own := rules_of(position)) != rules:
                raise AzulError("bad_request", "", f"The position has the rules {own}, but the environment {rules}")
            if position.phase == "over" or (position.phase == "deal" and position.round > last_round):
                raise AzulError("bad_request", "", "The position has no move left: it is over, or past the round limit")
    return states_of(positions)


def check_render_mode(mode: object, modes: tuple[str, ...] = RENDER_MODES) -> str | None:
    return None if mode is None else spelling.word(mode, modes, "/render_mode", "The render mode", "bad_request")


def rendered(position: Position, mode: str | None) -> Any:
    if mode == "ansi":
        return str(position)
    if mode == "rgb_array":
        return picture(position)
    if mode == "human":
        print(position)
    else:
        gymnasium.logger.warn("render() needs a render_mode, given when the environment is made")
    return None
