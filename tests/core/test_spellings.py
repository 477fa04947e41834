"""Input as people type and save it gives the same result as the clean form."""

import json
import os

import pytest

from azul_core import AzulError, Game, IllegalMove, Move, Position
from azul_core.machine import files
from azul_core.notation.position_files import read_positions


@pytest.mark.parametrize(
    "tiles",
    [
        "bykw",
        "W K Y B",
        "\uff22\uff39\u00a0KW",
        "w, k, y, b",
        ["W", "k", "Y", "B"],
        ["blue", "yellow", "black", "white"],
        ["Blue", "orange", "BLACK", "cyan"],
        ["teal", "by", "k", None],
        "light blue, blue, yellow, black",
        "Light-Blue blue Y K",
        {"B": 1, "yellow": "1", "k": 1, "light blue": 1.0, "R": None},
    ],
)
def test_tiles(case, tiles):
    assert case(factories=[tiles]).factories == ("BYKW",)


@pytest.mark.parametrize(
    "row", ["b..k.", "x..X.", "B . . K .", "B--K_", ["B", None, "", "black", "."], ["x", None, None, "x", None]]
)
def test_wall_rows(case, row):
    assert case({"wall": [row]}).boards[0].wall[0] == "B..K."


@pytest.mark.parametrize("row", ["B y r K w", "ByrKw"])
def test_a_wall_row_copied_from_the_terminal_is_not_read_as_complete(row):
    with pytest.raises(AzulError, match=r"write dots: 'B\.\.K\.'") as refusal:
        Position.from_dict({"factories": [""], "players": [{"wall": [row, "", "", "", ""]}, {}]})
    assert refusal.value.field == "/players/0/wall/0"


@pytest.mark.parametrize("row", ["B Y R K W", "byrkw", "Blue Yellow Red Black White"])
def test_a_complete_wall_row(row):
    assert Position.from_dict({"factories": [""], "players": [{"wall": [row, "", "", "", ""]}, {}]}).phase == "over"


def test_x_stands_for_the_standard_colour_in_every_row(case):
    assert case({"wall": ["xx..."] * 5}).boards[0].wall == ("BY...", "WB...", "KW...", "RK...", "YR...")


def test_words_numbers_and_nulls():
    clean = {"variant": "gray", "round": 2, "to_move": 2, "factories": ["B", ""], "center": "R"}
    typed = {"variant": " Grey", "round": "2", "to_move": 2.0, "factories": ["b", None], "centre": ["red"]}
    blank = {"score": None, "lines": None, "wall": [], "floor": None}
    assert Position.from_dict({**clean, "players": [{"score": 7}, {}, {}]}) == Position.from_dict(
        {**typed, "marker": "Centre", "bag": None, "tiebreak": None, "players": [{"score": " 7"}, None, blank]}
    )


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("3r4", "3R4"),
        (" 3 red 4 ", "3R4"),
        ("3-R-4", "3R4"),
        ("factory 3 black to line 4", "3K4"),
        ("cbf", "CBF"),
        ("centre light blue floor", "CWF"),
        ("c cyan 1", "CW1"),
        ("4 @ 2", "4@2"),
    ],
)
def test_moves(typed, clean):
    assert str(Move.parse(typed)) == clean


@pytest.mark.parametrize("text", ["", "3R", "0R1", "10R1", "3G4", "3R4 CB1", "6@1", "3R4\x1b", None, b"3R4"])
def test_what_is_no_move(text):
    with pytest.raises(IllegalMove, match="is not a move") as refusal:
        Move.parse(text)
    assert refusal.value.message.isprintable()


def test_a_move_s_parts():
    parts = [(m.source, m.colour, m.line, m.column) for m in map(Move.parse, ["3R4", "CBF", "4@2"])]
    assert parts == [(3, "R", 4, None), ("center", "B", None, None), (None, None, 4, 2)]


def test_a_short_line_in_any_case(case):
    clean = case({"score": 4, "lines": ["", "YY"]}, factories=["BBYR", ""], center="KW", to_move=2, variant="gray")
    assert Position.parse(" 'rybb-0_kw_4.0-yy-0-0-0_0_GREY_marker2_turn2'\n") == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("midgame.json", "is not a position"),
        ("BBBB_0_0", "2 to 4 boards"),
        ("BBBB_0_0_0_trun2", "Did you mean 'turn'"),
        ("BBBB_0_0_0_turn1_turn2", "twice"),
        ("BBBB_0_0_0_lid1-2", "5 counts"),
        ("BBBB_0_0..B....-5-5-5-5_0", "a digit stands for"),
        ("BBBB_0_0..B3-5-5-5-5_0", "4 spaces, not 5"),
    ],
)
def test_a_broken_line_says_why(line, cause):
    with pytest.raises(AzulError, match=cause):
        Position.parse(line)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_of_positions(midgame, encoding, newline):
    both = [midgame, Position.new(seed=1)]
    for text in (
        json.dumps([p.to_dict() for p in both], indent=2),
        "\n\n".join(p.to_json() for p in both),
        "\n".join(json.dumps({"id": 1, "position": p.to_dict()}, indent=1) for p in both) + "\n",
        "// exported\n```json\n" + json.dumps([p.to_dict() for p in both]) + "\n```\n",
        "# two positions\n" + "\n".join(p.to_line() for p in both) + "\n\n",
    ):
        assert read_positions(text.replace("\n", newline).encode(encoding)) == both


def test_a_request_s_moves_are_played_on_its_position(midgame):
    request = json.dumps({"position": midgame.to_line(), "moves": ["4R3"]})
    assert read_positions(request.encode()) == [midgame.play("4R3")]


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b" \n", "bad_request", "no position"),
        (b"[]", "bad_request", "no position"),
        (b'{\n"factories": [', "bad_json", "line 2, column 15"),
        (b'{"round": 1,}', "bad_json", "comma"),
        (b"{'round': 1}", "bad_json", "double quotes"),
        (b'{"round": 1, "round": 2}', "bad_json", "twice"),
        (b'{"a": "\xe9"}', "bad_json", "not UTF-8"),
        (b"[" * 100_000, "too_large", "nested"),
        (b"[" + b"1" * 10_000 + b"]", "too_large", "digits"),
        (b'{"format": "azul-game", "start": "B_0_0_0"}', "invalid_position", "a game, not a position"),
        (b"name: Ann\nBBYR YRKK: 1B2", "invalid_position", "a game, not a position"),
        (b"start: B_0_0_0\n1B2", "invalid_position", "a game, not a position"),
        (b"B_0_0_0\nG_0_0_0", "invalid_position", "Position 2: Factory 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_says_why(data, code, cause):
    with pytest.raises(AzulError, match=cause) as refusal:
        read_positions(data)
    assert refusal.value.code == code


def test_printable_keeps_letters_and_escapes_controls():
    assert files.printable("Zoë\x1b[2J\n\x9b\u202e") == "Zoë\\x1b[2J\\n\\x9b\\u202e"


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = tmp_path / "game.json"
    files.write_atomically(path, b"old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_a_write_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "game.json", tmp_path / "link.json"
    path.touch(mode=0o600)
    link.symlink_to(path)
    files.write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_a_failed_write_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"game\.json"):
        files.write_atomically(tmp_path / "missing" / "game.json", b"")


@pytest.mark.parametrize(
    "line",
    [
        "RRBB-KK_0_4.0.B4-5-5-5-5_0.0.0.0",
        "RRBB-KK_0_4..B4-5-5-5-5_0  # what now? my_idea: 1R2",
        "RRBB-KK_0_4..B4-5-5-5-5_0 // what now?",
        "`RRBB-KK_0_4..B4-5-5-5-5_0`",
        "\u201cRRBB\u2013KK_0_4..B4\u20135-5-5-5_0\u201d",
        r"RRBB-KK\_0\_4..B4-5-5-5-5\_0",
    ],
)
def test_a_line_as_it_is_typed_or_pasted(line):
    assert read_positions(line.encode()) == [Position.parse("RRBB-KK_0_4.0-0-0-0-0.B4-5-5-5-5_0")]


@pytest.mark.parametrize(
    "moves", ["1. 1B2 2. 2K2", "1.1B2 2.2K2?!", "\n1) 1B2\n2) 2K2", "1B2, 2K2.", "1B2 2K2 // Ben: too early"]
)
def test_moves_with_numbers_stops_and_comments(moves):
    assert list(map(str, Game.parse(f"BBYR YRKK BYYK BYKW BRRW: {moves}").steps)) == ["1B2", "2K2"]


def test_a_replys_moves_are_not_played_on_its_position():
    reply = {"ok": True, "position": "RRBB_0_0_0", "moves": [{"move": "1R2"}, {"move": "1B2"}]}
    assert read_positions(json.dumps(reply).encode()) == [Position.parse("RRBB_0_0_0")]
    with pytest.raises(AzulError, match="holds no position"):
        read_positions(b'{"id": null, "ok": true, "best": "1R2"}')
