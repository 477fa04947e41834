"""Self-play data as observations, masks and targets."""

import pytest

from azul_core import AzulError, Move
from azul_core.batch import Batch
from azul_search.lab import read_selfplay, read_selfplay_arrays, selfplay


def test_each_row_is_a_move_as_its_player_saw_it(tmp_path):
    (path,) = selfplay(tmp_path, 2, players=3, variant="gray", nodes=1)
    data, row = read_selfplay_arrays(tmp_path, center="first"), 0
    for number, played in enumerate(read_selfplay(path)):
        scores, winners = played.game.result
        steps = zip(played.game.positions(), played.game.steps, strict=False)
        for index, (position, move) in enumerate(each for each in steps if isinstance(each[1], Move)):
            batch = Batch.from_positions([position], center="first")
            seats = [(position.to_move - 1 + after) % 3 for after in range(3)]
            assert (data.observations[row] == batch.observations()).all()
            assert (data.masks[row] == batch.legal_masks()).all()
            assert (batch.actions.move(data.actions[row]), data.games[row]) == (move, number)
            assert data.wins[row].tolist() == played.wins[index, seats].tolist()
            assert (data.margins[row], data.explored[row]) == (played.margins[index], played.explored[index])
            assert data.final_wins[row] == pytest.approx([(seat + 1 in winners) / len(winners) for seat in seats])
            assert data.final_margins[row] == scores[seats[0]] - max(scores[seat] for seat in seats[1:])
            row += 1
    assert {len(array) for array in data} == {row}


def test_games_are_numbered_on_through_files_of_the_first_release(fixtures):
    path = fixtures / "selfplay-1.npz"
    assert set(read_selfplay_arrays([path, str(path)]).games) == set(range(2 * len(read_selfplay(path))))


def test_no_data_and_mixed_rules_are_refused(tmp_path, fixtures):
    with pytest.raises(AzulError, match="no self-play data"):
        read_selfplay_arrays(tmp_path)
    with pytest.raises(AzulError, match="earlier games have"):
        read_selfplay_arrays([fixtures / "selfplay-1.npz", *selfplay(tmp_path, 1, players=4, nodes=1)])
