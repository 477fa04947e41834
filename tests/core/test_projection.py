"""Scores as if the round ended now, and whether it is the last."""

import pytest

from azul_core import AzulError, Placement, Tally


def test_a_tally_lists_the_placements_and_the_floor(case):
    position = case({"score": 5, "lines": ["B", "WW", "K"], "floor": "RR"}, center="Y")
    placements = (Placement(1, 1, "B", 1), Placement(2, 1, "W", 2))
    assert position.tally(1) == Tally(placements, 2, (), (), (), 0, False, 5 + 1 + 2 - 2)
    assert position.projected() == (6, 0)


def test_every_board_gets_its_bonuses_when_one_of_them_ends_the_game(case):
    column = {"score": 10, "wall": ["B....", "W....", "K....", "R....", "Y...."]}
    assert case({"wall": ["BYRK."]}, column, center="Y").projected() == (0, 9)
    ending = case({"wall": ["BYRK."], "lines": ["W"]}, column, center="Y")
    assert ending.projected() == (5 + 2, 9 + 7)
    assert (ending.tally(1).rows, ending.tally(2).columns, ending.tally(2).ends_game) == ((1,), (1,), True)


def test_a_finished_game_gets_its_bonuses_once(case):
    over = case({"wall": ["BYRK."]}, center="W").play("CW1")
    assert over.projected() == over.scores == (7, 0)
    assert over.adjudicate() == over.result


def test_gray_lines_are_placed_together_for_the_most_points(case):
    # Alone, the blue tile scores 1 wherever it goes. In column 4 it is joined to the black one by the red.
    position = case({"lines": ["B", "RR"], "wall": ["", "", "...K."]}, variant="gray")
    assert position.tally(1).placements == (Placement(1, 4, "B", 1), Placement(2, 4, "R", 3))


def test_a_gray_board_plays_for_its_bonus_when_another_ends_the_game(case):
    board = {"lines": ["B"], "wall": ["..RK.", "Y...R", "R...Y", "K...W", "W...."]}
    assert case(board, variant="gray").tally(1).placements == (Placement(1, 5, "B", 3 + 4),)
    ending = case(board, {"wall": ["BYRK."], "lines": ["W"]}, variant="gray")
    assert ending.tally(1).placements == (Placement(1, 1, "B", 5),)
    assert ending.projected()[0] == 5 + 7


def test_a_blocked_gray_line_is_tallied_on_the_floor(case):
    tally = case({"score": 10, "wall": ["BY.KW", "..R.."], "lines": ["R"]}, center="B", variant="gray").tally(1)
    assert (tally.placements, tally.floor, tally.score) == ((Placement(1, None, "R", 0),), 1, 9)


def test_a_stopped_game_is_scored_with_bonuses(case):
    column = {"score": 10, "wall": ["B....", "W....", "K....", "R....", "Y...."]}
    assert case(column, {"score": 15}, marker="center").adjudicate() == ((17, 15), (1,))


@pytest.mark.parametrize(
    ("board", "center", "variant", "last"),
    [
        ({"wall": ["BYR.."]}, "KW", "standard", False),
        ({"wall": ["BYRK."]}, "B", "standard", False),
        ({"wall": ["BYRK."]}, "W", "standard", None),
        ({"wall": ["BYRK."], "lines": ["W"]}, "B", "standard", True),
        ({"wall": ["", "WBYR."]}, "KB", "standard", False),
        ({"wall": ["", "WBYR."], "lines": ["", "K"]}, "KB", "standard", None),
        ({"wall": ["BYRK."]}, "", "standard", None),
        ({"wall": ["", "WBYR."], "lines": ["", "KK"]}, "B", "gray", True),
        ({"wall": ["", "WBYR."], "lines": ["K", "KK"]}, "B", "gray", None),
        ({"wall": ["", "WBYR."], "lines": ["", "KK"]}, "K", "gray", None),
    ],
)
def test_whether_this_is_the_last_round(case, board, center, variant, last):
    assert case(board, center=center, variant=variant).last_round is last


@pytest.mark.parametrize("seat", [0, 3, -1, True, None])
def test_a_tally_needs_a_real_seat(midgame, seat):
    with pytest.raises(AzulError, match="seat must be a whole number from 1 to 2"):
        midgame.tally(seat)
