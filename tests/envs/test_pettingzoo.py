"""The PettingZoo environment, held to that library's own checks and to Position."""

import copy

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

from pettingzoo import test as checks

from azul_core import AzulError, IllegalMove
from azul_core.batch import Batch
from azul_core.envs import env

each_game = pytest.mark.parametrize(("players", "variant"), [(n, v) for n in (2, 3, 4) for v in ("standard", "gray")])


def play(game, seed):
    """Random moves to the end. Gives the sum of each agent's rewards as last() told them, and how it ended."""
    game.reset(seed=seed)
    dice, totals = np.random.default_rng(seed), dict.fromkeys(game.agents, 0.0)
    for agent in game.agent_iter():
        observation, reward, terminated, truncated, _ = game.last()
        assert game.observation_space(agent).contains(observation)
        totals[agent] += reward
        legal = np.flatnonzero(observation["action_mask"])
        assert set(map(game.actions.move, legal)) == set(game.position.legal_moves())
        if not (terminated or truncated):
            assert agent == f"player_{game.position.to_move - 1}"
        game.step(None if terminated or truncated else dice.choice(legal))
    return list(totals.values()), terminated, truncated


@each_game
@pytest.mark.filterwarnings("ignore::UserWarning")  # of any observation that is a dict with a mask
def test_it_passes_the_checks_of_pettingzoo(players, variant):
    checks.api_test(env(players, variant), num_cycles=200)
    checks.seed_test(lambda: env(players, variant), num_cycles=50)


@each_game
def test_the_winners_share_what_the_others_lose(players, variant):
    game = env(players, variant)
    totals, *_ = play(game, 3)
    winners = game.position.adjudicate().winners
    won = (players / len(winners) - 1) / (players - 1)
    assert totals == pytest.approx([won if seat + 1 in winners else -1 / (players - 1) for seat in range(players)])


@pytest.mark.parametrize(("round_limit", "ending"), [(30, [True, False]), (2, [False, True])])
def test_rewards_by_margin_add_up_to_the_final_lead(round_limit, ending):
    game = env(3, reward="margin", round_limit=round_limit)
    totals, *ended = play(game, 5)
    scores = game.position.adjudicate().scores
    assert totals == [score - max(scores[:n] + scores[n + 1 :]) for n, score in enumerate(scores)]
    assert ended == ending and any(totals)


def test_an_agent_that_waits_sees_its_own_board_first_and_has_no_action():
    game, batch = env(3), Batch(1, 3, seed=4)
    game.reset(seed=4)
    action = batch.random_actions()
    game.step(action[0])
    batch.step(action)
    seen = copy.deepcopy(game).observe("player_0")
    assert (seen["observation"] == batch.observations(seat=1)[0]).all() and not seen["action_mask"].any()


@pytest.mark.parametrize(("action", "cause"), [(150, "center has no tiles"), (180, "0 to 179"), (None, "0 to 179")])
def test_an_illegal_action_is_refused_and_changes_nothing(action, cause):
    game = env(render_mode="ansi")
    game.reset(seed=1)
    before = game.render()
    with pytest.raises(IllegalMove, match=cause):
        game.step(action)
    assert (game.render(), game.agent_selection) == (before, "player_0") and before == str(game.position)


@pytest.mark.parametrize("options", [{"players": 5}, {"variant": "x"}, {"reward": "x"}, {"render_mode": "x"}])
def test_a_wrong_setting_is_named(options):
    with pytest.raises(AzulError) as refusal:
        env(**options)
    assert refusal.value.field == f"/{next(iter(options))}"
