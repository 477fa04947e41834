"""Keeps the scripts of bench/ running and their sums right. No speed is judged here."""

import importlib
import json
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from azul_core import Move, Position
from azul_search.mcts.tuning import BY_VALUE, IN_A_LAST_ROUND

ROOT = Path(__file__).parents[2]

RIVAL = """
import json, sys
if sys.argv[1:] == ["speed"]:
    sys.exit(print(json.dumps({"perft_leaves": 1, "perft_leaves_per_s": 1000, "random_games_per_s": 10})))
for line in sys.stdin:
    print(json.dumps({"nodes": 1, "solved": False}), flush=True)
"""
# Seat 1 scores 5 for the white, 2 for the blue under the yellow, and 2 for the row.
ENDGAME = {
    "factories": [""],
    "center": "BB",
    "marker": 2,
    "players": [{"lines": ["W", "", "", "", ""], "wall": ["BYRK.", ".....", ".....", ".....", "....."]}, {}],
}


@pytest.fixture
def script():
    return lambda name: importlib.import_module(f"bench.{next(ROOT.glob(f'bench/*/{name}.py')).parent.name}.{name}")


@pytest.fixture
def compare(script, tmp_path):
    def run(*arguments, margin=9):
        endgames = tmp_path / "endgames.jsonl"
        endgames.write_text(json.dumps({"position": ENDGAME, "margin": margin}))
        options = ["--rival", shlex.join([sys.executable, "-c", RIVAL]), "--endgames", str(endgames), "--json"]
        options += ["--perft-depth", "3", "--scale", "0.001", "--repeats", "1"]
        result = CliRunner().invoke(script("compare").main, [*options, *arguments], catch_exceptions=False)
        return result.exit_code, {row["work"]: row for row in json.loads(result.stdout)["rows"]}

    return run


def test_a_ratio_is_taken_against_what_the_rival_says(compare):
    status, rows = compare("perft", "games", "playouts", "nodes", "--repeats", "3")
    assert status == 0
    assert [rows[work]["base"] for work in ("perft", "random games", "MCTS playouts")] == [1000, 10, 10]
    assert rows["perft"]["figure"] == pytest.approx(rows["perft"]["ours"] / 1000)
    assert len(rows["alpha-beta"]["figures"]) == 3
    assert "another tree" in rows["perft"]["notes"][0]


def test_a_wrong_proof_fails_the_comparison(compare):
    status, rows = compare("proofs", margin="9")
    assert (status, rows["proving 1 endgames"]["notes"]) == (0, ["the rival left 1 unproved, so the ratio is a floor"])
    status, rows = compare("proofs", margin=8)
    assert (status, rows["proving 1 endgames"]["verdict"]) == (1, "WRONG")


def test_the_rows_with_no_rival_run(compare):
    names = ["threads", "jobs", "time", "memory", "batch", "threads-match", "long-search"]
    status, rows = compare(*names, "--scale", "0.0001")
    assert status == 0
    assert rows.keys() >= {"--jobs 2", "time kept", "memory by default"}
    assert rows.keys() >= {"batch steps", "2 threads, mcts", "2 threads' score, mcts", "growth under --hash 16, mcts"}


def test_the_median_of_the_repeats_ratios_meets_or_misses_the_target(script):
    reading, summarise = script("measuring").Reading, script("compare").summarise
    row = summarise([reading("work", "s", ours, base, at_least=2.5) for ours, base in [(6, 2), (8, 4), (1, 1)]])
    assert (row["figure"], row["figures"], row["verdict"]) == (2, [3, 2, 1], "missed")
    assert summarise([reading("work", "MB", 90, at_most=150)])["verdict"] == "met"


def test_calibration_sorts_positions_by_tenths(script):
    low, high = script("calibration").by_tenths([[(0.12, 0), (0.9, 1), (1.0, 1)], [(0.18, 1), (0.95, 0)]])
    assert (low.tenth, low.positions, low.said, low.won) == pytest.approx((1, 2, 0.15, 0.5))
    assert (high.tenth, high.positions, high.said, high.won) == pytest.approx((9, 3, 0.95, 2 / 3))


def test_calibration_plots_each_tenth_and_sure_wins_are_won(script, tmp_path):
    arguments = ["--games", "10", "--nodes", "200", "--json", "--svg", str(tmp_path / "plot.svg")]
    tenths = json.loads(CliRunner().invoke(script("calibration").main, arguments).stdout)
    assert tenths[0]["won"] < 0.5 < tenths[-1]["won"]
    assert len(ElementTree.parse(tmp_path / "plot.svg").findall("{*}circle")) == len(tenths)


def test_a_path_with_another_signature_fails_the_comparison(script, compare, monkeypatch):
    def bench(words, environment):
        fast = environment["AZUL_VECTOR_PATH"] == "avx2"
        return json.dumps({"perft_leaves_per_s": 30 if fast else 10, "signature": int(fast)})

    monkeypatch.setattr(script("engine_alone"), "available_paths", lambda: ["portable", "avx2"])
    monkeypatch.setattr(script("engine_alone"), "output", bench)
    status, rows = compare("paths")
    assert (status, rows["perft, avx2"]["figure"], rows["perft, avx2"]["verdict"]) == (1, 3, "WRONG")


@pytest.mark.parametrize(
    ("words", "figure"),
    [
        ("trust sure-wins --players 3 --count 1 --nodes 300", "stated"),
        ("trust scatter --count 1 --seeds 2 --games 2", "positions"),
        ("trust decided --count 2 --nodes 300", "positions"),
        ("last_rounds --count 2 --factories 0 --nodes 100", "searched_out"),
    ],
)
def test_the_measures_of_trust_run(words, figure):
    script, *options = words.split()
    printed = subprocess.check_output([sys.executable, "-m", f"bench.accuracy.{script}", *options], cwd=ROOT)
    assert json.loads(printed)[figure] > 0


def test_the_tuner_plays_matches_and_resumes(script, tmp_path):
    def tune(steps, name):
        arguments = ["nodes=10", "mcts.exploration", "mcts.first_moves=3", "--players", "3", "--games", "3"]
        arguments += ["--steps", str(steps), "--out", str(tmp_path / name)]
        return CliRunner().invoke(script("tune").main, arguments, catch_exceptions=False).stdout

    tune(2, "out")
    assert [each.partition("=")[0] for each in tune(4, "out").split(",")] == [
        "mcts.exploration",
        "mcts.first_moves",
    ]
    state = json.loads((tmp_path / "out/values.json").read_text())
    assert state["steps"] == 4
    assert state["values"]["mcts.exploration"] != BY_VALUE.exploration


def test_the_tuner_can_play_last_rounds_alone(script, tmp_path):
    assert script("tune").last_round_start(3, "standard", 1).round >= 5
    assert script("tune").read_constant("mcts.exploration", last_rounds=True).start == IN_A_LAST_ROUND.exploration
    arguments = ["nodes=60", "mcts.exploration=0.9", "--players", "3", "--games", "6", "--steps", "3", "--last-rounds"]
    printed = CliRunner().invoke(script("tune").main, [*arguments, "--out", str(tmp_path)], catch_exceptions=False)
    assert printed.stdout.startswith("mcts.exploration=") and printed.stdout != "mcts.exploration=0.9\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mcts.explore", "Did you mean 'mcts.exploration'?"),
        ("mcts.greed=abc", "must be numbers"),
        ("mcts.greed=-5", "must start from 0 to 1000"),
        ("mcts.greed=nan", "must start from 0 to 1000"),
        ("mcts.greed=0", "needs a :STEP above 0"),
        ("mcts.greed:-1", "needs a :STEP above 0"),
        ("mcts.greed=0.5", "holds a run whose constants"),
        ("mcts.greed --players 3", "holds a run whose players is 2, not 3"),
        ("mcts.greed --seed 1", "holds a run whose seed"),
    ],
)
def test_the_tuner_refuses_a_wrong_constant_and_another_run(script, tmp_path, arguments, cause):
    def tune(text):
        words = ["nodes=1", *text.split(), "--games", "2", "--steps", "2", "--out", tmp_path / "new" / "run"]
        return CliRunner().invoke(script("tune").main, words, catch_exceptions=False)

    assert "Nothing moved" in tune("mcts.greed").stderr  # 2 players search by alpha-beta
    refused = tune(arguments)
    assert refused.exit_code
    assert cause in refused.stderr


@pytest.mark.parametrize("content", ["", "{}", '{"values": {}}'])
def test_the_tuner_names_a_damaged_file(script, tmp_path, content):
    (tmp_path / "values.json").write_text(content)
    words = ["nodes=1", "mcts.greed", "--out", tmp_path]
    assert "values.json" in CliRunner().invoke(script("tune").main, words, catch_exceptions=False).stderr


def test_the_tuner_finds_the_best_of_a_known_curve(script, tmp_path, monkeypatch):
    def match(a, b, **_):
        loss_a, loss_b = ((float(side.rpartition("=")[2]) - 0.5) ** 2 for side in (a, b))
        return SimpleNamespace(score=0.5 + loss_b - loss_a, lead=None)

    monkeypatch.setattr(script("tune"), "match", match)
    arguments = ["nodes=1", "mcts.exploration=0.9:0.2", "--rate", "0.1", "--steps", "80", "--out", tmp_path / "out"]
    printed = CliRunner().invoke(script("tune").main, arguments, catch_exceptions=False).stdout
    assert float(printed.partition("=")[2]) == pytest.approx(0.5, abs=0.02)


def test_the_facts_of_games_and_openings_add_up(script):
    def facts(*arguments):
        printed = CliRunner().invoke(script("game_facts").main, [*arguments, "--count", "4", "--nodes", "5"]).stdout
        return {
            name: float(rest.split()[0]) for name, _, rest in (line.partition(": ") for line in printed.splitlines())
        }

    games, openings = facts("games", "--players", "3"), facts("openings")
    assert sum(games[f"Seat {seat} wins, %"] for seat in (1, 2, 3)) == pytest.approx(100, abs=0.1)
    assert games["Rounds"] >= 5
    assert sum(openings[f"Goes to line {line}, % of all"] for line in range(1, 6)) == pytest.approx(500 / 6, abs=0.1)


def test_a_first_move_s_column_is_that_of_the_wall(script):
    position = Position.from_dict({"factories": ["YYRB"], "players": [{}, {}]})
    traits = script("game_facts").traits_of(position, Move.parse("1Y2"))
    assert {name for name, holds in traits.items() if holds} == {
        "Takes a largest group on the table",
        "Fills its line exactly",
        "Goes to line 2",
        "Leads to the middle column",
    }


def test_the_error_at_round_ends_leaves_out_the_luck_of_the_games(script):
    chances = np.random.default_rng(1).uniform(0.2, 0.8, (2000, 1))
    wins = (np.random.default_rng(2).random((2000, 20, 1)) < chances[:, None]).astype(float)
    error_of = script("round_ends").error_of
    assert error_of(chances, wins) < 3  # the games' own luck is 10 points
    assert error_of(chances + 0.15, wins) == pytest.approx(15, abs=1)


def test_round_ends_judge_each_network_by_the_same_games(script):
    shipped = str(ROOT / "src/azul_search/evaluation/networks/standard-3-4.aznet")
    arguments = [
        "--players",
        "3",
        "--round",
        "4",
        "--count",
        "6",
        "--games",
        "30",
        "--nodes",
        "1",
        "--network",
        shipped,
    ]
    found = json.loads(CliRunner().invoke(script("round_ends").main, arguments, catch_exceptions=False).stdout)
    assert found["round"] == 4 and 0 < found["shipped"] == found[shipped] < 40
