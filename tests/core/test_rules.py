"""The rules and the rulings, on cases that can be checked by eye."""

import pytest

from azul_core import Position, perft


def moves(position):
    return " ".join(map(str, position.legal_moves()))


@pytest.mark.parametrize(("players", "factories"), [(2, 5), (3, 7), (4, 9)])
def test_a_new_game_has_four_tiles_on_each_factory(players, factories):
    position = Position.new(players, seed=1)
    assert [len(tiles) for tiles in position.factories] == [4] * factories
    assert sum(position.bag.values()) == 100 - 4 * factories
    assert (position.phase, position.round, position.to_move, position.marker) == ("draft", 1, 1, "center")


def test_a_seed_repeats_its_deal_and_no_seed_does_not():
    assert Position.new(seed=5) == Position.new(seed=5) != Position.new(seed=6)
    assert len({Position.new() for _ in range(5)}) > 1


def test_one_seed_gives_each_round_its_own_deal(case):
    assert case(marker=None, round=2).deal(seed=1).factories != case(marker=None, round=3).deal(seed=1).factories


def test_the_number_of_factories_holds_for_the_whole_game(random_game):
    assert {len(p.factories) for p in random_game(1, players=3, factory_count=5).positions()} == {5}


def test_a_factory_s_other_tiles_move_to_the_center(case):
    after = case(factories=["BBYR"], marker="center").play("1B2")
    assert (after.factories, after.center, after.marker, after.to_move) == (("",), "YR", "center", 2)
    assert after.boards[0].lines == ("", "BB", "", "", "")


def test_only_the_first_to_take_from_the_center_takes_the_marker(case):
    after = case(center="BYR", marker="center").play("CB1").play("CY1")
    assert after.marker == 1
    assert [after.tally(seat).floor for seat in (1, 2)] == [1, 0]


def test_what_does_not_fit_falls_to_the_floor(case):
    board = case({"lines": ["", "R"]}, center="RRRB").play("CR2").boards[0]
    assert (board.lines[1], board.floor) == ("RR", "RR")


def test_a_line_refuses_when_full_or_of_another_colour_or_tiled_but_the_floor_never_does(case):
    assert moves(case({"lines": ["R", "B", "", "R"], "wall": ["", "", "....R"]}, center="R")) == "CR4 CR5 CRF"


def test_identical_factories_each_give_their_moves(case):
    position = case(factories=["BBBB", "BBBB"])
    assert len(position.legal_moves()) == perft(position, 1) == 12


def test_full_lines_are_tiled_from_the_top_and_others_stay(case):
    after = case({"lines": ["B", "WW", "KK"]}, center="Y").play("CY4")
    assert after.scores == (1 + 2, 0)
    assert after.boards[0].wall[:3] == ("B....", "W....", ".....")
    assert after.boards[0].lines == ("", "", "KK", "Y", "")
    assert (after.phase, after.round, after.lid["W"]) == ("deal", 2, 1)


def test_a_gap_ends_a_run(case):
    assert case({"wall": ["B.R.W"]}, center="Y").play("CY1").scores[0] == 3


@pytest.mark.parametrize(("tiles", "cost"), list(enumerate([1, 2, 4, 6, 8, 11, 14, 14], 1)))
def test_the_floor_s_cost(case, tiles, cost):
    assert case({"score": 20}, center="R" * tiles).play("CRF").scores[0] == 20 - cost


def test_the_floor_is_paid_after_the_tiles_are_scored(case):
    assert case({"lines": ["B"]}, center="RR").play("CRF").scores[0] == 0  # 0 + 1 - 2, not max(0 - 2, 0) + 1


def test_the_marker_on_a_full_floor_costs_nothing_more(case):
    after = case({"score": 20, "floor": "B" * 7}, center="R", marker="center", starter=2).play("CR2")
    assert (after.scores[0], after.to_move, after.lid["B"]) == (6, 1, 7)


def test_the_starter_starts_again_if_nobody_takes_from_the_center(case):
    assert case(factories=["BBBB"], marker="center", starter=2).play("1B4").to_move == 2
    assert case(factories=["BBBB"], marker="center", starter=1).play("1B4").to_move == 1


def test_bonuses_for_a_row_a_column_and_a_colour(case):
    wall = [".YRKW", "WB...", "K.B..", "R..B.", "Y...B"]
    assert case({"wall": wall}, center="B").play("CB1").result == ((5 + 5 + 2 + 7 + 10, 0), (1,))


@pytest.mark.parametrize(("tiebreak", "winners"), [("rows", (1,)), ("none", (1, 2))])
def test_a_tie_goes_to_more_rows_unless_that_is_turned_off(case, tiebreak, winners):
    after = case({"wall": ["BYRK."]}, {"score": 8}, center="W", tiebreak=tiebreak).play("CW1")
    assert after.result == ((7, 7), winners)


def test_a_tie_in_points_and_rows_is_shared(case):
    other = {"score": 1, "wall": ["BYRK."], "lines": ["W"]}
    assert case({"wall": ["BYRK."]}, other, center="W").play("CW1").result == ((7, 7), (1, 2))


def test_the_bag_is_emptied_before_the_lid_is_poured_in(case):
    dealt = case(marker="center", bag={"B": 6}).deal(seed=3)
    assert dealt.factories[0] == "BBBB"
    assert dealt.factories[1].startswith("BB")
    assert (sum(dealt.bag.values()), sum(dealt.lid.values())) == (80, 0)


def test_a_deal_that_just_empties_the_bag_leaves_the_lid_alone(case):
    dealt = case(marker="center", bag={"B": 20}).deal(seed=3)
    assert (dealt.factories, sum(dealt.lid.values())) == (("BBBB",) * 5, 80)


def test_the_game_ends_with_bonuses_when_no_tile_can_be_dealt():
    # Every board holds five tiles of each colour, but for the one in the center.
    wall = [".YRKW", "W.YRK", "KW.YR", "RKW.Y", "YRKW."]
    boards = [{"wall": wall, "lines": ["", "B", "BB", "B", "B"]} for _ in range(4)]
    boards[0]["lines"][4] = ""
    position = Position.from_dict({"factories": ["B"], "players": boards})
    assert position.last_round is None
    after = position.play("1B5")
    assert (after.phase, after.scores) == ("over", (40,) * 4)


def test_the_gray_wall_offers_each_free_column_that_lacks_the_colour(case):
    position = case({"wall": ["B....", "..R.."]}, center="R", variant="gray").play("CR1")
    assert (position.phase, position.to_move, moves(position)) == ("tiling", 1, "1@2 1@4 1@5")
    assert position.play("1@2").boards[0].wall[0] == "BR..."


def test_gray_tiling_goes_by_seat_then_by_line_and_the_floors_are_paid_last(case):
    position = case({"lines": ["B", "RR"], "floor": "K"}, {"lines": ["Y"], "score": 5}, variant="gray")
    seen = []
    while position.phase == "tiling":
        move = position.legal_moves()[0]
        seen.append((position.to_move, str(move), position.scores))
        position = position.play(move)
    assert seen == [(1, "1@1", (0, 5)), (1, "2@1", (1, 5)), (2, "1@1", (3, 5))]
    assert (position.scores, position.to_move) == ((2, 5), 2)


def test_a_gray_placement_with_one_column_is_still_a_move(case):
    assert moves(case({"wall": ["BYRK."], "lines": ["W"]}, variant="gray")) == "1@5"


def test_moves_in_words(case):
    position = case(factories=["", "", "YRRR"], center="BB")
    assert position.describe("3R4") == "Take 3 red from factory 3 to line 4"
    assert position.describe("CBF") == "Take 2 blue from the center to the floor"
    assert case({"lines": ["", "KK"]}, variant="gray").describe("2@3") == "Place the black tile of line 2 in column 3"
