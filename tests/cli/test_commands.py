"""The commands hint, new, show, perft, bench and schema, and what all commands share."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from engine_client import LAST_MOVE, OPENING, ask, lines, timeless

import azul_search
from azul_core import Position
from azul_search.cli.group import COMMANDS, azul

LINE = Position.from_dict(OPENING).to_line()
TWINS = "BBRR-BBRR-KKKK_0_0_0"


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(azul, [str(argument) for argument in arguments], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.output


def replies(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, "--json", **options).splitlines()]


def test_hint_json_is_the_protocols_reply_from_a_file_stdin_or_the_argument(tmp_path):
    file = tmp_path / "position.json"
    file.write_text(json.dumps(OPENING, indent=2), encoding="utf-16")
    wanted = timeless([ask(position=OPENING, depth=2, top=2)])
    for source in file, "-", LINE, json.dumps(OPENING):
        assert timeless(replies("hint", source, "--depth", 2, "--top", 2, input=lines(OPENING))) == wanted


def test_hint_draws_the_position_and_lists_the_moves_with_reasons():
    output = " ".join(run("hint", LINE, "--depth", 2).split())
    assert "Round 1: Player 1 to move" in output
    for entry in ask(position=OPENING, depth=2, top=3, reasons=True)["moves"]:
        win = f"{entry['win']:.0%} ± {100 * entry['win_error']:.0f}"
        for words in entry["text"], win, " ".join(entry["pv"]), *entry["reasons"]:
            assert words in output


def test_colour_is_for_a_terminal_without_no_color():
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "NO_COLOR": None}
    assert "48;5;" in run("show", LINE, env=terminal)
    assert "48;5;" not in run("show", LINE, env=terminal | {"NO_COLOR": "1"})
    assert "\x1b" not in run("hint", LINE, "--depth", 1, env={"FORCE_COLOR": None})


def test_only_stands_beside_the_best_move():
    def rows(move):
        output = run("hint", TWINS, "--depth", 3, "--only", move).splitlines()
        return [line.split("Take")[0].split()[:-6] for line in output if "%" in line and "Take" in line]

    best = ask(position=TWINS, depth=3)["best"]
    assert rows("3 black floor") == [["Best", best], ["Yours", "3KF"]]
    assert rows(best) == [["Yours,", "best", best]]


def test_a_file_of_positions_gets_a_reply_for_each_even_after_a_failure():
    over = Position.from_dict(LAST_MOVE).play("CW1").to_dict()
    found = replies("hint", "-", "--depth", 1, input=json.dumps([OPENING, over, LAST_MOVE]), status=1)
    assert [reply["ok"] for reply in found] == [True, False, True]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["hint", "BBYR-YRKK"], 1, "such as BBYR-YRKK-BYYK-BYKW-BRRW_0_0_0"),
        (["hint", "nowhere.json"], 1, "There is no file 'nowhere.json'"),
        (["hint", "nowhere.json", "--json"], 1, '"ok":false'),
        (["show", '{"factories": ["BQ"], "players": [{}, {}]}'], 1, "(at /factories/0)"),
        (["show", "."], 1, "directory"),
        (["hint", TWINS, "--only", "3B1"], 1, "blue"),
        (["hint", LINE, "--network", "nowhere.aznet"], 1, "nowhere.aznet"),
        (["hint", LINE, "--nodes", "-1"], 2, "--nodes"),
        (["engine", "--hash", "9" * 12], 2, "--hash"),
        (["new", "--players", "5"], 1, "4"),
        (["hnit"], 2, "Did you mean 'hint'?"),
        (["show", "\x1b]0;x\x07"], 1, "\\x1b"),
        (["show", LINE, "\x1b]0;x\x07"], 2, "\\x1b"),
    ],
)
def test_a_mistake_gets_a_message_and_a_status(arguments, status, words):
    output = run(*arguments, status=status)
    assert words in output
    assert output.replace("\n", "").isprintable()


def test_a_hash_that_the_machine_cannot_give_gets_a_message(monkeypatch):
    def refuse(*arguments, **options):
        raise MemoryError("No room for a table of 999 MB")

    monkeypatch.setattr("azul_search.Engine.hint", refuse)
    (reply,) = replies("hint", LINE, "--hash", 999, status=1)
    assert reply["error"]["message"].startswith("No room for a table of 999 MB. Ask for a smaller --hash")
    assert run("hint", LINE, "--hash", 999, status=1).endswith(f"Error: {reply['error']['message']}\n")


@pytest.mark.parametrize(
    "line",
    [
        *(f"new --{option}" for option in ("players 5", "variant pink", "tiebreak coin", "factory-count 0")),
        *(f"hint {LINE} --{option}" for option in ("only zz", "only 9B1", "network nowhere")),
        f"perft {LINE} --depth -1",
        "play --factory-count 12",
        *(f"match greedy greedy --{option}" for option in ("games 0", "jobs 0", "timeout 0", "sprt 5,1", "variant x")),
        *(f"selfplay d --{option}" for option in ("nodes 0", "jobs 0", "variant x", "network nowhere")),
        *(f"train d --{option}" for option in ("games 0", "generations 0", "width 33", "from nowhere", "jobs 0")),
    ],
)
def test_a_wrong_value_is_named_by_its_flag(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = CliRunner().invoke(azul, line.split()).stderr
    assert said.startswith(f"Error: {line.split()[-2]}: ")
    assert "(at /" not in said
    assert not list(tmp_path.iterdir())


def test_a_field_of_a_position_is_not_taken_for_a_flag():
    assert "(at /variant)" in run("play", "--position", json.dumps(OPENING | {"variant": "pink"}), status=1)


def test_help_and_version_are_also_commands():
    assert (run("help"), run("help", "match")) == (run("--help"), run("match", "--help"))
    assert run("version") == run("--version")
    assert "Did you mean 'hint'?" in run("help", "hnit", status=2)


def test_new_and_show_convert_between_the_forms():
    assert json.loads(run("new", "--seed", 7)) == OPENING
    assert run("new", "--seed", 7, "--line") == run("show", "-", "--line", input=lines(OPENING)) == LINE + "\n"
    assert replies("show", LINE) == [OPENING]


def test_show_draws_every_part_of_a_board():
    board = {"score": 9, "lines": ["", "Y", "", "", ""], "wall": ["B....", "", "", "", ""], "floor": "R"}
    position = {"factories": ["KKW"], "marker": 1, "players": [board, {}]}
    output = run("show", json.dumps(position))
    for part in "1: K K W .", "Player 1: 9 (7 if scored now)", ". Y |", "| B y r k w", "F 1 R . . . . .", "Bag B19 Y19":
        assert part in output


def test_perft_counts_leaves():
    assert replies("perft", TWINS, "--depth", 1)[0]["leaves"] == 5 * 6
    assert run("perft", TWINS, "--depth", 1).startswith("30 leaves in")


def test_bench_prints_the_speeds_and_a_signature():
    (figures,) = replies("bench", "--quick")
    speeds = "perft_leaves_per_s", "random_games_per_s", "alphabeta_nodes_per_s", "mcts_playouts_per_s"
    assert all(figures[name] > 0 for name in (*speeds, "signature"))


def test_schema_and_version():
    assert "HintRequest" in json.loads(run("schema"))["$defs"]
    assert run("--version") == f"azul {azul_search.__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name):
    assert name in run("--help")
    assert f"  azul {name}" in run(name, "--help")


def test_a_json_hint_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "azul_search", "hint", LINE, "--json", "--depth", "1"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "msgspec" in imported
    assert not imported & {"numpy", "rich", "torch", "asyncio", "multiprocessing", "azul_search.review"}
