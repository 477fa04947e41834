"""Many games against the engine, stepped together."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from azul_core import ROUND_LIMIT, AzulError, IllegalMove
from azul_core.batch import Batch
from azul_core.batch.arrays import by_game, is_one_value
from azul_core.envs.conventions import check_render_mode, given_starts, observation_box, rendered
from azul_core.notation import spelling
from azul_search.envs.episodes import Episodes, Flags
from azul_search.envs.opponents import Opponent
from azul_search.limits import check_number

Observations = NDArray[np.float32]

_RENDER_MODES = ("ansi", "rgb_array")


class AzulVectorEnv(VectorEnv[Observations, Any, Any]):
    """Plays exactly as `num_envs` of AzulEnv would in a SyncVectorEnv, on one compiled batch."""

    metadata = {"render_modes": list(_RENDER_MODES), "render_fps": 1, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int,
        players: int = 2,
        variant: str = "standard",
        *,
        factory_count: int | None = None,
        level: Opponent = "easy",
        seat: int | None = None,
        reward: str = "win",
        round_limit: int = ROUND_LIMIT,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int = 1,
        max_episode_steps: int | None = None,
    ) -> None:
        batch = Batch(num_envs, players, variant=variant, factory_count=factory_count, round_limit=round_limit)
        if max_episode_steps is not None:
            max_episode_steps = check_number("max_episode_steps", max_episode_steps, 1, 10**18)
        self._episodes = Episodes(batch, level, seat, reward, threads, max_episode_steps)
        self._generators: list[np.random.Generator] = []
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.num_envs, self.render_mode = len(batch), check_render_mode(render_mode, _RENDER_MODES)
        self.actions, self.observation_fields = batch.actions, batch.observation_fields
        self.single_observation_space = observation_box(batch)
        self.single_action_space = gymnasium.spaces.Discrete(len(batch.actions))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def action_masks(self) -> Flags:
        """By game and action, whether it is legal."""
        return self._episodes.masks.copy()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Game `i` gets `seed + i`, or `seed[i]`. The option `reset_mask` chooses the games, and `position` a start."""
        where = np.ones(self.num_envs, np.bool_)
        if options and "reset_mask" in options:
            where = by_game(options["reset_mask"], self.num_envs, "b", np.bool_, "reset_mask", "booleans")
        seeds, starts = self._seeds(seed), given_starts(self._episodes.batch, options, "reset_mask")
        if not self._generators:
            self._generators = [np_random(each)[0] for each in seeds]
        for index in np.flatnonzero(where):
            if seeds[index] is not None:
                self._generators[index] = np_random(seeds[index])[0]
        self._episodes.start(where, self._generators, starts)
        return self._episodes.observations(), self._infos(where)

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if is_one_value(seed):
            first = spelling.seed(seed)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise AzulError("bad_request", "/seed", f"There must be one seed, or {self.num_envs:,}, not {len(seed):,}")
        return [None if each is None else spelling.seed(each) for each in seed]

    def step(self, actions: ArrayLike) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        episodes, infos = self._episodes, dict[str, Any]()
        ended = episodes.ended
        if not self._generators or (self.autoreset_mode == AutoresetMode.DISABLED and ended.any()):
            raise gymnasium.error.ResetNeeded(f"Game {ended.argmax()} is not going on. Call reset() to start it.")
        rewards, terminated, truncated = episodes.step(self._checked(actions))
        if self.autoreset_mode == AutoresetMode.SAME_STEP and (ended := episodes.ended).any():
            observations, last = episodes.observations(), np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                last[index] = observations[index].copy()
            infos = {"final_obs": last, "final_info": self._infos(ended)}
            infos |= {f"_{key}": ended.copy() for key in infos}
        if ended.any():
            episodes.start(ended, self._generators)
        infos |= self._infos(np.ones(self.num_envs, np.bool_))
        return episodes.observations(), rewards, terminated, truncated, infos

    def _checked(self, actions: ArrayLike) -> NDArray[np.int64]:
        checked = by_game(actions, self.num_envs, "iu", np.int64, "actions", "whole numbers")
        outside = ~self._episodes.ended & ((checked < 0) | (checked >= len(self.actions)))
        if outside.any():
            index = outside.argmax()
            message = f"Action {checked[index]} at index {index}: it must be from 0 to {len(self.actions) - 1}"
            raise IllegalMove(f"/actions/{index}", message)
        return checked

    def _infos(self, where: Flags) -> dict[str, Any]:
        """Each key has a twin, `_key`, that says which games it holds for."""
        infos = self._episodes.infos()
        for array in infos.values():
            array[~where] = 0
        return infos | {f"_{key}": where.copy() for key in infos}

    def render(self) -> tuple[Any, ...]:
        return tuple(rendered(self._episodes.batch[index], self.render_mode) for index in range(self.num_envs))


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(each.value for each in AutoresetMode)
        message = f"The autoreset mode must be one of {names}, not {spelling.shown(mode)}"
        raise AzulError("bad_request", "/autoreset_mode", message) from None
