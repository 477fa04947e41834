import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from azul_core import Position
from azul_search.evaluation import Evaluators, batches
from azul_search.evaluation.batches import BOARD_BLOCKS, TABLE_BLOCKS, kernels

SHIPPED = Evaluators()


def inputs_of(positions, players):
    return batches.inputs_of(SHIPPED.get(positions[0]), positions, players)


def cells(features, blocks, name):
    """The features of one block, each as its place on the block's axes."""
    start, shape = blocks[name]
    inside = [each - start for each in features.tolist() if 0 <= each - start < np.prod(shape)]
    return [tuple(map(int, np.unravel_index(each, shape))) for each in inside]


@given(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from(["standard", "gray"]), st.integers(1, 9))
def test_every_feature_is_one_that_a_network_has(random_game, seed, players, variant, factories):
    game = random_game(seed, players=players, variant=variant, factory_count=factories)
    inputs = inputs_of(list(game.positions()[:-1]), players)
    assert 0 <= inputs.boards.min() <= inputs.boards.max() < kernels.BOARD_FEATURES
    assert -1 <= inputs.tables.min() <= inputs.tables.max() < kernels.TABLE_FEATURES


def test_a_colour_that_completes_a_column_is_seen_to_be_contested():
    # Red is the last tile of seat 1's fifth column: 5 points and 7 for the column. Seat 2 has begun a red line too.
    first = {"wall": ["....W", "....K", ".....", "....Y", "....B"], "lines": ["", "", "R", "", ""]}
    second = {"lines": ["", "R", "", "", ""]}
    bag = {"B": 5, "Y": 5, "R": 3, "K": 4, "W": 3}
    inputs = inputs_of([Position.from_dict({"factories": [""] * 5, "players": [first, second], "bag": bag})], 2)
    assert inputs.first_seats[0] == 0
    red = 2
    assert cells(inputs.boards[0, 0], BOARD_BLOCKS, "use")[red] == (3, 2, 9)
    assert cells(inputs.boards[0, 0], BOARD_BLOCKS, "room")[red] == (3, 5, 3)
    assert cells(inputs.boards[0, 1], BOARD_BLOCKS, "started")[red] == (3, 1, 1)
    assert cells(inputs.tables[0], TABLE_BLOCKS, "contest")[red] == (0, 3, 2, 3, 1)


def test_a_round_that_may_be_the_last_has_inputs_of_its_own_with_three_players():
    def stakes(first_row, players):
        board = {"wall": [first_row, *["....."] * 4]}
        position = Position.from_dict({"factories": ["WWBB"], "players": [board] + [{}] * (players - 1)})
        return len(cells(inputs_of([position], players).tables[0], TABLE_BLOCKS, "stake"))

    assert (stakes("BYRK.", 3), stakes("BYR..", 3), stakes("BYRK.", 2)) == (15, 0, 0)


def test_each_of_three_players_sees_what_a_colour_on_the_table_gains():
    # Red is the last tile of seat 1's fifth column, and needs two more. Seat 2 can only fill a fresh line with it.
    first = {"wall": ["....W", "....K", ".....", "....Y", "....B"], "lines": ["R", "RR", "R", "", ""]}
    third = {"lines": ["B", "BB", "BBB", "YYYY", "KKKKK"]}
    table = {"factories": ["RRWW", "RWWW", "WWWW"], "players": [first, {}, third]}
    tables = inputs_of([Position.from_dict(table)], 3).tables[0]
    assert cells(tables, TABLE_BLOCKS, "gain")[::2] == [(0, 6, 3, 1, 1, 1), (1, 1, 1, 3, 0, 1), (2, 0, 0, 3, 0, 1)]
    assert cells(tables, TABLE_BLOCKS, "group")[::2] == [(0, 5, 1, 1, 1, 1), (1, 5, 1, 1, 0, 1), (2, 0, 0, 1, 0, 1)]
    assert not cells(
        inputs_of([Position.from_dict(table | {"players": [first, {}]})], 2).tables[0], TABLE_BLOCKS, "gain"
    )
