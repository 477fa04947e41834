import numpy as np
import pytest

from azul_core import AzulError, Move
from azul_search import Engine
from azul_search.lab import read_selfplay, self_play, selfplay
from azul_search.lab.arrays import read_arrays, write_arrays


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(self_play, "GAMES", self_play.GAMES._replace(games=2))


def contents(paths):
    return [(played.game, played.wins.tolist()) for path in paths for played in read_selfplay(path)]


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (2, "gray"), (4, "standard")])
def test_each_move_has_the_search_value_and_each_game_its_result(tmp_path, players, variant):
    (path,) = selfplay(tmp_path, 2, players=players, variant=variant, nodes=1)
    games = read_selfplay(path)
    assert len(games) == 2
    for played in games:
        moves = [
            pair for pair in zip(played.game.positions(), played.game.steps, strict=False) if isinstance(pair[1], Move)
        ]
        assert played.wins.shape == (len(moves), players)
        assert played.game.result.winners
        for (position, move), margin, explored in zip(moves, played.margins, played.explored, strict=True):
            if not explored:
                after = Engine().evaluate(position.play(move))
                assert margin == pytest.approx(after.margins[position.to_move - 1], abs=0.1)


@pytest.mark.usefixtures("small_batches")
def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    whole = selfplay(tmp_path / "whole", 5, nodes=50, seed=4)

    def interrupt(done):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        selfplay(tmp_path / "broken", 5, nodes=50, seed=4, progress=interrupt)
    assert len(list((tmp_path / "broken").glob("*.npz"))) == 1
    assert contents(selfplay(tmp_path / "broken", 5, nodes=50, seed=4)) == contents(whole)
    assert contents(selfplay(tmp_path / "other", 5, nodes=50, seed=5)) != contents(whole)


def test_a_folder_refuses_another_run(tmp_path):
    selfplay(tmp_path, 1, nodes=1)
    with pytest.raises(AzulError, match="whose seed is 0, not 1"):
        selfplay(tmp_path, 1, nodes=1, seed=1)


def test_data_of_the_first_format_opens(fixtures):
    games = read_selfplay(fixtures / "selfplay-1.npz")
    assert [(played.game.result.scores, len(played.wins)) for played in games] == [((57, 41), 59), ((35, 50), 52)]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-40], lambda data: data[:900] + b"\xff\xfe" + data[902:], lambda data: b"hello"]
)
def test_damaged_data_is_refused(fixtures, tmp_path, damage):
    (tmp_path / "data").write_bytes(damage((fixtures / "selfplay-1.npz").read_bytes()))
    with pytest.raises(AzulError, match="damaged"):
        read_selfplay(tmp_path / "data")


@pytest.mark.parametrize(
    ("version", "change", "cause"),
    [
        (2, lambda arrays: {}, "version 2"),
        (1, lambda arrays: {"wins": arrays["wins"][1:]}, "one row"),
        (1, lambda arrays: {"margins": arrays["margins"] * np.nan}, "out of range"),
        (1, lambda arrays: {"steps": arrays["steps"][::-1]}, "impossible"),
    ],
)
def test_data_that_makes_no_sense_is_refused(fixtures, tmp_path, version, change, cause):
    arrays = read_arrays(fixtures / "selfplay-1.npz", "azul-selfplay", 1)
    write_arrays(tmp_path / "data", "azul-selfplay", version, arrays | change(arrays))
    with pytest.raises(AzulError, match=cause):
        read_selfplay(tmp_path / "data")


@pytest.mark.parametrize("seed", [0, 1])
def test_a_folder_takes_one_run_at_a_time(seed, tmp_path):
    with pytest.raises(AzulError, match="Another run is using"):
        selfplay(tmp_path, 1, nodes=1, progress=lambda _: selfplay(tmp_path, 1, nodes=1, seed=seed))
    assert len(selfplay(tmp_path, 1, nodes=1)) == 1


def test_a_damaged_file_does_not_count_as_saved(tmp_path):
    (path,) = selfplay(tmp_path, 2, nodes=1)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(AzulError, match=f"{path.name}.*damaged"):
        selfplay(tmp_path, 2, nodes=1)
