"""Commands whose standard streams are closed, broken, full or narrow."""

import json
import os
import subprocess
import sys

import pytest

from azul_core import Game, Position

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses a shell and /dev/full")


@pytest.fixture
def shell(tmp_path):
    """Runs `azul` beside a short game. Its stdin is the writing end of a pipe that nobody reads: `>&0` is broken."""
    start = Position.new(seed=1)
    Game(start, start.legal_moves()[:1], names=["李明", "Zoë"]).save(tmp_path / "game.json")

    def run(line, **environment):
        reading, writing = os.pipe()
        os.close(reading)
        command = ["sh", "-c", f'"$0" -m azul_search {line}', sys.executable]
        with open(writing, "wb") as broken:
            return subprocess.run(
                command, cwd=tmp_path, stdin=broken, capture_output=True, env=os.environ | environment
            )

    return run


@pytest.mark.parametrize("redirect", [">&0", ">&-", ">/dev/full"])
def test_the_page_is_written_whatever_becomes_of_stdout(redirect, shell, tmp_path):
    said = shell(f"review game.json --nodes 10 --html r.html {redirect}").stderr.decode()
    assert "李明" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Traceback" not in said and "Exception" not in said


@pytest.mark.parametrize("redirect", ["2>&-", "2>&0", "2>/dev/full", "<&- >&- 2>&- --jobs 2"])
def test_only_the_progress_is_lost_with_stderr(redirect, shell, tmp_path):
    assert shell(f"selfplay d --games 2 --nodes 1 {redirect}").returncode == 0
    assert (tmp_path / "d" / "games-00000000.npz").exists()


@pytest.mark.parametrize("line", ["--help", "new"])
def test_a_full_disk_is_one_line(line, shell):
    done = shell(f"{line} >/dev/full")
    assert (done.returncode, done.stderr) == (1, b"Error: No space left on device\n")


def test_the_log_does_not_take_the_place_of_a_closed_stdout(shell, tmp_path):
    (tmp_path / "request").write_text(json.dumps({"op": "new"}))
    shell("engine --log log <request >&-")
    assert [line.split()[1] for line in (tmp_path / "log").read_text().splitlines()] == ["<", ">"]


@pytest.mark.parametrize("line", ["review game.json --nodes 10", "play --resume game.json <&-"])
def test_what_the_encoding_lacks_is_escaped(line, shell):
    done = shell(line, PYTHONIOENCODING="cp1252")
    assert done.returncode == 0
    assert rb"\u674e\u660e" in done.stdout and b"Zo\xeb" in done.stdout
