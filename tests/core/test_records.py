"""Game records, as JSON and as plain text, and one fixture of each stored format."""

import pickle

import pytest

from azul_core import AzulError, Deal, Game, Move, Position, WrongPhase
from azul_core.notation.position_files import read_positions

TEXT = """\
name: Ann
name: Ben
BBBB YYYY RRRR KKKK WWWW: 1B4 2Y4 3R3 4K3 5W5
BBYR YRKK BYYK BYKW BRRW: 1B2
"""


def test_a_game_in_plain_text():
    game = Game.parse(TEXT)
    assert (game.names, game.result, len(game.positions())) == (("Ann", "Ben"), None, 8)
    assert game.steps[4:] == (Move.parse("5W5"), Deal(("BBYR", "YRKK", "BYYK", "BYKW", "BRRW")), Move.parse("1B2"))
    assert (game.final.scores, game.final.center) == ((1 + 1 - 1, 1 + 1 - 1), "YR")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace("name: Ann\nname: Ben", "# a comment\nNames: Ann, Ben").replace("5W5", "5W5  # all five"),
        TEXT.replace("1B4 2Y4 3R3 4K3 5W5", "1 blue 4, 2 orange 4; 3r3\n4 black 3 5 light blue 5"),
        TEXT.replace("BBYR YRKK BYYK BYKW BRRW", "2. r y b b, y r k k, byyk, bykw, blue red red light-blue"),
        TEXT.replace("W: ", "W "),
        TEXT.replace("BBBB YYYY", "Round 1: BBBB YYYY"),
    ],
)
def test_plain_text_as_people_type_it(text):
    assert Game.parse(text) == Game.parse(TEXT)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "starts with a deal"),
        ("varient: gray\n" + TEXT, "Line 1: .* Did you mean 'variant'"),
        ("format: azul-game 3\n" + TEXT, "version 3"),
        ("start: B_0_0_0\nvariant: gray", "Leave those headers out"),
        (TEXT.replace("3R3", "3R7"), "Line 3: '3R7' is not a move"),
        (TEXT.replace("3R3", "3B3"), "Step 3, in round 1: 3B3 is illegal"),
        (TEXT.replace(" 5W5", ""), "still tiles on the table"),
        ("BBBB YYYY: 1B1", "2 factories, not 5, 7 or 9"),
    ],
)
def test_broken_plain_text_says_why(text, cause):
    with pytest.raises(AzulError, match=cause):
        Game.parse(text)


@pytest.mark.parametrize(
    ("change", "code", "field"),
    [
        ({"format": "chess"}, "bad_request", "/format"),
        ({"version": 3, "clock": 1}, "bad_request", "/version"),
        ({"step": []}, "bad_request", "/step"),
        ({"start": None}, "bad_request", "/start"),
        ({"start": {"factories": ["G"], "players": [{}, {}]}}, "invalid_position", "/start/factories/0"),
        ({"steps": "1B4"}, "bad_request", "/steps"),
        ({"steps": ["1B4", "1B4"]}, "illegal_move", "/steps/1"),
        ({"steps": [{"deal": ["BBBB"] * 5}]}, "wrong_phase", "/steps/0"),
        ({"start": "0_0_0_0", "steps": [{"deal": ["BBB"]}]}, "invalid_position", "/steps/0/deal/0"),
        ({"start": "0_0_0_0", "steps": [{"deal": None}]}, "invalid_position", "/steps/0/deal"),
        ({"steps": ["1B4"] * 5_001}, "too_large", "/steps"),
        ({"names": ["Ann"]}, "bad_request", "/names"),
        ({"names": ["Ann", "B" * 201]}, "too_large", "/names/1"),
        ({"forfeit": {"seat": 3}}, "bad_request", "/forfeit/seat"),
        ({"forfeit": {"seat": 1, "cause": "boredom"}}, "bad_request", "/forfeit/cause"),
        ({"forfeit": {"seat": 1}, "cut": True}, "wrong_phase", "/forfeit"),
        ({"forfeit": {"seat": 1}, "result": {"scores": [1, 1], "winners": [1]}}, "bad_request", "/result"),
        ({"cut": "yes"}, "bad_request", "/cut"),
        ({"cut": True, "result": {"scores": [9, 9], "winners": [1]}}, "bad_request", "/result"),
    ],
)
def test_a_broken_record_names_its_field(change, code, field):
    with pytest.raises(AzulError) as refusal:
        Game.from_dict({**Game.parse(TEXT).to_dict(), **change})
    assert (refusal.value.code, refusal.value.field) == (code, field)


def test_then_leaves_the_first_game_as_it_was(midgame):
    game = Game(midgame, names=["Ann", "Ben"])
    assert game.then("4r3") == Game(midgame, ["4R3"], ["Ann", "Ben"])
    assert (game.final, game.then("4R3").final) == (midgame, midgame.play("4R3"))


def test_a_cut_game_is_scored_where_it_stands(midgame):
    game = Game(midgame, cut=True)
    assert game.result == midgame.adjudicate()
    assert game.to_dict()["cut"] is True
    with pytest.raises(WrongPhase):
        game.then("4R3")


@pytest.mark.parametrize("name", ["game.json", "game.txt"])
@pytest.mark.parametrize("names", [("Zoë, #1: B", "\x1b[2J\nsource: x"), ("", '"quoted"'), ("\ud800", " a")])
def test_a_saved_game_loads_as_it_was(tmp_path, midgame, name, names):
    game = Game(midgame, ["4R3"], names, "a café", cut=True)
    game.save(tmp_path / name)
    assert Game.load(tmp_path / name) == game == pickle.loads(pickle.dumps(game))
    assert (tmp_path / name).read_bytes().startswith(b"{" if name == "game.json" else b"format: azul-game 1\n")


def test_whoever_forfeits_loses_whatever_the_scores():
    game = Game(Position.parse("BBBB-RRRR_0_30_4_9"))
    lost = game.forfeited(1, "time")
    assert (lost.result, game.result) == (((30, 4, 9), (2, 3)), None)
    assert game != lost == pickle.loads(pickle.dumps(lost)) == Game.parse(lost.to_text()) == Game.parse(lost.to_json())
    assert (game.to_dict()["version"], lost.to_dict()["version"]) == (1, 2)
    with pytest.raises(WrongPhase):
        lost.then("1B4")


@pytest.mark.parametrize(("header", "cause"), [("2", "conceded"), ("Seat 2, lost on time", "time")])
def test_a_forfeit_as_people_type_it(header, cause):
    assert Game.parse(f"{TEXT}forfeit: {header}").forfeit == (2, cause)


@pytest.mark.parametrize("name", ["game-2.json", "game-2.txt"])
def test_the_fixtures_with_a_forfeit_open(fixtures, name):
    game = Game.load(fixtures / name)
    assert (game.steps, game.forfeit, game.result) == (Game.parse(TEXT).steps, (1, "conceded"), ((1, 1), (2,)))


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "game.txt").write_bytes(b"\n" * 5_000_000)
    with pytest.raises(AzulError) as refusal:
        Game.load(tmp_path / "game.txt")
    assert refusal.value.code == "too_large"


@pytest.mark.parametrize("name", ["position-1.json", "position-1.txt"])
def test_the_position_fixtures_open(fixtures, name):
    board = {"score": 4, "lines": ["", "YY", "", "K", ""], "wall": ["R....", "", ".B...", "", ""], "floor": "R"}
    fields = {"variant": "gray", "tiebreak": "none", "round": 2, "to_move": 3, "starter": 2, "marker": 1}
    table = {"factories": ["BBYR", "", "YRRR"], "center": "KW", "lid": {"B": 2}}
    expected = Position.from_dict({**fields, **table, "players": [board, {"score": 2}, {}]})
    assert read_positions((fixtures / name).read_bytes()) == [expected]


@pytest.mark.parametrize("name", ["game-1.json", "game-1.txt"])
def test_the_game_fixtures_open(fixtures, name):
    game = Game.load(fixtures / name)
    assert (game.steps, game.names, game.source) == (Game.parse(TEXT).steps, ("Ann", "Ben"), "a fixture")
    assert (game.cut, game.result) == (True, ((1 + 1, 1), (1,)))


def test_the_example_is_a_whole_game(examples):
    game = Game.load(examples / "game.json")
    assert (game.start.round, game.final.phase) == (1, "over")
