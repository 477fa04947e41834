"""The NumPy batch, held to Position."""

import copy
import pickle

import numpy as np
import pytest

from azul_core import AzulError, IllegalMove, Position
from azul_core.batch import Actions, Batch, Phase


def counts(tiles):
    return [tiles.count(colour) for colour in "BYRKW"]


def observed(position, observer=None):
    """An observation's fields, worked out from the position's JSON."""
    fields = position.to_dict()
    seen = {
        "factories": [count for tiles in position.factories for count in counts(tiles)],
        "center": counts(position.center),
        "bag": list(position.bag.values()),
        "lid": list(position.lid.values()),
        "marker": [position.marker == "center"],
        "round": [position.round],
    }
    for after in range(position.player_count):
        seat = ((observer or position.to_move) - 1 + after) % position.player_count + 1
        board = position.boards[seat - 1]
        parts = {
            "score": [board.score],
            "marker": [position.marker == seat],
            "starter": [fields["starter"] == seat],
            "floor_spaces": [min(7, len(board.floor) + (position.marker == seat))],
            "floor": counts(board.floor),
            "lines": [count for line in board.lines for count in counts(line)],
            "wall": [".BYRKW".index(space) for space in "".join(board.wall)],
        }
        seen |= {f"board{after}.{name}": values for name, values in parts.items()}
    return seen


def play_to_the_end(batch):
    while not batch.results().done.all():
        batch.step(batch.random_actions())
        batch.deal()
    return batch.results()


@pytest.mark.parametrize(
    ("players", "variant", "center", "factory_count"),
    [(2, "standard", "last", None), (3, "gray", "first", 5), (4, "standard", "first", None), (4, "gray", "last", None)],
)
def test_a_batch_plays_as_positions_do(players, variant, center, factory_count):
    batch = Batch(3, players, variant=variant, center=center, factory_count=factory_count, round_limit=12, seed=1)
    while not (results := batch.results()).done.all():
        before, actions = list(batch), batch.random_actions()
        masks, rows, phases, seats = batch.legal_masks(), batch.observations(), batch.phases(), batch.to_move()
        batch.step(actions)
        for n, position in enumerate(before):
            assert set(map(batch.actions.move, np.flatnonzero(masks[n]))) == set(position.legal_moves())
            assert {name: rows[n, at].tolist() for name, at in batch.observation_fields.items()} == observed(position)
            assert seats[n] == position.to_move
            assert Phase(phases[n]).name.lower() == ("over" if results.cut[n] else position.phase)
            assert batch[n] == (position if actions[n] < 0 else position.play(batch.actions.move(actions[n])))
        played, waiting = list(batch), batch.phases() == Phase.DEAL
        assert batch.deal() == waiting.sum()
        assert list(batch) == [p.deal(batch[n].factories) if waiting[n] else p for n, p in enumerate(played)]
    for n, position in enumerate(batch):
        scores, winners = position.adjudicate()
        assert results.cut[n] == (position.phase != "over")
        assert tuple(results.scores[n]) == scores
        assert results.wins[n] == pytest.approx([(seat + 1 in winners) / len(winners) for seat in range(players)])


def test_a_game_that_never_ends_is_cut_after_thirty_rounds_with_its_bonuses(case):
    column = {"wall": ["B....", "W....", "K....", "R....", "Y...."]}
    batch = Batch.from_positions([case(column, center="B"), case(center="B")], seed=1)
    while not batch.results().done.all():
        assert not batch.results().wins[~batch.results().done].any()
        batch.step(batch.legal_masks()[:, 5::6].argmax(axis=1) * 6 + 5)  # always to the floor
        batch.deal()
    results = batch.results()
    assert (results.cut.tolist(), batch[0].round, batch[0].phase) == ([True, True], 31, "deal")
    assert (results.scores.tolist(), results.wins.tolist()) == ([[7, 0], [0, 0]], [[1, 0], [0.5, 0.5]])


def test_the_action_numbering():
    last, first = Actions(), Actions(center="first")
    assert [last.action(move) for move in ("1B1", "3R4", "CWF")] == [0, 30 * 2 + 6 * 2 + 3, 179]
    assert [first.action(move) for move in ("CB1", "3R4", "5WF")] == [0, 30 * 3 + 6 * 2 + 3, 179]
    assert last.map_to(first).tolist() == [(action + 30) % 180 for action in range(180)]
    gray = Actions(4, variant="gray")
    assert (len(last), len(gray), gray.action("4@2")) == (180, 325, 300 + 5 * 3 + 1)
    assert [gray.action(gray.move(action)) for action in range(325)] == list(range(325))
    for call, value in (last.move, 180), (last.move, -1), (last.action, "6B1"), (last.action, "1@1"):
        with pytest.raises(IllegalMove):
            call(value)


def test_a_game_depends_on_the_seed_and_its_index_alone():
    small, large = Batch(2, seed=4), Batch(5, seed=4)
    assert len({*large, *Batch(5, seed=5)}) == 10
    assert play_to_the_end(small).scores.tolist() == play_to_the_end(large).scores[:2].tolist()


def test_reset_starts_only_the_chosen_games_anew():
    batch = Batch(3, seed=1)
    first = list(batch)
    play_to_the_end(batch)
    batch.reset([False, True, False])
    assert batch.results().done.tolist() == [True, False, True]
    assert (batch[1].round, batch[1].scores) == (1, (0, 0)) and batch[1] not in first
    batch.reset()
    assert not batch.phases().any()


@pytest.mark.parametrize("duplicate", [copy.copy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_goes_on_alike_and_apart(duplicate):
    batch = Batch(3, 3, variant="gray", center="first", seed=2)
    batch.step(batch.random_actions())
    twin = duplicate(batch)
    play_to_the_end(batch)
    assert not twin.results().done.any()
    play_to_the_end(twin)
    assert list(twin) == list(batch)


@pytest.mark.parametrize(("action", "cause"), [(150, "center has no tiles"), (180, "0 to 179"), (-1, "0 to 179")])
def test_an_illegal_action_changes_no_game(action, cause):
    batch = Batch(3, seed=1)
    before, actions = list(batch), batch.random_actions()
    actions[2] = action
    with pytest.raises(IllegalMove, match=f"at index 2: .*{cause}") as refusal:
        batch.step(actions)
    assert (refusal.value.field, list(batch)) == ("/actions/2", before)


def test_actions_may_be_any_integers_in_any_layout():
    batches = [Batch(3, seed=1) for _ in range(3)]
    actions = batches[0].random_actions()
    for batch, form in zip(batches, [actions.tolist(), actions.astype(">u2"), np.repeat(actions, 2)[::2]], strict=True):
        expected = [position.play(batch.actions.move(action)) for position, action in zip(batch, actions, strict=True)]
        batch.step(form)
        assert list(batch) == expected


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda batch: batch.step([0]), r"shape \(2,\)"),
        (lambda batch: batch.step([0.0, 1.0]), "not float64"),
        (lambda batch: batch.step([True, False]), "not bool"),
        (lambda batch: batch.step([[0], [1, 2]]), "whole numbers"),
        (lambda batch: batch.reset([0, 1]), "booleans"),
        (lambda batch: batch.reset(seed=-1), "from 0 to"),
        (lambda batch: batch.reset(seed=np.array([1, -1])), "Item 1 of 'seed'"),
        (lambda batch: batch.reset(seed=[1, 2, 3]), r"shape \(2,\)"),
        (lambda batch: batch.observations(seat=0), "from 1 to 2"),
        (lambda batch: batch.observations(seat=[1, 257]), "from 1 to 2, not 257"),
        (lambda batch: batch.step([0, 0], where=[0, 1]), "booleans"),
        (lambda _: Batch.from_positions([None]), "Item 0: A position must be"),
        (lambda batch: batch.legal_masks(np.zeros((2, 179), bool)), r"shape \(2, 180\)"),
        (lambda batch: batch.legal_masks(np.zeros((180, 2), bool).T), "C-contiguous"),
        (lambda batch: batch.observations(np.zeros((2, 160))), "int16"),
        (lambda _: Batch(0), "from 1 to"),
        (lambda _: Batch(2, 5), "from 2 to 4"),
        (lambda _: Batch(2, center="middle"), "'last' or 'first'"),
        (lambda _: Batch.from_positions([]), "at least one"),
        (lambda _: Batch.from_positions([Position.new(2), Position.new(3)]), "Item 1 has the rules"),
    ],
)
def test_a_wrong_argument_says_what_was_wanted(call, cause):
    with pytest.raises(AzulError, match=cause):
        call(Batch(2))


def test_out_is_filled_whatever_it_held():
    batch = Batch(2, variant="gray", seed=1)
    masks, rows = np.ones_like(batch.legal_masks()), np.full_like(batch.observations(), 99)
    assert batch.legal_masks(masks) is masks and batch.observations(rows) is rows
    assert (masks == batch.legal_masks()).all() and (rows == batch.observations()).all()


def test_the_first_games_of_a_seed_are_those_of_the_first_release():
    batch = Batch(2, seed=1)
    assert play_to_the_end(batch).scores.tolist() == [[0, 9], [4, 2]]
    assert [position.boards[1].wall[1] for position in batch] == ["WB.RK", "..Y.K"]


def test_a_game_does_not_depend_on_the_play_before_it():
    played, unplayed = Batch(3, seed=1), Batch(3, seed=1)
    for _ in range(2):
        play_to_the_end(played)
        played = pickle.loads(pickle.dumps(played))
        played.reset()
        unplayed.reset()
        assert list(played) == list(unplayed)
    assert play_to_the_end(played).scores.tolist() == play_to_the_end(unplayed).scores.tolist()


def test_one_seed_starts_the_games_of_a_new_batch():
    batch, new = Batch(3, seed=1), Batch(3, seed=2)
    kept = batch[1]
    batch.reset([True, False, True], seed=2)
    assert list(batch) == [new[0], kept, new[2]]
    batch.reset(seed=2)
    for _ in range(2):
        assert play_to_the_end(batch).scores.tolist() == play_to_the_end(new).scores.tolist()
        batch.reset()
        new.reset()


@pytest.mark.parametrize("seeds", [[5, 2**64 - 1, 5], np.array([7, 8, 9], np.int8), range(3)])
def test_each_game_may_have_its_own_seed(seeds):
    batch = Batch(3, seed=1)
    batch.reset(seed=seeds)
    assert list(batch) == [Batch(1, seed=seed)[0] for seed in seeds]


def test_any_seat_may_observe():
    batch = Batch(3, 3, variant="gray", seed=1)
    for _ in range(20):
        batch.step(batch.random_actions())
        batch.deal()
    for seat in 2, [3, 1, 2]:
        rows = batch.observations(seat=seat)
        for row, position, observer in zip(rows, batch, np.broadcast_to(seat, 3), strict=True):
            fields = {name: row[at].tolist() for name, at in batch.observation_fields.items()}
            assert fields == observed(position, observer)


def test_a_step_may_leave_games_out():
    batch = Batch(2, seed=1)
    first, second = batch
    action = batch.random_actions()[1]
    batch.step([-1, action], where=[False, True])
    assert list(batch) == [first, second.play(batch.actions.move(action))]
