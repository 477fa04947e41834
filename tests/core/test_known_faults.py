"""Faults in the rules that other Azul programs have shipped, each with its right value."""

from azul_core import Position

NO_TILES = dict.fromkeys("BYRKW", 0)


def test_every_floor_space_is_charged_and_no_score_goes_below_zero(case):
    assert case({"score": 10}, center="RRRR").play("CRF").scores[0] == 4
    assert case({"score": 2}, center="RRRR").play("CRF").scores[0] == 0


def test_the_floor_is_not_charged_past_seven_spaces(case):
    after = case({"score": 20}, center="R" * 9, marker="center").play("CRF")
    assert (after.scores[0], after.lid["R"], after.to_move) == (6, 9, 1)


def test_a_tile_that_joins_two_runs_scores_both_and_one_run_scores_once(case):
    assert case({"wall": [".Y...", "W...."]}, center="B").play("CB1").scores[0] == 4
    assert case({"wall": [".....", "W...."]}, center="B").play("CB1").scores[0] == 2


def test_the_marker_s_holder_starts_the_next_round():
    position = Position.from_dict({"factories": [""] * 7, "center": "R", "marker": 3, "players": [{}] * 3})
    after = position.play("CR2")
    assert (after.phase, after.to_move) == ("deal", 3)


def test_a_wall_tile_does_not_enter_the_lid(case):
    after = case(center="KKKK").play("CK3")
    assert after.lid == {**NO_TILES, "K": 3}
    assert after.boards[0].wall[2] == "K...."
    assert sum(after.bag.values()) + 3 + 1 == 100


def test_a_deal_ends_when_the_tiles_run_out():
    board = {"wall": [".YRKW", "WBY.K", "KWB.R", "R.WBY", "YRK.B"], "lines": ["", "", "Y", "K", "W"]}
    position = Position.from_dict({"factories": [""] * 9, "players": [board] * 4, "bag": {"B": 4}, "lid": {"R": 4}})
    dealt = position.deal()
    assert dealt.factories == ("BBBB", "RRRR", *[""] * 7)
    assert dealt.bag == dealt.lid == NO_TILES
    assert position.deal(dealt.factories) == dealt


def test_a_gray_line_with_no_column_falls_and_does_not_end_the_game(case):
    position = case({"score": 10, "wall": ["BY.KW", "..R.."]}, center="R", variant="gray")
    assert position.last_round is False
    after = position.play("CR1")
    assert (after.scores[0], after.phase, after.legal_moves()) == (9, "deal", [])


def test_a_score_passes_127(case):
    after = case({"score": 125, "wall": ["BYRK."]}, {"score": 100}, center="W").play("CW1")
    assert after.result == ((132, 99), (1,))
