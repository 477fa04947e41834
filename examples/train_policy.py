"""Trains a masked policy with PPO until it beats random play. It needs the extra rl, and: pip install sb3-contrib"""

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

AZUL = "azul_search.envs:Azul-v0"
GOOD_ENOUGH = 0.9


def score(games, seed):
    """The policy's share of wins against random play, from each seat in half of the games, and its 95% interval."""
    wins = np.full((2, games // 2), np.nan)
    for seat, won in enumerate(wins, 1):
        env = gymnasium.make_vec(AZUL, len(won), level="random", seat=seat)
        seen, info = env.reset(seed=seed)
        while np.isnan(won).any():  # only each one's first game, or short games would count more often
            actions, _ = model.predict(training.normalize_obs(seen), action_masks=info["action_mask"])
            seen, _, terminated, truncated, info = env.step(actions)
            np.copyto(won, info["win"], where=np.isnan(won) & (terminated | truncated))
    pairs = wins.mean(axis=0)  # both seats had the same deals
    return pairs.mean(), 1.96 * pairs.std(ddof=1) / np.sqrt(len(pairs))


torch.set_num_threads(1)
games = make_vec_env(AZUL, 64, seed=1, env_kwargs={"level": "random", "reward": "margin"})
training = VecNormalize(games, gamma=0.9)
model = MaskablePPO("MlpPolicy", training, 3e-3, n_steps=64, batch_size=512, n_epochs=2, gamma=0.9, seed=1)
while (so_far := score(200, seed=1_000)[0]) < GOOD_ENOUGH:
    print(f"{model.num_timesteps:,} steps: {so_far:.0%}", flush=True)
    model.learn(32_768, reset_num_timesteps=False)
share, error = score(2_000, seed=1_000_000)  # on deals that had no say in when to stop
print(f"After {model.num_timesteps:,} steps: {share:.1%} ± {100 * error:.1f} against random play, in 2,000 games")
