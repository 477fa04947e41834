"""Other programs' records, and files of many games. Every log here is made up."""

import copy
import io
import json
import plistlib
import random
from contextlib import suppress
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText

import pytest
from made_up_logs import IDS, Table, faience_record, random_game

from azul_core import AzulError, AzulWarning, Game, Position
from azul_core.errors import warnings_to
from azul_search import Limits
from azul_search.review import review, wording
from azul_search.web.games import open_file

pytestmark = pytest.mark.filterwarnings("error")

GAME, GRAY = random_game(), random_game(3, "gray")


def play(game):
    return game.start, game.steps, game.result


def until(game, steps):
    return Game(game.start, game.steps[:steps], game.names)


def load_all(text):
    return Game.load_all(io.BytesIO(text.encode()))


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("variant", ["standard", "gray"])
def test_a_replay_gives_the_game_that_was_played(players, variant):
    kinds = set()
    for game in (random_game(players, variant, seed) for seed in range(4)):
        table = Table(game)
        read = Game.parse(table.replay())
        assert (play(read), read.names, read.source) == (play(game), game.names, "Board Game Arena, table 42")
        kinds |= {notice["type"] for notice in table.notices}
    assert kinds >= {"undoSelectLine", "undoTakeTiles", "endScore"}


def test_a_gray_line_with_no_free_column_falls():
    def spills(table):
        return any(
            each["args"] and each["args"].get("type") and not each["args"].get("fromHand", 1) for each in table.notices
        )

    game = next(game for seed in range(20) if spills(Table(game := random_game(2, "gray", seed))))
    assert play(Game.parse(Table(game).replay())) == play(game)


@pytest.mark.parametrize(
    "save",
    [
        lambda table: json.dumps(table.replay()),
        lambda table: json.dumps(table.replay(), indent=40),  # past the limit of our own records
        lambda table: json.dumps(table.packets()),
        lambda table: json.dumps({"players": {}, "packets": table.packets()}),
        lambda table: json.dumps(table.replay()).replace('"playerId": 91', '"playerId": "91"'),
        lambda table: (
            "<!DOCTYPE html>\n<script>g_gamelogs = {}; x_y = 1;\ng_gamelogs = "
            + json.dumps({"status": 1, "data": {"valid": 1, "data": table.packets()}})
            + ";</script>"
        ),
    ],
)
def test_each_way_to_save_a_replay_opens(tmp_path, save):
    (path := tmp_path / "replay").write_text(save(Table(GAME)))
    assert [play(game) for game in (Game.load(path), *Game.load_all(path))] == [play(GAME)] * 2
    assert len(open_file(path.read_bytes())["reached"]) == len(GAME.steps) + 1


@pytest.mark.parametrize(
    ("kind", "args", "cause"),
    [
        ("playerConcedeGame", {"player_id": str(IDS[1]), "player_name": "Ben"}, "conceded"),
        ("playerConcedeGame", {"player_name": "Ben"}, "conceded"),
        ("gameResultNeutralized", {"player_id": IDS[1]}, "conceded"),
        ("skipTurnOfPlayer", {"player_id": IDS[1], "zombie": True}, "time"),
    ],
)
def test_a_player_who_leaves_forfeits(kind, args, cause):
    game = until(GAME, 15)
    table = Table(game)
    table.take(game.final, move := game.final.legal_moves()[0])  # never placed by its player
    table.say(kind, **args)
    table.place(game.final.to_move - 1, move.colour, move.line)
    read = Game.parse(table.replay())
    assert (read.steps, read.forfeit, read.result) == (game.steps, (2, cause), (game.final.scores, (1,)))
    assert open_file(json.dumps(table.replay()).encode())["forfeit"] == {"seat": 2, "cause": cause}


def test_a_review_says_who_forfeited():
    found = review(game := until(GAME, 1).forfeited(2, "time"), Limits(depth=1))
    assert wording.outcome(game, found) == "Ben lost on time in round 1, at 0 to 0."


@pytest.mark.parametrize("args", [{"player_id": IDS[1], "player_name": "Ben"}, {"player_name": "Ben"}])
def test_a_player_may_concede_before_their_first_move(args):
    table = Table(until(GAME, 1))
    table.say("playerConcedeGame", **args)
    with pytest.warns(AzulWarning, match="wall's kind"):
        read = Game.parse(table.replay())
    assert (read.names, read.forfeit) == (("Ann", "Ben"), (2, "conceded"))


def test_a_skipped_player_may_play_on():
    table = Table(GAME)
    table.say("skipTurnOfPlayer", player_id=IDS[0], player_name="Ann", zombie=False)
    table.notices.insert(1, table.notices.pop())
    with pytest.warns(AzulWarning, match="'Ann' ran out of time"):
        assert play(Game.parse(table.replay())) == play(GAME)


@pytest.mark.parametrize("blamed", [{"player_id": IDS[0]}, {}])
def test_a_player_who_is_expelled_from_a_turn_based_table_forfeits_there(blamed):
    table, at = Table(GAME), len(Table(until(GAME, 15)).notices)
    table.say("skipTurnOfPlayer", player_id=IDS[0], player_name="Ann", zombie=False)
    table.say("gameResultNeutralized", **blamed)
    table.notices[at:at], table.notices[-2:] = table.notices[-2:], []
    read = Game.parse(table.replay())
    assert (read.steps, read.forfeit) == (GAME.steps[:15], (1, "time"))


def test_a_page_in_a_browsers_archive_opens_or_says_how_to_save_it():
    def archives(page):
        part = MIMEMultipart("related")
        part.attach(MIMEText(page, "html", "utf-8"))
        yield b"From: <Saved by Blink>\r\n" + part.as_bytes()
        yield plistlib.dumps({"WebMainResource": {"WebResourceData": page.encode()}}, fmt=plistlib.FMT_BINARY)

    for data in archives(f"<html>é<script>g_gamelogs = {json.dumps(Table(GAME).replay())};</script>"):
        assert play(*Game.load_all(io.BytesIO(data))) == play(GAME)
    for data in *archives("<html>No script"), b"bplist00", b"MIME-Version: 1.0\n\nHello":
        with pytest.raises(AzulError, match="save the page as HTML"):
            Game.load_all(io.BytesIO(data))


def test_a_log_may_stop_anywhere():
    table = Table(GRAY)
    whole = table.notices
    for end in range(80, len(whole) - 30, 7):
        table.notices = whole[:end]
        with pytest.warns(AzulWarning) as caught:
            read = Game.parse(table.replay())
        assert "The log stops in round" in str(caught[-1].message)
        assert read.result is None
        assert read.steps[:-1] == GRAY.steps[: len(read.steps) - 1]  # the last may be one that was later undone


@pytest.mark.parametrize("game", [GAME, GRAY], ids=["standard", "gray"])
@pytest.mark.parametrize(
    ("kind", "field", "words"),
    [
        ("placeTileOnWall", "completeLines", "for line"),
        ("emptyFloorLine", "floorLines", "for the floor"),
        ("endScore", "scores", "for the bonuses"),
    ],
)
def test_points_that_our_rules_do_not_give_are_refused(game, kind, field, words):
    table = Table(game)
    entry = next(iter(table.first(kind)[field].values()))
    entry.get("pointsDetail", entry)["points"] *= 2
    with pytest.raises(AzulError, match=f"{words}.*Crystal Mosaic"):
        Game.parse(table.replay())


@pytest.mark.parametrize("kind", ["specialFactories", "factoriesChanged", "factoriesCompleted"])
def test_special_factories_are_refused_by_name(kind):
    table = Table(GAME)
    table.say(kind)
    with pytest.raises(AzulError, match="special factories"):
        Game.parse(table.replay())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"status": "0", "error": "You have reached a limit"}', "error of Board Game Arena: 'You have"),
        ('{"data": {"logs": [{"data": [{"type": "diceRolled"}]}]}}', "no game of Azul"),
        ("<html><body>Log in</body></html>", "no replay in it"),
        ("Move 1 :\nA new round begins !\nAnn takes 2", "names no factory"),
        ('{"format": "faience-game/2"}', "faience-game/1"),
        ("[]", "holds no"),
    ],
)
def test_what_is_saved_in_place_of_a_game_is_named(text, words):
    for read in Game.parse, load_all:
        with pytest.raises(AzulError, match=words):
            read(text)


@pytest.mark.parametrize(
    "record", [Table(until(GRAY, 30)).replay(), faience_record(until(GAME, 15))], ids=["bga", "faience"]
)
def test_a_damaged_record_is_read_or_refused_and_nothing_else(record):
    chance = random.Random(1)
    for _ in range(150):
        holder = damaged = copy.deepcopy(record)
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key]) or chance.random() < 0.1:
                break
            holder = holder[key]
        holder[key] = chance.choice([None, 0, 1, 5, -1, 10**30, "", "\ud800", [], {}, [[]], True])
        with suppress(AzulError), warnings_to(id):
            game = Game.parse(damaged)
            assert Game.parse(game.to_json()) == game


@pytest.mark.parametrize("game", [GAME, until(GAME, 20)], ids=["finished", "abandoned"])
def test_a_record_of_faience_gives_the_game_that_was_played(game):
    read = Game.parse(json.dumps(faience_record(game, human_seat=1), indent=1))
    assert (play(read), read.names) == (play(game), ("Faïence", "Human"))


def test_faience_numbers_a_move_by_source_colour_and_destination():
    record = faience_record(Game(Position.parse("BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0")))
    record["moves"] = [{"player": 0, "action": 30 + 18 + 1}, {"player": 1, "action": 150 + 12 + 5}]
    assert list(map(str, Game.parse(record).steps)) == ["2K2", "CRF"]


def test_faience_s_scores_and_turns_are_checked():
    record = faience_record(GAME)
    with pytest.raises(AzulError, match=r"states the scores \[1, 2\]"):
        Game.parse(record | {"final": {"finished": True, "scores": [1, 2]}})
    with pytest.warns(AzulWarning, match="stop short"):
        Game.parse(record | {"moves": record["moves"][:-1]})
    record["moves"][3]["player"] ^= 1
    with pytest.raises(AzulError, match=r"Move 4: .* seat 2's turn"):
        Game.parse(record)


def test_faience_s_game_ends_where_its_starter_is_not_ours():
    game = Game.parse("BBBB YYYY RRRR KKKK WWWW: 1B4 2Y4 3R3 4K3 5W5\nBBYR YRKK BYYK BYKW BRRW: 1B2")
    record = faience_record(game)
    record["moves"][-1]["player"] = 1
    with pytest.warns(AzulWarning, match="Nobody took the marker"):
        assert Game.parse(record).steps == game.steps[:5]


@pytest.mark.parametrize(
    "join",
    [
        lambda games: "\n".join(game.to_json() for game in games),
        lambda games: json.dumps([game.to_dict() for game in games], indent=1),
        lambda games: "".join(game.to_text() for game in games),
        lambda games: "\r\n".join(game.to_text().partition("\n")[2] for game in games),
    ],
    ids=["lines", "array", "text", "text without formats"],
)
def test_a_file_may_hold_many_games(join):
    games = [GAME, GRAY, until(GAME, 3).forfeited(1), Game(GAME.positions()[3], names=GAME.names)]
    assert load_all(join(games)) == games
    assert open_file(join(games).encode())["others"] == [game.to_dict() for game in games[1:]]
    with pytest.raises(AzulError, match="holds several"):
        Game.parse(join(games))


def test_a_broken_game_costs_no_other():
    lines = [json.dumps(faience_record(GAME)), '{"start": 5}', json.dumps(Table(GRAY).replay()), '{"start": "BB']
    with pytest.warns(AzulWarning) as caught:
        assert list(map(play, load_all("\n".join(lines)))) == [play(GAME), play(GRAY)]
    assert [str(each.message)[:17] for each in caught] == ["Left out: Game 2:", "Left out: Game 4:"]
    with pytest.raises(AzulError, match=r"^Game 1: "):
        load_all(lines[1] * 2)


def test_an_error_in_joined_text_has_its_line_in_the_file():
    with pytest.warns(AzulWarning, match="Game 2: Line 5: '9Z9'"):
        load_all("names: A, B\nBBYR YRKK BYYK BYKW BRRW: 1B2\n\nnames: C, D\nBBYR YRKK BYYK BYKW BRRW: 9Z9")
