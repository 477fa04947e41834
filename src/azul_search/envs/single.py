"""One game against the engine."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from azul_core import ROUND_LIMIT, Position
from azul_core.batch import Batch
from azul_core.envs.conventions import RENDER_MODES, check_render_mode, given_starts, observation_box, rendered
from azul_search.envs.episodes import Episodes
from azul_search.envs.opponents import Opponent

Observation = NDArray[np.float32]


class AzulEnv(gymnasium.Env[Observation, np.int64]):
    """The learner sits at `seat`, or at a random one in each game. The engine plays the others at `level`,
    which may also be Limits, or a function from a position to a move."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        players: int = 2,
        variant: str = "standard",
        *,
        factory_count: int | None = None,
        level: Opponent = "easy",
        seat: int | None = None,
        reward: str = "win",
        round_limit: int = ROUND_LIMIT,
        render_mode: str | None = None,
    ) -> None:
        batch = Batch(1, players, variant=variant, factory_count=factory_count, round_limit=round_limit)
        self._episodes = Episodes(batch, level, seat, reward, threads=1)
        self.render_mode = check_render_mode(render_mode)
        self.actions, self.observation_fields = batch.actions, batch.observation_fields
        self.observation_space = observation_box(batch)
        self.action_space = gymnasium.spaces.Discrete(len(batch.actions))

    @property
    def position(self) -> Position:
        return self._episodes.batch[0]

    def action_masks(self) -> NDArray[np.bool_]:
        """By action, whether it is legal."""
        return np.array(self._episodes.masks[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.start(np.ones(1, np.bool_), [self.np_random], given_starts(self._episodes.batch, options))
        return self._seen()

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._episodes.ended[0]:
            raise gymnasium.error.ResetNeeded("No game is going on. Call reset() to start one.")
        checked = self.actions.action(self.actions.move(action))  # type: ignore[arg-type]
        rewards, terminated, truncated = self._episodes.step(np.array([checked]))
        observation, info = self._seen()
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def _seen(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {key: each[0] if each.ndim > 1 else each.item() for key, each in self._episodes.infos().items()}
        return self._episodes.observations()[0], info

    def render(self) -> Any:
        return rendered(self.position, self.render_mode)
