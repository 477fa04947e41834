"""One game, played turn by turn through PettingZoo's agent-environment cycle."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from azul_core.batch import Batch
from azul_core.envs.conventions import (
    RENDER_MODES,
    check_render_mode,
    check_reward,
    earned,
    given_starts,
    observation_box,
    observed,
    rendered,
)
from azul_core.errors import AzulError
from azul_core.position import ROUND_LIMIT, Position

Observation = dict[str, NDArray[Any]]


class Turns(AECEnv):  # type: ignore[misc]
    metadata = {"name": "azul_v0", "render_modes": list(RENDER_MODES), "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, batch: Batch, reward: str, render_mode: str | None) -> None:
        super().__init__()
        self._batch, self._reward = batch, check_reward(reward)
        self.render_mode = check_render_mode(render_mode)
        self.actions, self.observation_fields = batch.actions, batch.observation_fields
        self.possible_agents = [f"player_{index}" for index in range(batch[0].player_count)]
        # A space for each agent, since each is seeded apart.
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_box(batch), action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    @property
    def position(self) -> Position:
        return self._batch[0]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        starts = given_starts(self._batch, options)
        self._batch.reset(seed=seed)
        if starts is not None:
            self._batch._put(np.ones(1, np.bool_), starts)
            self._batch.deal()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._earned = earned(self._batch.results(), self._reward)[0]
        self._skip_agent_selection = None
        self._follow_the_game()

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise AzulError("bad_request", "/agent", f"The agents are {', '.join(self.possible_agents)}, not {agent!r}")
        seat = self.possible_agents.index(agent) + 1
        mask = self._batch.legal_masks()[0] & (seat == self.position.to_move)
        return {"observation": observed(self._batch, seat)[0], "action_mask": mask.view(np.int8)}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._batch.step([self.actions.action(self.actions.move(action))])  # type: ignore[arg-type]
        self._batch.deal()
        self._cumulative_rewards[agent] = 0.0
        self._follow_the_game()

    def _follow_the_game(self) -> None:
        results = self._batch.results()
        done, cut = bool(results.done[0]), bool(results.cut[0])
        before, self._earned = self._earned, earned(results, self._reward)[0]
        self.rewards = dict(zip(self.agents, (self._earned - before).tolist(), strict=True))
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, done and not cut)
        self.truncations = dict.fromkeys(self.agents, cut)
        self.infos = {
            agent: {"score": score} for agent, score in zip(self.agents, results.scores[0].tolist(), strict=True)
        }
        self.agent_selection = self.agents[self.position.to_move - 1]
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        return rendered(self.position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


def env(
    players: int = 2,
    variant: str = "standard",
    *,
    factory_count: int | None = None,
    reward: str = "win",
    round_limit: int = ROUND_LIMIT,
    render_mode: str | None = None,
) -> AECEnv:
    """A PettingZoo environment, whose agents `player_0`, `player_1`... sit at seats 1, 2..."""
    batch = Batch(1, players, variant=variant, factory_count=factory_count, round_limit=round_limit)
    return OrderEnforcingWrapper(Turns(batch, reward, render_mode))
