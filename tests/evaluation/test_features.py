import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from azul_core import Position
from azul_search.evaluation import Evaluators, batches
from azul_search.evaluation.batches import BOARD_BLOCKS, COLOUR_BLOCKS, SPACE_BLOCKS, TABLE_BLOCKS, kernels
from azul_search.evaluation.evaluator import Evaluator


def blank(width):
    arrays = {name: np.zeros(shape, np.float32) for name, shape in batches.layout(width).items()}
    return Evaluator(batches.quantised(arrays, "gray", range(2, 5)).weights())


SHIPPED, BOARD_LAYER, BY_SPACES = Evaluators(), blank(32), blank(0)


def inputs_of(positions):
    return batches.inputs_of(BOARD_LAYER, positions)


def spaces_of(board):
    """Each open space's features, by its row, its column and its colour."""
    spaces = board[4:].reshape(25, 8)[: board[0]]
    return {(place & 7, place >> 3 & 7, "BYRKW"[place >> 6]): row[: board[1]] for row in spaces for place in [row[7]]}


def cells(features, blocks, name):
    """The features of one block, each as its place on the block's axes."""
    start, shape = blocks[name]
    inside = [each - start for each in features.tolist() if 0 <= each - start < np.prod(shape)]
    return [tuple(map(int, np.unravel_index(each, shape))) for each in inside]


@given(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from(["standard", "gray"]), st.integers(1, 9))
def test_every_feature_is_one_that_a_network_has(random_game, seed, players, variant, factories):
    game = random_game(seed, players=players, variant=variant, factory_count=factories)
    inputs = inputs_of(list(game.positions()[:-1]))
    assert 0 <= inputs.boards.min() <= inputs.boards.max() < kernels.BOARD_FEATURES
    assert -1 <= inputs.tables.min() <= inputs.tables.max() < kernels.TABLE_FEATURES
    inputs = batches.inputs_of(BY_SPACES, list(game.positions()[:-1]))
    for board in inputs.boards[::9].reshape(-1, inputs.boards.shape[2]):
        for features in spaces_of(board).values():
            assert all(len(cells(features, SPACE_BLOCKS, name)) == 1 for name in [*SPACE_BLOCKS][2 : 2 + board[1]])
    assert 0 <= inputs.tables[:, :10].min() <= inputs.tables[:, :10].max() < kernels.COLOUR_FEATURES


@given(st.integers(0, 10**6), st.sampled_from(["standard", "gray"]))
def test_each_open_space_gets_one_of_the_colours_that_its_row_lacks(random_game, seed, variant):
    for end in random_game(seed, variant=variant).positions():
        if end.phase == "deal":
            inputs = batches.inputs_of(BY_SPACES, [end])
            wall = [list(row) for row in end.boards[inputs.first_seats[0]].wall]
            for row, column, colour in spaces_of(inputs.boards[0, 0]):
                assert wall[row][column] == "."
                wall[row][column] = colour
            assert all(sorted(row) == sorted("BYRKW") for row in wall)


def test_a_space_knows_what_it_misses_and_what_the_bag_will_bring():
    first = {"wall": ["....W", "....K", ".....", "....Y", "....B"], "lines": ["", "", "R", "", ""]}
    bag = {"B": 5, "Y": 5, "R": 3, "K": 4, "W": 3}
    end = Position.from_dict({"factories": [""] * 5, "players": [first, {}], "bag": bag})
    inputs = batches.inputs_of(BY_SPACES, [end])
    spaces = spaces_of(inputs.boards[0, 0])
    assert cells(spaces[2, 4, "R"], SPACE_BLOCKS, "worth") == [(2, 5, 4)]
    assert cells(spaces[2, 4, "R"], SPACE_BLOCKS, "expected") == [(2, 2, 6)]
    assert cells(spaces[2, 0, "K"], SPACE_BLOCKS, "its line") == [(2, 1, 1, 0)]
    assert [tiles for _, tiles in cells(inputs.tables[0, :10], COLOUR_BLOCKS, "to come")] == list(bag.values())


def test_a_colour_that_completes_a_column_is_seen_to_be_contested():
    # Red is the last tile of seat 1's fifth column: 5 points and 7 for the column. Seat 2 has begun a red line too.
    first = {"wall": ["....W", "....K", ".....", "....Y", "....B"], "lines": ["", "", "R", "", ""]}
    second = {"lines": ["", "R", "", "", ""]}
    bag = {"B": 5, "Y": 5, "R": 3, "K": 4, "W": 3}
    inputs = inputs_of([Position.from_dict({"factories": [""] * 5, "players": [first, second], "bag": bag})])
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
        return len(cells(inputs_of([position]).tables[0], TABLE_BLOCKS, "stake"))

    assert (stakes("BYRK.", 3), stakes("BYR..", 3), stakes("BYRK.", 2)) == (15, 0, 0)


def test_each_of_three_players_sees_what_a_colour_on_the_table_gains():
    # Red is the last tile of seat 1's fifth column, and needs two more. Seat 2 can only fill a fresh line with it.
    first = {"wall": ["....W", "....K", ".....", "....Y", "....B"], "lines": ["R", "RR", "R", "", ""]}
    third = {"lines": ["B", "BB", "BBB", "YYYY", "KKKKK"]}
    table = {"factories": ["RRWW", "RWWW", "WWWW"], "players": [first, {}, third]}
    tables = inputs_of([Position.from_dict(table)]).tables[0]
    assert cells(tables, TABLE_BLOCKS, "gain")[::2] == [(0, 6, 3, 1, 1, 1), (1, 1, 1, 3, 0, 1), (2, 0, 0, 3, 0, 1)]
    assert cells(tables, TABLE_BLOCKS, "group")[::2] == [(0, 5, 1, 1, 1, 1), (1, 5, 1, 1, 0, 1), (2, 0, 0, 1, 0, 1)]
    assert not cells(inputs_of([Position.from_dict(table | {"players": [first, {}]})]).tables[0], TABLE_BLOCKS, "gain")
