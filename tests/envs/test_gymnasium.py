"""The Gymnasium environments, held to that library's own checks and to its SyncVectorEnv."""

import pickle
from collections import Counter

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

from gymnasium.utils.env_checker import check_env, data_equivalence  # noqa: E402
from gymnasium.vector import AutoresetMode, SyncVectorEnv  # noqa: E402

import azul_core.envs  # noqa: E402
from azul_core import AzulError, AzulWarning, IllegalMove, Position  # noqa: E402
from azul_core.batch import Batch  # noqa: E402
from azul_search import Engine, Limits  # noqa: E402
from azul_search.envs import AzulEnv, AzulVectorEnv  # noqa: E402
from azul_search.envs.opponents import replies  # noqa: E402
from azul_search.play.levels import LEVELS  # noqa: E402


def play(env, seed):
    """Random moves to the end. Gives the rewards, how it ended, and the last info."""
    _, info = env.reset(seed=seed)
    env.action_space.seed(seed)
    rewards, ending = [], [False, False]
    while not any(ending):
        assert env.position.to_move == info["seat"]
        assert set(map(env.actions.move, np.flatnonzero(env.action_masks()))) == set(env.position.legal_moves())
        observation, reward, *ending, info = env.step(env.action_space.sample(info["action_mask"]))
        assert (observation == Batch.from_positions([env.position]).observations(seat=info["seat"])).all()
        assert observation in env.observation_space and env.observation_space.dtype == np.float32
        rewards.append(reward)
    return rewards, ending, info


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("players", "variant", "level"),
    [(2, "standard", "easy"), (2, "gray", "hard"), (3, "gray", "beginner"), (4, "standard", "random")],
)
def test_it_passes_the_checks_of_gymnasium(players, variant, level):
    check_env(gymnasium.make("Azul-v0", players=players, variant=variant, level=level).unwrapped)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_moves_lose_to_the_engine_and_are_told_so_at_the_end(players):
    env = AzulEnv(players, "gray", level=Limits(depth=1), seat=players)
    rewards, ending, info = play(env, 1)
    assert (rewards[-1], any(rewards[:-1]), ending) == (-1 / (players - 1), False, [True, False])
    assert (info["seat"], info["score"], info["win"]) == (players, env.position.scores[-1], 0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(("round_limit", "ended"), [(30, [True, False]), (3, [False, True])])
def test_rewards_by_margin_add_up_to_the_final_lead(round_limit, ended):
    env = AzulEnv(seat=2, reward="margin", round_limit=round_limit)
    rewards, ending, _ = play(env, 2)
    scores = env.position.adjudicate().scores
    assert (sum(rewards), ending) == (scores[1] - scores[0], ended) and np.count_nonzero(rewards) > 1


@pytest.mark.parametrize(("reward", "lost"), [("win", -1), ("margin", -200)])
def test_a_masked_action_forfeits_and_one_outside_the_space_is_refused(reward, lost):
    env = AzulEnv(seat=1, reward=reward)
    env.reset(seed=1)
    with pytest.raises(IllegalMove, match="0 to 179"):
        env.step(180)
    _, *outcome, info = env.step(150)
    assert (outcome, info["illegal"], info["action_mask"].any()) == ([lost, True, False], True, False)


def test_a_copy_goes_on_alike():
    env = AzulEnv()
    action = env.reset(seed=1)[1]["action_mask"].argmax()
    assert data_equivalence(pickle.loads(pickle.dumps(env)).step(action), env.step(action), exact=True)


def test_the_learner_takes_every_seat_alike():
    seats = Counter(AzulVectorEnv(600, 3, level="random").reset(seed=1)[1]["seat"].tolist())
    assert sorted(seats) == [1, 2, 3] and min(seats.values()) > 160


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(
    "options", [{"level": "easy", "round_limit": 2}, {"players": 3, "level": "random", "reward": "margin"}], ids=str
)
def test_the_vector_environment_equals_single_ones_side_by_side(mode, options):
    ours = gymnasium.make_vec("Azul-v0", 3, autoreset_mode=mode, threads=2, **options)
    plain = SyncVectorEnv([lambda: AzulEnv(**options)] * 3, autoreset_mode=mode)
    assert isinstance(ours, AzulVectorEnv) and ours.metadata["autoreset_mode"] == mode
    assert (ours.observation_space, ours.action_space) == (plain.observation_space, plain.action_space)
    assert data_equivalence(ours.reset(seed=7), plain.reset(seed=7), exact=True)
    dice, endings = np.random.default_rng(1), 0
    for step in range(45):
        masks = ours.action_masks()
        masks[0] ^= step == 5  # a forfeit
        actions = (dice.random(masks.shape) * masks).argmax(axis=1)
        outcome = ours.step(actions)
        np.testing.assert_equal(listed(outcome), listed(plain.step(actions)))
        ended = outcome[2] | outcome[3]
        endings += ended.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            np.testing.assert_equal(*(each.reset(options={"reset_mask": ended}) for each in (ours, plain)))
    assert endings > 2


def listed(outcome):
    """NumPy cannot compare arrays of arrays."""
    *arrays, infos = outcome
    return arrays, infos | {"final_obs": list(infos.get("final_obs", ()))}


@pytest.mark.parametrize("level", ["beginner", "medium", "hard"])
@pytest.mark.parametrize(("players", "variant"), [(2, "gray"), (3, "standard")])
def test_without_their_errors_the_opponents_play_the_moves_of_their_level(
    level, players, variant, random_game, monkeypatch
):
    monkeypatch.setitem(LEVELS, level, LEVELS[level]._replace(noise=0))
    positions = [each for each in random_game(1, players=players, variant=variant).positions() if each.legal_moves()]
    batch, engine = Batch.from_positions(positions[:: 9 if level == "hard" else 2]), Engine()
    actions = replies(batch, np.ones(len(batch), bool), level, np.zeros(len(batch), np.uint64), 1)
    assert list(map(batch.actions.move, actions)) == [engine.hint(position, level=level).best for position in batch]


def test_the_opponents_err_as_often_as_their_level_does(midgame):
    batch, engine = Batch.from_positions([midgame] * 300), Engine()
    actions = replies(batch, np.ones(300, bool), "easy", np.arange(300, dtype=np.uint64), 1)
    ours = map(batch.actions.move, actions)
    single = [engine.hint(midgame, level="easy", seed=seed).best for seed in range(300)]
    worth = {move: engine.evaluate(midgame.play(move)).margins[midgame.to_move - 1] for move in midgame.legal_moves()}
    losses = [np.mean([max(worth.values()) - worth[move] for move in moves]) for moves in (ours, single)]
    assert losses[0] == pytest.approx(losses[1], rel=0.25) and losses[0] > 0.3


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: AzulEnv(level="grandmaster"), "/level"),
        (lambda: AzulEnv(level=Limits(infinite=True)), "/level"),
        (lambda: AzulEnv(seat=3), "/seat"),
        (lambda: AzulVectorEnv(2, autoreset_mode="never"), "/autoreset_mode"),
        (lambda: AzulVectorEnv(2).reset(seed=[1]), "/seed"),
        (lambda: (env := AzulVectorEnv(2)).reset() and env.step([0, -1]), "/actions/1"),
        (lambda: (env := AzulVectorEnv(2)).reset() and env.step([0]), "/actions"),
    ],
)
def test_a_wrong_argument_is_named(call, field):
    with pytest.raises(AzulError) as refusal:
        call()
    assert refusal.value.field == field


def test_a_limit_on_the_steps_truncates_as_gymnasiums_own_wrapper_does():
    ours, theirs = (
        gymnasium.make_vec("Azul-v0", 2, mode, max_episode_steps=3, level="random") for mode in (None, "sync")
    )
    info, _ = ours.reset(seed=1)[1], theirs.reset(seed=1)
    for count in range(1, 9):
        *outcome, info = ours.step(actions := info["action_mask"].argmax(axis=1))
        assert data_equivalence(outcome, list(theirs.step(actions)[:4]))
        assert outcome[3].tolist() == [count % 4 == 3] * 2


def test_a_game_starts_from_a_given_position(midgame):
    env, turns = AzulEnv(reward="margin", level="random"), azul_core.envs.env()
    for seed in range(4):
        assert (env.reset(seed=seed, options={"position": midgame})[1]["seat"], env.position) == (
            midgame.to_move,
            midgame,
        )
    assert env.step(env.action_masks().argmax())[1] == 0  # the lead at the start is no reward
    turns.reset(options={"position": midgame.to_line()})
    assert (turns.position, turns.agent_selection) == (midgame, f"player_{midgame.to_move - 1}")
    starts = [midgame, Position.new(seed=1)]
    assert (
        AzulVectorEnv(2).reset(options={"position": starts})[0] == Batch.from_positions(starts).observations()
    ).all()
    with pytest.raises(AzulError, match="has the rules"):
        env.reset(options={"position": Position.new(3)})
    with pytest.warns(AzulWarning, match="no option 'postion'"):
        env.reset(options={"postion": midgame})


def test_a_function_may_be_the_opponent():
    env, start = AzulEnv(seat=2, level=lambda position: position.legal_moves()[-1]), Position.new(seed=1)
    env.reset(options={"position": start})
    assert env.position == start.play(start.legal_moves()[-1])
    assert play(env, 1)[2]["win"] == 1
    with pytest.raises(IllegalMove, match="The opponent's move"):
        AzulEnv(seat=2, level=lambda _: "CB1").reset()


def test_the_learner_never_takes_over_from_an_opponent_that_failed():
    env = AzulEnv(seat=1, level=lambda _: 1 / 0)
    env.reset(seed=1)
    with pytest.raises(ZeroDivisionError):
        env.step(env.action_masks().argmax())
    with pytest.raises(gymnasium.error.ResetNeeded, match="opponent"):
        env.step(env.actions.action(env.position.legal_moves()[0]))


def test_the_picture_shows_the_tiles():
    env = AzulEnv(render_mode="rgb_array")
    env.reset(options={"position": "BBYR-0-0-0-0_0_0_0"})
    assert [bytes(env.render()[y, x]).hex() for y, x in ((24, 24), (40, 24), (40, 40))] == [
        "2b6cc4",
        "f0bd34",
        "d23b3b",
    ]


def test_stable_baselines_makes_and_trains_on_it_by_its_name():
    contrib = pytest.importorskip("sb3_contrib")
    from stable_baselines3.common.env_util import make_vec_env

    for env in make_vec_env("azul_search.envs:Azul-v0", 2), "azul_search.envs:Azul-v0":
        model = contrib.MaskablePPO("MlpPolicy", env, n_steps=8, batch_size=8, n_epochs=1, seed=1).learn(8)
        assert not model.rollout_buffer.rewards.any()  # an illegal move would have lost a game


@pytest.mark.parametrize("count", [2, 9])
def test_a_game_may_have_another_count_of_factories(count):
    single, vector = AzulEnv(factory_count=count, render_mode="rgb_array"), AzulVectorEnv(2, factory_count=count)
    single.reset(seed=1)
    assert len(single.position.factories) == count
    assert single.action_space.n == vector.single_action_space.n == 30 * (count + 1)
    assert single.render().shape[1] > 3 * 16 * count
