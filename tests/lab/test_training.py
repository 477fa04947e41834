"""These need the extra `train`."""

import json
import shutil

import numpy as np
import pytest

from azul_core import AzulError, Position
from azul_search import Engine
from azul_search.evaluation import shipped_name
from azul_search.evaluation.batches import inputs_of, kernels
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import read_network
from azul_search.lab import match, read_selfplay, selfplay, train
from azul_search.lab.arrays import read_arrays, write_arrays
from azul_search.lab.folders import lock_run
from azul_search.lab.self_play import MIXED_FACTORIES, Setting, new_games, play_batches
from azul_search.lab.training import recipe
from azul_search.lab.training.choices import choices_of
from azul_search.lab.training.late_games import LATE_GAMES
from azul_search.lab.training.round_ends import ROUND_ENDS, read_round_ends
from azul_search.lab.training.samples import Samples, replay_of, samples_of

torch = pytest.importorskip("torch")

from azul_search.lab.training import learner, model  # noqa: E402

TINY = {"games": 4, "nodes": 1, "seed": 3}


def shaken(width):
    parameters = model.fresh_parameters(width, 1)
    for tensor in parameters.values():
        tensor += 0.03 * torch.randn(tensor.shape, generator=torch.Generator().manual_seed(tensor.numel()))
    return parameters


def predicted(parameters, network, positions):
    inputs = inputs_of(Evaluator(network.weights()), positions)
    log_odds, margins = model.predict(model.acting_weights(parameters), Samples(*inputs[1:], None, None, None))
    return zip(inputs.first_seats, log_odds.softmax(0).T.numpy(), margins.T.numpy(), strict=True)


@pytest.mark.parametrize("width", [0, 64])
@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (3, "gray"), (4, "standard")])
def test_the_model_in_training_is_the_network_that_plays(tmp_path, random_game, players, variant, width):
    network = model.network_of(shaken(width), variant, range(players, players + 1))
    (tmp_path / "net").write_bytes(network.to_bytes())
    positions = list(random_game(1, players=players, variant=variant).positions()[:-1])
    values = map(Engine(network=tmp_path / "net").evaluate, positions)
    for value, (first, wins, margins) in zip(values, predicted(shaken(width), network, positions), strict=True):
        assert np.roll(value.wins, -first) == pytest.approx(wins, abs=0.02)
        assert np.roll(value.margins, -first) == pytest.approx(margins, abs=0.3)


@pytest.mark.parametrize("width", [0, 32])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_output_means_the_same_in_training_and_in_play(tmp_path, players, width):
    parameters = model.fresh_parameters(width, 1)  # its output weights are 0, and 16 bits hold these biases exactly
    parameters["output_bias"] += torch.tensor([3, -5, 7, 1, -2, 6, 4, -7, -6, 2, -1, 5, -3, -4, 8, -8]) / 8
    network = model.network_of(parameters, "standard", range(players, players + 1))
    (tmp_path / "net").write_bytes(network.to_bytes())
    position = Position.from_dict({"factories": ["B"], "players": [{"score": 9 - 2 * n} for n in range(players)]})
    ((_, wins, margins),) = predicted(parameters, network, [position])
    value = Engine(network=tmp_path / "net").evaluate(position)
    assert width == 0 or value.margins[0] == 2 + 3
    assert value.margins == pytest.approx(margins, abs=1e-4)
    assert value.wins == pytest.approx(wins, abs=1e-4)


def plain_spaces(acting, board):
    spaces, weights = board[4:].view(25, 8)[: board[0]], acting["space_weights"]
    groups = [(spaces[:, 7] >> shift & 7) for shift in (0, 3, 6)] + [0 * spaces[:, 7]]
    ceiling = kernels.SPACE_MAX / kernels.ACTIVATION_ONE
    numbers = acting["space_rows"][spaces[:, : board[1]]].sum(1) + acting["space_rows"][board[2:4]].sum(0)
    for matrices, bias in zip(weights, acting["space_bias"], strict=True):
        own = numbers.clamp(0, ceiling)
        heard = [(group[:, None] == group).float() @ own for group in groups]
        numbers = bias + sum(each @ matrix for each, matrix in zip([*heard, own], matrices, strict=True))
    return (torch.arange(5)[:, None] == groups[2]).float() @ numbers.clamp(0, ceiling)


@pytest.mark.parametrize("variant", ["standard", "gray"])
def test_the_compiled_layers_have_the_gradients_of_plain_ones(random_game, variant):
    evaluator = Evaluator(model.network_of(shaken(0), variant, range(2, 3)).weights())
    boards = inputs_of(evaluator, list(random_game(2, variant=variant).positions()[:-1:7])).boards[:, 0]
    acting = {name: each.requires_grad_() for name, each in model.acting_weights(shaken(0)).items() if "space" in name}
    compiled = model.sum_spaces(acting, boards)
    plain = torch.stack([plain_spaces(acting, board) for board in torch.from_numpy(boards.astype(int))])
    torch.testing.assert_close(compiled, plain, atol=1e-4, rtol=1e-4)
    slopes = torch.randn(plain.shape, generator=torch.Generator().manual_seed(1))
    gradients = [torch.autograd.grad(sums, list(acting.values()), slopes) for sums in (compiled, plain)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


def margins_by(network, samples):
    return model.predict(model.acting_weights(model.parameters_of(network)), samples)[1].T.numpy()


def test_targets_go_to_the_right_roles_and_end_in_the_result(tmp_path, shipped):
    games = read_selfplay(selfplay(tmp_path, 20, players=3, nodes=1)[0])
    network = shipped("standard", 3)
    ends, samples, brief = samples_of(list(map(replay_of, games)), Evaluator(network.weights()), strides=(1, 1))
    for part in ends, samples:
        assert 0.7 < np.corrcoef(margins_by(network, part).ravel(), part.margins.ravel())[0, 1] < 0.999
        assert part.wins.sum(1) == pytest.approx(1, abs=1e-4)
    assert margins_by(network, brief) == pytest.approx(margins_by(network, samples), abs=0.1)
    lasts = np.cumsum([len(played.explored) for played in games]) - 1
    for played, row in zip(games, lasts, strict=True):
        scores, seat = list(played.game.result.scores), played.game.positions()[-2].to_move
        assert played.explored[-1] or samples.margins[row, 0] == scores.pop(seat - 1) - max(scores)


def test_training_on_good_games_beats_playing_for_this_round_alone(tmp_path):
    selfplay(tmp_path / "data", 200, nodes=1)
    trained = train(tmp_path / "run", generations=2, games=0, data=[tmp_path / "data"])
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
    margins = margins_by(shipped(variant, players), ends)
    # Four quick plays are noisy, but targets given to the wrong roles would go against the values.
    assert 0.75 < np.corrcoef(margins.ravel(), ends.margins.ravel())[0, 1] < 0.999
    assert np.corrcoef(margins.ravel(), np.roll(ends.margins, 1, 1).ravel())[0, 1] < 0


def test_late_games_begin_at_the_end_of_a_round_and_mostly_before_the_fifth(tmp_path):
    (path,) = play_batches(tmp_path, LATE_GAMES, Setting(3, "standard", 1, 5, None), 40, 1, None, lambda _: None)
    starts = [played.game.start for played in read_selfplay(path)]
    assert [start.phase for start in starts] == ["deal"] * 40
    assert 20 < sum(start.round == 5 for start in starts) < 40


def test_a_run_has_one_count_of_factories_or_a_mix(tmp_path):
    train(tmp_path, generations=1, factory_count=3, **TINY)
    assert {len(each.game.start.factories) for each in read_selfplay(next(tmp_path.rglob("games-*")))} == {3}
    with pytest.raises(AzulError, match="factory_count is 3, not the default"):
        train(tmp_path, generations=2, **TINY)
    mixed = Setting(3, "standard", 1, 5, None, MIXED_FACTORIES)
    counts = [len(next(new_games(mixed, range(first, first + 1)))[0].factories) for first in range(100)]
    assert counts.count(7) > 60
    assert len(set(counts)) > 4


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


@pytest.mark.parametrize("version", [2, 3])
def test_a_run_of_a_later_format_goes_on(fixtures, tmp_path, version):
    shutil.unpack_archive(fixtures / f"training-{version}.zip", tmp_path)
    before, parent = weights_in(tmp_path / "network.aznet"), tmp_path / "generation-001" / "player.aznet"
    own = {"parent": parent} if version == 2 else {"parent": fixtures / "network-1.aznet", "rollouts": 2}
    assert weights_in(train(tmp_path, generations=2, games=2, nodes=1, seed=3, **own)) != before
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

    small = {"generations": 1, "games": 1, "nodes": 1, "late_games": 1}
    stages = [each._replace(schedule=replace(each.schedule, **small)) for each in recipe.STAGES]
    monkeypatch.setattr(recipe, "STAGES", stages)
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
