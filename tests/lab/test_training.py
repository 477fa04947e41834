"""These need the extra `train`."""

import json
import shutil

import numpy as np
import pytest

from azul_core import AzulError, Position
from azul_search import Engine
from azul_search.evaluation import shipped_name
from azul_search.evaluation.batches import inputs_of
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import read_network
from azul_search.lab import match, read_selfplay, selfplay, train
from azul_search.lab.arrays import read_arrays, write_arrays
from azul_search.lab.folders import lock_run
from azul_search.lab.self_play import LAST_ROUNDS, Setting, play_batches
from azul_search.lab.training import recipe
from azul_search.lab.training.choices import choices_of
from azul_search.lab.training.round_ends import ROUND_ENDS, read_round_ends
from azul_search.lab.training.samples import Samples, samples_of

torch = pytest.importorskip("torch")

from azul_search.lab.training import learner, model  # noqa: E402

TINY = {"games": 4, "nodes": 1, "width": 32, "seed": 3}


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (3, "gray")])
def test_the_model_in_training_is_the_network_that_plays(tmp_path, players, variant):
    parameters = model.fresh_parameters(64, 1)
    for tensor in parameters.values():
        tensor += 0.03 * torch.randn(tensor.shape, generator=torch.Generator().manual_seed(tensor.numel()))
    network = model.network_of(parameters, variant, range(players, players + 1))
    (tmp_path / "net").write_bytes(network.to_bytes())
    games = read_selfplay(selfplay(tmp_path / "data", 1, players=players, variant=variant, nodes=1)[0])
    log_odds, margins = model.predict(parameters, samples_of(games, Evaluator(network.weights()), stride=1))
    positions, engine = list(games[0].game.positions()[:-1]), Engine(network=tmp_path / "net")
    for row, first in enumerate(inputs_of(Evaluator(network.weights()), positions, players).first_seats):
        value = engine.evaluate(positions[row])
        assert np.roll(value.wins, -first) == pytest.approx(log_odds[row].softmax(0).numpy(), abs=0.01)
        assert np.roll(value.margins, -first) == pytest.approx(margins[row].numpy(), abs=0.1)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_output_means_the_same_in_training_and_in_play(tmp_path, players):
    parameters = model.fresh_parameters(32, 1)  # its output weights are 0, and 16 bits hold these biases exactly
    parameters["output_bias"] += torch.tensor([3, -5, 7, 1, -2, 6, 4, -7, -6, 2, -1, 5, -3, -4, 8, -8]) / 8
    network = model.network_of(parameters, "standard", range(players, players + 1))
    (tmp_path / "net").write_bytes(network.to_bytes())
    position = Position.from_dict({"factories": ["B"], "players": [{"score": 9 - 2 * n} for n in range(players)]})
    inputs = inputs_of(Evaluator(network.weights()), [position], players)
    log_odds, margins = model.predict(parameters, Samples(inputs.leads, inputs.boards, inputs.tables, None, None, None))
    value = Engine(network=tmp_path / "net").evaluate(position)
    assert value.margins[0] == 2 + 3
    assert value.margins == pytest.approx(margins[0].tolist(), abs=1e-5)
    assert value.wins == pytest.approx(log_odds[0].softmax(0).tolist(), abs=1e-4)


def test_training_on_good_games_beats_playing_for_this_round_alone(tmp_path):
    selfplay(tmp_path / "data", 200, nodes=1)
    trained = train(tmp_path / "run", generations=2, games=0, data=[tmp_path / "data"], width=32)
    untrained = tmp_path / "run" / "generation-001" / "player.aznet"
    report = match(f"nodes=1,network={trained}", f"nodes=1,network={untrained}", games=400)
    assert report.score_interval[0] > 0.5


def test_a_policy_learns_the_moves_of_games_that_it_has_not_seen(tmp_path):
    seen, unseen = (read_selfplay(path) for path in selfplay(tmp_path, 112, nodes=20))
    student = learner.Learner(None, 32, 0)
    evaluator = Evaluator(student.network("standard", range(2, 3)).weights())
    (check,) = choices_of(unseen, evaluator)
    before = model.policy_loss_of(student._mean, check)
    student.fit_policy(choices_of(seen, evaluator) * 4, 0)
    assert model.policy_loss_of(student._mean, check) < before - 0.2


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (3, "gray")])
def test_rolled_out_round_ends_follow_the_values_of_the_network_that_played(tmp_path, shipped, players, variant):
    (path,) = play_batches(tmp_path, ROUND_ENDS, Setting(players, variant, 1, 5, None), 30, 1, None, lambda _: None)
    ends = read_round_ends(path)
    assert len(ends.wins) >= 4 * 30
    assert ends.wins.sum(1) == pytest.approx(1, abs=1e-4)
    margins = model.predict(model.parameters_of(shipped(variant, players)), ends)[1].numpy()
    # Four quick plays are noisy, but targets given to the wrong roles would go against the values.
    assert 0.75 < np.corrcoef(margins.ravel(), ends.margins.ravel())[0, 1] < 0.999
    assert np.corrcoef(margins.ravel(), np.roll(ends.margins, 1, 1).ravel())[0, 1] < 0


def test_last_rounds_begin_where_a_game_may_end(tmp_path):
    (path,) = play_batches(tmp_path, LAST_ROUNDS, Setting(3, "standard", 4, 5, None), 10, 1, None, lambda _: None)
    starts = [played.game.start for played in read_selfplay(path)]
    assert len(starts) == 10
    assert all(start.round >= 5 and start.last_round is not False for start in starts)


def test_a_killed_run_resumes_to_the_same_network(tmp_path, monkeypatch):
    whole = train(tmp_path / "whole", generations=3, rollouts=2, **TINY).read_bytes()
    save = learner.Learner.save

    def die_in_the_second_generation(self, path):
        if self.generations == 2:
            raise KeyboardInterrupt
        save(self, path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(learner.Learner, "save", die_in_the_second_generation)
        train(tmp_path / "broken", generations=3, rollouts=2, **TINY)
    assert train(tmp_path / "broken", generations=3, rollouts=2, **TINY).read_bytes() == whole


def weights_in(path):
    return bytes(read_network(path).weights())


def test_a_run_of_the_first_format_goes_on(fixtures, tmp_path):
    shutil.unpack_archive(fixtures / "training-1.zip", tmp_path)
    before = weights_in(tmp_path / "network.aznet")
    assert weights_in(train(tmp_path, generations=2, **TINY)) != before
    assert weights_in(tmp_path / "generation-002" / "player.aznet") == before


def test_a_run_of_the_second_format_goes_on(fixtures, tmp_path):
    shutil.unpack_archive(fixtures / "training-2.zip", tmp_path)
    before, parent = weights_in(tmp_path / "network.aznet"), tmp_path / "generation-001" / "player.aznet"
    assert weights_in(train(tmp_path, generations=2, games=2, nodes=1, seed=3, parent=parent)) != before
    assert weights_in(tmp_path / "generation-002" / "player.aznet") == before


@pytest.mark.parametrize("rows", [5, 9000])
def test_a_checkpoint_of_another_shape_is_refused(tmp_path, rows):
    student = learner.Learner(None, 32, 0)
    student.save(tmp_path / "saved")
    arrays = read_arrays(tmp_path / "saved", learner.FORMAT, learner.VERSION)
    write_arrays(tmp_path / "saved", learner.FORMAT, learner.VERSION, arrays | {"board_rows": np.zeros((rows, 32))})
    with pytest.raises(AzulError, match="not a checkpoint of this network"):
        student.restore(tmp_path / "saved")


@pytest.mark.parametrize("version", [1, 2])
def test_a_run_resumes_on_the_same_data_wherever_it_is_and_on_no_other(version, tmp_path):
    def resume(data, generations):
        train(tmp_path / "run", generations=generations, games=0, data=[tmp_path / data], width=32)

    for seed, name in enumerate(["first", "other"]):
        selfplay(tmp_path / name, 1, nodes=1, seed=seed)
    resume("first", 1)
    if version == 1:
        settings = json.loads((tmp_path / "run" / "settings.json").read_text()) | {"version": 1}
        del settings["data_digest"]
        (tmp_path / "run" / "settings.json").write_text(json.dumps(settings))
    (tmp_path / "first").rename(tmp_path / "moved")
    resume("moved", 2)
    with pytest.raises(AzulError, match="holds a run on other data"):
        resume("other", 3)


def test_a_run_needs_games_or_data(tmp_path):
    with pytest.raises(AzulError, match="0 only if there is data"):
        train(tmp_path, games=0)


def test_data_for_another_game_is_refused(fixtures, tmp_path):
    with pytest.raises(AzulError, match="another wall"):
        train(tmp_path, variant="gray", games=0, data=[fixtures / "selfplay-1.npz"])


def test_the_recipe_makes_a_network_for_every_kind_of_game(tmp_path, monkeypatch):
    from msgspec.structs import replace

    small = {"generations": 1, "games": 1, "nodes": 1, "width": 32, "rollouts": 1, "last_rounds": 1}
    monkeypatch.setattr(
        recipe, "STAGES", [each._replace(schedule=replace(each.schedule, **small)) for each in recipe.STAGES]
    )
    recipe.train_shipped(tmp_path, 1, None)
    for variant in ("standard", "gray"):
        for players in (2, 3, 4):
            assert read_network(tmp_path / shipped_name(variant, players)).plays(variant, players)


def test_a_folder_that_is_in_use_is_not_trained_in(tmp_path):
    with lock_run(tmp_path):
        with pytest.raises(AzulError, match="Another run is using"):
            train(tmp_path, generations=1, **TINY)
        with pytest.raises(AzulError, match="Another run is using"):
            recipe.train_shipped(tmp_path, 1, None)
