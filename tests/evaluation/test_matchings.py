"""The gray wall's inputs on what can still be completed, against a search of every permutation."""

from itertools import permutations

from hypothesis import given, settings
from hypothesis import strategies as st
from test_features import BY_SPACES, SHIPPED, cells, inputs_of, spaces_of

from azul_search.evaluation import batches
from azul_search.evaluation.batches import BOARD_BLOCKS, MOVE_BLOCKS, SPACE_BLOCKS, moves_of

COLOURS, FIVE = "BYRKW", range(5)


def may_hold(wall, lines, row, column, colour):
    if wall[row][column] != ".":
        return wall[row][column] == colour
    taken = wall[row] + "".join(each[column] for each in wall)
    return colour not in taken and lines[row][:1] in ("", colour)


def hope(wall, lines, spaces_of):
    """0, 1 or 2: for never, only with no regard for the started lines, and with it."""
    return sum(
        any(all(may_hold(wall, each, *space) for space in spaces_of(order)) for order in permutations(FIVE))
        for each in ([""] * 5, lines)
    )


def of_row(row):
    return lambda order: [(row, column, COLOURS[order[column]]) for column in FIVE]


def of_column(column):
    return lambda order: [(row, column, COLOURS[order[row]]) for row in FIVE]


def of_colour(colour):
    return lambda order: [(row, order[row], colour) for row in FIVE]


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_board_knows_which_rows_columns_and_colours_can_be_completed(random_game, seed):
    for position in random_game(seed, variant="gray").positions():
        if position.phase == "deal":
            inputs = inputs_of([position])
            board, features = position.boards[inputs.first_seats[0]], inputs.boards[0, 0]
            rows, columns, colours = (
                [hope(board.wall, board.lines, each) for each in wanted]
                for wanted in (map(of_row, FIVE), map(of_column, FIVE), map(of_colour, COLOURS))
            )
            for name, axis, wanted in ("open row", 1, rows), ("open column", 0, columns), ("open colour", 0, colours):
                assert [cell[axis] for cell in cells(features, BOARD_BLOCKS, name)] == wanted
            for (row, column, colour), own in spaces_of(batches.inputs_of(BY_SPACES, [position]).boards[0, 0]).items():
                (cell,) = cells(own, SPACE_BLOCKS, "gray space")
                assert cell[3:] == (rows[row], columns[column], colours[COLOURS.index(colour)])


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_placement_knows_whether_its_column_and_its_colour_can_be_completed(random_game, seed):
    for position in random_game(seed, variant="gray").positions():
        if position.phase != "tiling":
            continue
        board = position.boards[position.to_move - 1]
        moves, _, rows = moves_of(SHIPPED.get(position), position)
        for move, features in zip(moves, rows, strict=True):
            row, column, wall, lines = move.line - 1, move.column - 1, list(board.wall), list(board.lines)
            colour, lines[row] = lines[row][0], ""
            wall[row] = wall[row][:column] + colour + wall[row][column + 1 :]
            assert cells(features, MOVE_BLOCKS, "column kept")[0][0] == hope(wall, lines, of_column(column))
            found = [cell[1] for cell in cells(features, MOVE_BLOCKS, "colour kept")]
            assert found == [hope(wall, lines, of_colour(each)) for each in COLOURS]
