"""What cannot be is refused with its field and its cause, and what is left out has a default."""

import pickle

import pytest

from azul_core import AzulError, IllegalMove, InvalidPosition, Move, Position, WrongPhase

GRAY = {"variant": "gray"}


@pytest.mark.parametrize(
    ("board", "fields", "field", "cause"),
    [
        ({}, {"center": "R" * 21}, "/center", "21 red tiles, but the game has only 20"),
        ({}, {"center": "R" * 64}, "/center", "64 red"),
        ({"floor": "RR"}, {"center": "R" * 19}, "/center", "hold 21 red tiles"),
        ({}, {"center": "R", "bag": {"R": 20}}, "/bag", "21 red tiles"),
        ({}, {"center": "R", "lid": {"R": 20}}, "/lid", "21 red tiles"),
        ({}, {"bag": {"B": 19}, "lid": {}}, "/bag", "There are 19 blue tiles"),
        ({}, {"bag": {"B": -1}}, "/bag/B", "from 0 to 20"),
        ({}, {"bag": {"G": 1}}, "/bag/G", "not a colour"),
        ({}, {"bag": {"W": 1, "cyan": 2}}, "/bag/cyan", "white twice"),
        ({"lines": ["", "", "RB"]}, {}, "/players/0/lines/2", "Player 1's line 3 mixes blue and red"),
        ({"lines": ["", "RRR"]}, {}, "/players/0/lines/1", "holds 3 tiles, but has room for only 2"),
        ({"lines": ["R"], "wall": ["..R.."]}, {}, "/players/0/lines/0", "wall row 1 already has red"),
        ({"lines": ["R"], "wall": ["R...."]}, GRAY, "/players/0/lines/0", "wall row 1 already has red"),
        ({"wall": ["", "R...."]}, {}, "/players/0/wall/1", "red in column 1, but .* is in column 4"),
        ({"wall": ["R....", "", "R...."]}, GRAY, "/players/0/wall/2", "column already has red"),
        ({"wall": ["R...R"]}, GRAY, "/players/0/wall/0", "red twice"),
        ({"wall": ["x...."]}, GRAY, "/players/0/wall/0", "needs each tile's colour"),
        ({"wall": ["BY"]}, {}, "/players/0/wall/0", "2 spaces, not 5"),
        ({"wall": ["BYRKW"]}, {"center": "B"}, "/players/0/wall/0", "the game has ended"),
        ({"floor": "B" * 8}, {}, "/players/0/floor", "room for only 7"),
        ({"floor": "1B"}, {}, "/players/0/floor", "first-player marker"),
        ({"score": -1}, {}, "/players/0/score", "whole number"),
        ({"score": 1001}, {}, "/players/0/score", "1,000 at most"),
        ({"score": 2**70}, {}, "/players/0/score", "whole number"),
        ({"score": True}, {}, "/players/0/score", "not true"),
        ({"score": float("nan")}, {}, "/players/0/score", "not nan"),
        ({"score": 1.5}, {}, "/players/0/score", "not 1.5"),
        ({"scor": 1}, {}, "/players/0/scor", "Did you mean 'score'"),
        ({}, {"factorys": []}, "/factorys", "Did you mean 'factories'"),
        ({}, {"remarks": ""}, "/remarks", "no field 'remarks'. Known are: variant"),
        ({}, {"fact": []}, "/fact", "Did you mean 'factories'"),
        ({}, {"a/b~": 1}, "/a~1b~0", "no field"),
        ({}, {"center": "B", "centre": "R"}, "/centre", "twice"),
        ({}, {"factories": ["BBBBB"]}, "/factories/0", "Factory 1 holds 5 tiles"),
        ({}, {"factories": ["", "BBGG"]}, "/factories/1", "not a tile"),
        ({}, {"factories": [[0, 1, 2, 3]]}, "/factories/0", "letters or colour names"),
        ({}, {"factories": []}, "/factories", "1 to 9"),
        ({}, {"factories": [""] * 10}, "/factories", "not a list of 10"),
        ({}, {"factories": "BBYR"}, "/factories", "must be a list"),
        ({}, {"center": "B" * 10**6}, "/center", "far too long"),
        ({}, {"players": [{}]}, "/players", "2 to 4"),
        ({}, {"players": [{}] * 5}, "/players", "2 to 4"),
        ({}, {"players": [{}, 3]}, "/players/1", "must be an object"),
        ({}, {"players": [{}, {"lines": ["B"]}]}, "/players/1/lines", "list of 5"),
        ({}, {"to_move": 0}, "/to_move", "from 1 to 2"),
        ({}, {"to_move": 3}, "/to_move", "from 1 to 2"),
        ({}, {"starter": 3}, "/starter", "from 1 to 2"),
        ({}, {"marker": 3}, "/marker", "holder's seat, 1 to 2"),
        ({}, {"marker": True}, "/marker", "not true"),
        ({}, {"round": 0}, "/round", "from 1 to 10,000"),
        ({}, {"round": 10_001}, "/round", "from 1 to 10,000"),
        ({}, {"variant": "green"}, "/variant", "'standard' or 'gray'"),
        ({}, {"tiebreak": 1}, "/tiebreak", "'rows' or 'none'"),
    ],
)
def test_an_impossible_position_is_refused(case, board, fields, field, cause):
    with pytest.raises(InvalidPosition, match=cause) as refusal:
        case(board, **fields)
    assert (refusal.value.code, refusal.value.field) == ("invalid_position", field)


@pytest.mark.parametrize(("value", "field"), [({"players": [{}, {}]}, "/factories"), ({"factories": [""]}, "/players")])
def test_factories_and_players_are_required(value, field):
    with pytest.raises(InvalidPosition, match="needs") as refusal:
        Position.from_dict(value)
    assert refusal.value.field == field


def test_the_defaults():
    position = Position.from_dict({"factories": ["BBYR"], "players": [{}, {}]})
    assert (position.variant, position.tiebreak, position.round) == ("standard", "rows", 1)
    assert (position.to_move, position.marker, position.center) == (1, "center", "")
    assert position.bag == {"B": 18, "Y": 19, "R": 19, "K": 20, "W": 20}


def test_the_pile_that_is_left_out_is_what_remains(case):
    assert case(center="B", bag={"B": 4, "Y": 20}).lid == {"B": 15, "Y": 0, "R": 20, "K": 20, "W": 20}
    assert case(center="B", lid={"B": 4, "Y": 20}).bag == {"B": 15, "Y": 0, "R": 20, "K": 20, "W": 20}


@pytest.mark.parametrize(("fields", "starter"), [({"to_move": 3}, 1), ({"to_move": 1}, 2), ({"marker": 3}, 3)])
def test_the_starter_is_the_marker_s_holder_or_else_counted_back(fields, starter):
    position = Position.from_dict({"factories": ["", "", "BBBB"], "players": [{}] * 3, **fields})
    assert position.to_dict()["starter"] == starter


@pytest.mark.parametrize("field", ["to_move", "starter"])
def test_before_a_deal_the_seat_to_move_is_the_starter(case, field):
    fields = case(marker="center", **{field: 2}).to_dict()
    assert (fields["to_move"], fields["starter"]) == (2, 2)


def test_a_typed_round_end_is_settled_as_play_would(case):
    typed = case({"score": 5, "lines": ["B"], "floor": "B"})
    assert typed == case({"score": 5}, center="BB").play("CB1")
    assert (typed.phase, typed.round, typed.to_move) == ("deal", 2, 2)


def test_a_position_at_the_limits_plays_on_and_reads_back(case):
    board = {"score": 1000 + 10 * 8, "wall": [".YRKW", "W....", "K....", "R....", "Y...."]}
    position = case(board, center="B", round=10_000)
    for move in "CB1", "CB2":
        after = position.play(move)
        assert after.round == 10_000
        assert Position.from_dict(after.to_dict()) == after
    assert position.play("CB1").scores[0] == 1080 + 10 + 2 + 7


@pytest.mark.parametrize(
    ("factories", "field", "cause"),
    [
        (["BBBB", "BBYY", "YYYY"], "/factories", "list of 2 factories"),
        (["BBBBB", "BYY"], "/factories/0", "holds 5 tiles"),
        (["BBBB", "BBY"], "/factories/1", "gets 3 of its 4 tiles"),
        (["BBBB", "YYYY"], "/factories", "the bag's 6 must all be dealt before the lid"),
    ],
)
def test_an_impossible_deal_is_refused(case, factories, field, cause):
    with pytest.raises(InvalidPosition, match=cause) as refusal:
        case(factories=["", ""], marker="center", bag={"B": 6}).deal(factories)
    assert refusal.value.field == field


def test_a_deal_cannot_take_from_the_lid_while_the_bag_has_enough(case):
    with pytest.raises(InvalidPosition, match="1 red, but the bag has 0"):
        case(factories=[""], marker="center", bag={"B": 6}).deal(["BBBR"])


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("4B1", "no factory 4"),
        ("2B1", "factory 2 has no tiles"),
        ("CB1", "the center has no blue"),
        ("1B1", "line 1 is full"),
        ("1B2", "line 2 holds red"),
        ("1B3", "wall row 3 already has blue"),
        ("1@1", "only the gray wall"),
        ("1B6", "not a move"),
        (7, "not a move"),
    ],
)
def test_an_illegal_move_says_why(case, move, cause):
    position = case({"lines": ["Y", "R"], "wall": ["", "", "..B.."]}, factories=["BBBB", ""], center="R")
    for call in position.play, position.describe:
        with pytest.raises(IllegalMove, match=cause):
            call(move)


@pytest.mark.parametrize(
    ("move", "cause"),
    [("1@1", "space is filled"), ("1@2", "column 2 already has red"), ("2@3", "tile of line 1"), ("CB1", "1@3 or 1@4")],
)
def test_an_illegal_placement_says_why(case, move, cause):
    with pytest.raises(IllegalMove, match=cause):
        case({"lines": ["R", "YY"], "wall": ["B....", ".R..."]}, variant="gray").play(move)


def test_a_step_of_another_phase_is_refused(case, midgame):
    over = case({"wall": ["BYRK."], "lines": ["W"]})
    for call in lambda: over.play("CB1"), lambda: case().play("CB1"), over.deal, midgame.deal:
        with pytest.raises(WrongPhase):
            call()


@pytest.mark.parametrize(
    "option",
    [{"players": 5}, {"variant": None}, {"tiebreak": "x"}, {"factory_count": 0}, {"seed": -1}, {"seed": 2**64}],
)
def test_a_new_game_checks_its_options(option):
    with pytest.raises(AzulError) as refusal:
        Position.new(**option)
    assert (refusal.value.code, refusal.value.field) == ("bad_request", f"/{next(iter(option))}")


def test_an_error_keeps_its_kind_when_prefixed_and_pickled():
    error = pickle.loads(pickle.dumps(IllegalMove("/1", "No").under("/moves")))
    assert (type(error), error.code, error.field, str(error)) == (IllegalMove, "illegal_move", "/moves/1", "No")


def test_positions_and_moves_cannot_be_changed_or_made_unchecked(midgame):
    for value, name in (midgame, "round"), (Move.parse("CBF"), "line"):
        with pytest.raises(AttributeError):
            setattr(value, name, 1)
        with pytest.raises(TypeError):
            type(value)()
