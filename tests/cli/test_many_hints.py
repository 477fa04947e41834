"""`azul hint` on a file of many positions or on a game, and the default limits of `azul engine`."""

import csv
import io
import json
import signal
import subprocess

import pytest
from click.testing import CliRunner
from engine_client import AZUL, LAST_MOVE, OPENING, ask, lines, stream, timeless

from azul_core import Game, Position
from azul_search import Candidate, Engine, Hint, Limits
from azul_search.cli.group import azul
from azul_search.review import review

LINES = [Position.new(2 + seed % 3, seed=seed).to_line() for seed in range(12)]


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(azul, [str(argument) for argument in arguments], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def table(text, *arguments, status=0):
    output = run("hint", "-", "--csv", "--depth", 2, *arguments, input=text, status=status).stdout
    return list(csv.DictReader(io.StringIO(output)))


def test_each_row_says_its_position_and_has_the_protocols_values():
    rows = table("\n".join(LINES[:3]), "--top", 2, "--reasons")
    assert [(row["number"], row["rank"]) for row in rows] == [(number, rank) for number in "123" for rank in "12"]
    for row in rows:
        reply = ask(position=row["position"], depth=2, top=2, reasons=True)
        move = reply["moves"][int(row["rank"]) - 1]
        assert (row["position"], row["best"], row["error"]) == (LINES[int(row["number"]) - 1], reply["best"], "")
        assert all(row[name] == str(move[name]) for name in ("move", "win", "win_error", "margin", "margin_error"))
        assert all(reason in row["reasons"] for reason in move["reasons"])


def test_jobs_change_neither_the_replies_nor_their_order_and_progress_goes_to_stderr():
    one, three = (run("hint", "-", "--json", "--nodes", 300, "--jobs", n, input="\n".join(LINES)) for n in (1, 3))
    replies = timeless(map(json.loads, three.stdout.splitlines()))
    assert replies == timeless(map(json.loads, one.stdout.splitlines()))
    assert [(reply["number"], reply["position"]) for reply in replies] == list(enumerate(LINES, 1))
    assert three.stderr.endswith("Positions: 12/12\n")


@pytest.mark.parametrize(
    "bad",
    [
        "BBQQ_0_0_0",
        "opening",
        '{"position": ',
        '{"factories": ["BB',
        '{"factories": ["BB"], "players": [{}]}',
        '{\n  "factories": ["BB"],\n  "players": [\n    {},\n    {},\n  ]\n}',
        Position.from_dict(LAST_MOVE).play("CW1").to_line(),
    ],
)
@pytest.mark.parametrize("good", [LINES[0], json.dumps({"position": LINES[0]})])
def test_a_bad_item_gets_its_own_row_wherever_it_stands(bad, good):
    for items in [good, bad, good], [bad, good], [good, bad]:
        rows = table("\n".join(items), status=1)
        assert [(bool(row["best"]), bool(row["error"])) for row in rows] == [(i == good, i == bad) for i in items]
        assert all(row["position"] for row in rows)


def test_a_bad_line_is_reported_in_json_and_in_the_drawing_too():
    text = f'{{"id": "a", "position": "nonsense"}}\n{{"id": 7, "position": "{LINES[0]}"}}'
    replies = map(json.loads, run("hint", "-", "--json", "--depth", 1, input=text, status=1).stdout.splitlines())
    assert [(reply["id"], reply["number"], reply["ok"]) for reply in replies] == [("a", 1, False), (7, 2, True)]
    drawn = run("hint", "-", "--depth", 1, input=text, status=1)
    assert "Position 1: 'nonsense' is not a position" in drawn.stderr
    assert "Take" in drawn.stdout.partition("Position 2 of 2")[2]


def test_formulas_stay_text_and_numbers_stay_numbers():
    formulas = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1"]
    rows = table(lines(*({"id": each, "position": LINES[0]} for each in [*formulas, "\t=1", "\ud800", -3, [1]])))
    assert [row["id"] for row in rows] == [*("'" + each for each in formulas), "'\\t=1", "", "-3", "[1]"]
    assert [row["position"] for row in table('=HYPERLINK("a","b")\n-2+3', status=1)] == [
        '\'=HYPERLINK("a","b")',
        "'-2+3",
    ]


def test_ctrl_c_writes_the_searches_that_have_started(tmp_path):
    (tmp_path / "many").write_text("\n".join(["nonsense", *LINES]))
    command = [*AZUL, "hint", tmp_path / "many", "--json", "--infinite", "--jobs", "2", "--hash", "4"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert not json.loads(process.stdout.readline())["ok"]
        process.send_signal(signal.SIGINT)
        numbers = [json.loads(line)["number"] for line in process.stdout]
        assert b"Stopped after " in process.stderr.read()
    assert (process.returncode, numbers) == (130, [2, 3][: len(numbers)])


def test_a_games_moves_are_numbered_as_its_review_numbers_them():
    game = Game(Position.new(seed=1))
    while game.final.round < 2 or game.final.phase == "deal" or len(game.steps) < 18:
        over = game.final.phase == "deal"
        game = game.then({"deal": game.final.deal(seed=1).factories} if over else game.final.legal_moves()[0])
    judged = review(game, Limits(depth=1), engine=Engine(evaluation="playout")).moves
    wanted = {number: game.positions()[move.step] for number, move in enumerate(judged, 1)}
    for number, position in (wanted | {len(judged) + 1: game.final}).items():
        assert run("show", "-", "--move", number, "--line", input=game.to_json()).stdout == position.to_line() + "\n"
    assert table(game.to_text(), "--move", len(judged))[0]["position"] == wanted[len(judged)].to_line()
    rolled = run("rollout", "-", "--move", 2, "--only", judged[1].move, "--games", 1, "--json", input=game.to_json())
    assert json.loads(rolled.stdout)["seat"] == 2
    refusal = run("show", "-", "--move", 99, input=game.to_json(), status=1).stderr
    assert f"--move: The record has {len(judged)} moves" in refusal
    assert "--move N" in run("hint", "-", input=game.to_json(), status=1).stderr
    assert "not a game" in run("hint", "-", "--move", 1, input=LINES[0], status=1).stderr


def test_the_engines_limits_hold_only_for_a_hint_with_none_of_its_own():
    requests = lines(OPENING, {"position": OPENING, "depth": 3}, {"position": OPENING, "nodes": 5000})
    level = {"position": OPENING, "level": "hard"}
    assert timeless(stream(lines(level), limits=Limits(nodes=1))) == timeless([ask(**level)])
    wanted = [ask(position=OPENING, **limit) for limit in ({"depth": 2}, {"depth": 3}, {"nodes": 5000})]
    assert timeless(stream(requests, limits=Limits(depth=2))) == timeless(wanted)
    done = subprocess.run([*AZUL, "engine", "--depth", "2"], input=requests, capture_output=True, check=True)
    assert timeless(map(json.loads, done.stdout.splitlines())) == timeless(wanted)


@pytest.mark.parametrize("usual", [None, Limits(depth=1), Limits(depth=2)])
def test_a_run_of_depth_1_hints_gets_the_replies_that_each_would_get_alone(usual):
    plain = {"position": OPENING, "depth": 1}
    doubtful = {"factories": [""], "to_move": 1, "variant": "gray", "players": [{}, {"lines": ["B", "", "", "", ""]}]}
    changes = [{"id": each} for each in (7, "é", 1.50, 2**70, True, [1])] + [{"position": each} for each in LINES[:3]]
    changes += [{"position": each} for each in (doubtful, LAST_MOVE, "nonsense", None, json.loads("[" * 40 + "]" * 40))]
    changes += [{"depth": True}, {"depth": 2}, {"top": 2}, {"op": "hint"}, {"op": "legal"}, {"dept": 1}]
    requests = [each for change in changes for each in (plain, plain | change)]
    requests += [plain, {"position": OPENING}] * (usual is not None)
    together = timeless(stream(lines(*requests), limits=usual))
    assert together == [timeless(stream(lines(request), limits=usual))[0] for request in requests]
    assert sum("warnings" in reply for reply in together) == 1


def test_a_reply_has_every_field_of_the_apis_hint():
    reply = ask(position=OPENING, depth=1, algorithm="mcts")
    assert reply.keys() >= set(Hint.__struct_fields__)
    only_at_times = {"games", "points", "reached", "kingmaker", "own_errors"}
    assert reply["moves"][0].keys() >= set(Candidate.__struct_fields__) - only_at_times


def test_the_replies_for_a_file_read_back_as_its_positions():
    replies = run("hint", "-", "--json", "--depth", 1, "--top", 2, input="\n".join(LINES[:2])).stdout
    assert run("show", "-", "--line", input=replies).stdout.split() == LINES[:2]


@pytest.mark.parametrize("item", [{"id": 1, "postion": LINES[0]}, {"op": "new"}, {"id": 1, "factories": ["BB"]}])
def test_a_request_without_a_position_is_told_so(item):
    assert "needs a 'position'" in table(lines(item), status=1)[0]["error"]


@pytest.mark.parametrize(("name", "warns"), [("movs", True), ("Moves", True), ("move", False), ("notes", False)])
def test_misspelt_moves_are_not_passed_over_in_silence(name, warns):
    shown = run("show", "-", "--line", input=lines({"position": LINES[0], name: ["1B1"]}))
    assert (shown.stdout.split(), "Did you mean 'moves'?" in shown.stderr) == (LINES[:1], warns)


def test_a_table_that_goes_to_a_file_does_not_hide_its_errors():
    assert "No answer for 1 of 2" in run("hint", "-", "--csv", "--depth", 1, input=f"x\n{LINES[0]}", status=1).stderr
    for arguments, cause in (["nowhere"], "There is no file"), ([LINES[0], "--only", "zz"], "--only: 'zz'"):
        refused = run("hint", *arguments, "--csv", status=1)
        assert (refused.stdout, cause in refused.stderr) == ("", True)


def test_a_table_is_utf_8_whatever_the_systems_encoding(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    request = lines({"id": "李é", "position": LINES[0]})
    done = subprocess.run([*AZUL, "hint", "-", "--csv", "--depth", "1"], input=request, capture_output=True, check=True)
    assert next(csv.DictReader(io.StringIO(done.stdout.decode())))["id"] == "李é"
