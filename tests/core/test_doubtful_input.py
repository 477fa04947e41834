"""Input that is unusual, doubtful or of another kind: it is read, warned of, or refused by its cause."""

import bz2
import gzip
import io
import lzma
import pickle
import random
import tarfile
import threading
import tracemalloc
import warnings
import zipfile
from contextlib import suppress

import pytest

from azul_core import AzulError, AzulWarning, Game, IllegalMove, Move, Position
from azul_core.errors import warnings_to
from azul_core.machine.files import decode
from azul_core.notation.documents import kind_of_text
from azul_core.notation.position_files import read_positions
from azul_search.play.games import play_game

pytestmark = pytest.mark.filterwarnings("error")

OPENING = "BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0"
ROUND = "BBYR YRKK BYYK BYKW BRRW: 1B2\n"
SEAT_1_PLACES = "0_0_0.B-0-0-0-0_0.R-0-0-0-0_gray_turn2"


def random_game(players, variant):
    chance = random.Random(1)
    return play_game(Position.new(players, variant=variant, seed=1), lambda each: chance.choice(each.legal_moves()), 1)


@pytest.mark.parametrize(
    ("names", "deal", "words"),
    [
        ("name: Ann\nname: Ben\n", "BBYR YRKK BYYK BYKW: 1B2", "4 factories, but 2 players have 5"),
        ("names: Ann, Ben, Cy\n", ROUND, "5 factories, but 3 players have 7"),
    ],
)
def test_an_unusual_count_of_factories_warns_unless_it_is_meant(names, deal, words):
    with pytest.warns(AzulWarning, match=words) as caught:
        game = Game.parse(names + deal)
    assert [warning.filename for warning in caught] == [__file__]
    assert Game.parse(f"{names}players: {len(game.names)}\n{deal}") == game == Game.parse(game.to_text())


def test_moves_that_stop_short_of_the_result_warn(examples):
    whole = Game.load(examples / "game.json")
    record = whole.to_dict()
    *text, last_round, scores = whole.to_text().splitlines()
    for short in {**record, "steps": record["steps"][:-1]}, "\n".join([*text, last_round[:-4], scores]):
        with pytest.warns(AzulWarning, match="stop short of the result"):
            game = Game.parse(short)
        assert (game.steps, game.result) == (whole.steps[:-1], None)
    with pytest.warns(AzulWarning, match=r"scores \[1, 2\]"):
        assert Game.parse("\n".join([*text, last_round, "# Final scores: 1, 2"])) == whole


@pytest.mark.parametrize(
    ("line", "field", "words"),
    [
        (SEAT_1_PLACES, "/to_move", "Seat 1 places first"),
        ("0_0_0.B-0-0-0-0_0_marker1_turn2", "/to_move", "Seat 1 starts the next round"),
        ("0_0_0_0_turn1_starter2", "/starter", "Seat 1 starts the next round"),
    ],
)
def test_a_seat_that_the_rules_overrule_warns(line, field, words):
    with pytest.warns(AzulWarning, match=words) as caught:
        assert Position.parse(line).to_move == 1
    assert [pickle.loads(pickle.dumps(warning.message)).field for warning in caught] == [field]


def test_a_warning_says_where_it_stands():
    found = []
    with warnings_to(found.append):
        read_positions(f"{OPENING}\n{SEAT_1_PLACES}".encode())
        Game.parse({"start": SEAT_1_PLACES})
    assert [(each.field, each.message[:11]) for each in found] == [
        ("/to_move", "Position 2:"),
        ("/start/to_move", "Seat 1 plac"),
    ]


def test_a_listener_hears_only_its_own_thread():
    found = []
    with warnings_to(found.append), warnings.catch_warnings(record=True) as elsewhere:
        warnings.simplefilter("always")
        other = threading.Thread(target=Position.parse, args=[SEAT_1_PLACES])
        other.start()
        other.join()
    assert (len(found), len(elsewhere)) == (0, 1)


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (3, "gray")])
def test_all_that_the_engine_writes_reads_back_without_a_warning(players, variant):
    game = random_game(players, variant)
    assert Game.parse(game.to_text()) == game == Game.parse(game.to_json())
    for position in game.positions():
        assert Position.parse(position.to_line()) == position
        for move in position.legal_moves():
            words = position.describe(move)
            assert (Move.parse(words), position.play(words)) == (move, position.play(move))
    text = game.to_text().split("\n\n")[0] + "\n" + " ".join(game.start.factories) + ":\n"
    for position, step in zip(game.positions(), game.steps, strict=False):
        text += f"{position.describe(step)}, " if isinstance(step, Move) else f"\n{' '.join(step.factories)}: "
    assert Game.parse(text) == game


@pytest.mark.parametrize("mark", ["?!", "?", "??", "!", "!!", "!?", " ?!", "⁈"])
def test_a_mark_on_a_move_is_passed_over(mark):
    assert Game.parse(ROUND.replace("1B2", f"1B2{mark} CY1{mark}")).steps == (Move.parse("1B2"), Move.parse("CY1"))
    assert Move.parse(f"4@2{mark}") == Move.parse("4@2")


def test_words_that_do_not_fit_the_position_are_refused():
    with pytest.raises(IllegalMove, match="Take 2 blue"):
        Game.parse(ROUND.replace("1B2", "Take 3 blue from factory 1 to line 2"))
    with pytest.raises(IllegalMove, match="the blue tile"):
        Position.parse(SEAT_1_PLACES[:-1] + "1").play("Place the red tile of line 1 in column 1")


@pytest.mark.parametrize(
    "header",
    [
        "name: Ann, Ben",
        "name: Ann",
        "names: Ann and Ben",
        "names: A, B, C, D, E",
        "players: Ann, Ben",
        "name: Ann, Ben\nplayers: 2",
    ],
)
def test_names_that_are_not_one_a_seat_point_to_the_header(header):
    with pytest.raises(AzulError, match="names: Ann, Ben"):
        Game.parse(f"{header}\n{ROUND}")


def test_a_quoted_name_in_a_list_may_hold_a_comma():
    assert Game.parse(f'names: "Lee, Ann" , Ben "B"\n{ROUND}').names == ("Lee, Ann", 'Ben "B"')


@pytest.mark.parametrize(
    ("read", "text"),
    [
        (read_positions, b"#\n" * 200_000 + OPENING.encode()),
        (read_positions, b"//\n" * 200_000 + b'{"factories": ["R"], "players": [{}, {}]}'),
        (read_positions, b"ab\n" * 200_000),
        (Game.parse, "##\n" * 200_000 + ROUND),
        (Game.parse, 'name: "' + "a" * 500_000),
        (Game.parse, "names: " + "ab," * 200_000),
        (Game.parse, "b " * 300_000),
        (Game.parse, "bb," * 200_000 + ":"),
        (Game.parse, ROUND + "take" + " " * 500_000 + "x"),
    ],
    ids=range(9),
)
def test_memory_stays_in_proportion_to_the_text(read, text):
    tracemalloc.start()
    try:
        with suppress(AzulError):
            read(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * len(text)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_wide_encoding_needs_no_mark(encoding):
    assert decode(f"name: Zoë\n{ROUND}".encode(encoding)) == f"name: Zoë\n{ROUND}"


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("game.txt", data)
    return file.getvalue()


def tarred(data):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("game.txt"), io.BytesIO(data))
    return file.getvalue()


@pytest.mark.parametrize(
    ("pack", "words"),
    [
        (gzip.compress, r"compressed \(gzip"),
        (bz2.compress, r"compressed \(bzip2"),
        (lzma.compress, r"compressed \(xz"),
        (zipped, r"compressed \(zip"),
        (tarred, "tar archive"),
        (pickle.dumps, "pickle"),
        (lambda data: b"{\\rtf1 " + data + b"}", "rich text"),
        (lambda _: b"\x89PNG\r\n\x1a\n", "image"),
    ],
)
def test_a_file_of_another_format_is_named(tmp_path, pack, words):
    (tmp_path / "game").write_bytes(pack(ROUND.encode()))
    with pytest.raises(AzulError, match=words):
        Game.load(tmp_path / "game")


@pytest.mark.parametrize("form", ["to_json", "to_text"])
def test_a_game_is_told_from_a_position(form):
    game = Game(Position.parse(OPENING), ["1B2"], names=["a_b", '"start"'])
    text, position = getattr(game, form)(), game.start.to_json() if form == "to_json" else OPENING
    assert (kind_of_text(f"# a_b\n{text}"), kind_of_text(f"# start: x\n{position}")) == ("game", "position")
    for read in Position.parse, lambda text: read_positions(text.encode()):
        with pytest.raises(AzulError, match=r"^This is a game"):
            read(text)
    with pytest.raises(AzulError, match=r"^This is a position"):
        Game.parse(position)
