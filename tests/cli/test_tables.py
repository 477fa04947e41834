"""Tables of positions as spreadsheets save them, and long runs that are killed or go to a cluster."""

import csv
import io
import json
import subprocess

import pytest
from click.testing import CliRunner
from engine_client import AZUL, timeless

from azul_core import AzulError, Game, Position
from azul_core.notation.position_files import entries
from azul_search.cli.group import azul

A, B, C = (Position.new(2 + seed, seed=seed).to_line() for seed in range(3))
A_IN_JSON = Position.parse(A).to_json().replace('"', '""')
ON_A_FLOOR = "BBYY_0_0_0.0-0-0-0-0.5-5-5-5-5.R"


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(azul, [str(argument) for argument in arguments], catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def rows_of(text):
    return [row | {"time_ms": ""} for row in csv.DictReader(io.StringIO(text))]


def hints(text, *arguments, status=0):
    return run("hint", "-", "--csv", "--depth", 1, *arguments, input=text, status=status).stdout


@pytest.mark.parametrize(
    "text",
    [
        f'id,position,note\n007,{A},"a, b"\nx,{B},\n',
        f"\ufeffID\t Position \tnote\t\t\r\n007\t{A}\ta, b\t\t\r\n\t\t\r\nx\t {B}\r\n",
        f"sep=;\nBy position;;\n;;\nnote;id;POSITION\na, b;007;{A}\n# two\nnote;id;position\n;x;{B}\nTotal;2;",
        f'"id", "position", "note"\n"007", "{A_IN_JSON}", "a, b"\nx,{B}',
        f"```\n| id | position | note |\n| --- | --- | --- |\n| 007 | {A} | a, b |\n| x | {B} | |\n```",
    ],
)
def test_a_table_is_read_however_it_was_saved(text):
    found = [(each.found.to_line(), each.columns) for each in entries(text.encode())]
    assert found == [(A, {"id": "007", "note": "a, b"}), (B, {"id": "x", "note": ""})]


def test_the_users_columns_come_back_whatever_their_names():
    text = f',best,position,note,note,gap\n0,1B1,{A},"two\nlines",=1+1,-3.5,stray\n1,,,lost,,-\n'
    first, second = rows_of(hints(text, status=1))
    wanted = {"column_1": "0", "input_best": "1B1", "note": "two\nlines", "note_5": "'=1+1", "gap": "-3.5"}
    assert first.items() >= (wanted | {"column_7": "stray", "best": rows_of(hints(A))[0]["best"]}).items()
    assert (second["note"], second["gap"], second["error"]) == ("lost", "-", "Position 2: The position is empty")


def test_every_command_reads_a_table_and_names_its_rows():
    text = f"id,position,note\nx7,{A},[b]sharp\n"
    for words in ["hint", "--json", "--depth", 1], ["perft", "--json", "--depth", 1]:
        assert (
            json.loads(run(*words, "-", input=text).stdout).items()
            >= {"id": "x7", "columns": {"note": "[b]sharp"}}.items()
        )
    for words in ["hint", "--depth", 1], ["show"], ["perft", "--depth", 1]:
        assert run(*words, "-", input=text).stdout.startswith("id x7, note [b]sharp\n")


def test_each_row_of_a_table_is_rolled_out():
    words = ["rollout", "-", "--games", 1, "--top", 1, "--exclude", "1BF", "--depth", 1]
    text = "id,position\nx,BBYR_0_0_0\ny,BBKK_0_0_0"
    rows = rows_of(run(*words, "--csv", input=text).stdout)
    assert [(row["id"], row["games"]) for row in rows] == [("x", "1"), ("y", "1")]
    assert "Position 2 of 2, id y" in run(*words, input=text).stdout


def test_a_table_of_answers_reads_back_as_its_positions():
    answers = hints(f"id,position,best\n=a,{A},1B1\nb,{A},2B2\nc,nonsense,", "--top", 3, "--reasons", status=1)
    assert rows_of(hints(answers, "--top", 3, "--reasons", status=1)) == rows_of(answers)
    assert len(rows_of(answers)) == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f'position,note\n{A},"open\n{B},x\n', "line 2: a quote"),
        (f"position,Position\n{A},{B}", "two columns named 'position'"),
        (f"7,{A},x", "with a column named 'position'"),
        (f"{A};x7", "with a column named 'position'"),
        (f"{ON_A_FLOOR} blue", "followed by 'blue'"),
        (f"{ON_A_FLOOR},blue", "followed by 'blue'"),
        (f"id,line\n7,{A}", "with a column named 'position'"),
        ("id,position\n", "holds no position"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(text, cause):
    assert cause in run("show", "-", input=text, status=1).stderr


def test_a_label_beside_a_line_is_no_part_of_it():
    for text in f"{ON_A_FLOOR}\tblue", f"b\t{ON_A_FLOOR}\tk":
        assert Position.parse(text) == next(entries(text.encode())).found == Position.parse(ON_A_FLOOR)
    with pytest.raises(AzulError, match="followed by"):
        Position.parse(f"{ON_A_FLOOR}; red")


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_run_goes_on_after_its_last_whole_answer(tmp_path, name):
    out, text = tmp_path / name, f"id,position\né,{A}\nbad,\né,{B}\n"

    def go_on(text=text, depth=2):
        return run("hint", "-", "--depth", depth, "--top", 2, "--out", out, input=text, status=1).stderr

    go_on()
    whole = out.read_bytes()
    out.write_bytes(whole[:-20])
    assert "has 2 of the 3 answers" in go_on()
    more = f"{text}x,{C}"
    assert "has 3 of the 4 answers" in go_on(more)
    assert out.read_bytes().startswith(whole[: whole.index(B.encode())])
    whole = out.read_bytes()
    assert [each.identity for each in entries(whole)] == ["é", "bad", "é", "x"]
    assert "whose depth is 2, not 3" in go_on(more, 3)
    assert "other positions or notes, from position 3" in go_on(more.replace(B, C))
    assert "has 4 of the 4 answers" in go_on(more)
    assert out.read_bytes() == whole
    out.write_bytes(whole.replace(b"bad", b"sad"))
    assert "has been changed" in go_on(more)
    assert "written as CSV" in run("hint", C, "--out", out.with_suffix(".xlsx"), status=2).stderr


def test_a_file_of_the_users_is_not_written_over(tmp_path):
    (path := tmp_path / "positions.txt").write_text(A)
    assert "--out: " in run("hint", path, "--out", path, status=1).stderr
    assert path.read_text() == A


def test_a_killed_run_goes_on_on_a_cluster_with_the_answers_of_a_local_one(cluster, tmp_path, wait_until):
    source, out = tmp_path / "positions.csv", tmp_path / "hints.csv"
    source.write_text("position,id\n" + "".join(f"{Position.new(seed=n).to_line()},{n}\n" for n in range(40)) + "x,bad")
    words = ["hint", source, "--nodes", "20000", "--hash", "4"]
    with subprocess.Popen([*AZUL, *words, "--out", out], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: out.exists() and out.read_text().count("\n") > 2)
        process.kill()
    assert "of the 41 answers" in run(*words, "--out", out, "--scheduler", cluster.address, status=1).stderr
    assert rows_of(out.read_text()) == rows_of(run(*words, "--csv", status=1).stdout)
    words = ["hint", A, "--nodes", 100, "--json"]
    spread, alone = run(*words, "--scheduler", cluster.address), run(*words)
    assert timeless([json.loads(spread.stdout)]) == timeless([json.loads(alone.stdout)])

    games = "\n".join(Game(start, start.legal_moves()[:1]).to_json() for start in map(Position.parse, (A, B, C)))
    words = ["review", "-", "--nodes", 50, "--json"]
    assert run(*words, "--scheduler", cluster.address, input=games).stdout == run(*words, input=games).stdout
