"""How the real process ends: signals, closed pipes and the end of input."""

import json
import random
import signal
import subprocess
import sys
import time

import pytest
from engine_client import OPENING, Client, lines, running

from azul_core import Position

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
each_signal = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])


def test_the_end_of_input_answers_what_is_queued():
    with running("engine") as process:
        output, errors = process.communicate(lines(*[{"position": OPENING, "nodes": 500}] * 5))
        assert (process.returncode, output.count(b'"ok":true'), errors) == (0, 5, b"")


@each_signal
def test_a_signal_gives_the_best_so_far_and_the_replies_held_behind_it(number):
    with running("engine", "--jobs", "2") as process:
        client = Client(process.stdin, process.stdout)
        client.send({"id": 1, "position": OPENING, "infinite": True, "progress_ms": 20}, {"id": 2, "op": "info"})
        assert all(client.receive()["partial"] for _ in range(5))
        process.send_signal(number)
        assert [client.final()["id"], client.final()["id"]] == [1, 2]
        assert (process.wait(), process.stdout.read(), process.stderr.read()) == (128 + number, b"", b"")


@each_signal
@pytest.mark.parametrize("seed", range(3))
def test_a_signal_at_a_random_moment_loses_no_finished_reply(number, seed, tmp_path):
    chance = random.Random(seed)
    limits = [{"depth": 1}, {"nodes": 3000}, {"time_ms": 5}]
    requests = [{"id": index, "position": OPENING, **chance.choice(limits)} for index in range(3000)]
    (tmp_path / "requests").write_bytes(lines(*requests))
    arguments = "engine", "--jobs", str(1 + seed), "--log", tmp_path / "log"
    with open(tmp_path / "requests") as source, running(*arguments, stdin=source) as process:
        output = process.stdout.readline()
        time.sleep(chance.uniform(0, 0.1))
        process.send_signal(number)
        output += process.stdout.read()
        assert (process.wait(), process.stderr.read()) == (128 + number, b"")
    replies = [json.loads(line) for line in output.splitlines()]
    assert output.endswith(b"\n")
    assert [(reply["id"], reply["ok"]) for reply in replies] == [(index, True) for index in range(len(replies))]
    assert (tmp_path / "log").read_text().count(" > ") == len(replies) < len(requests)


@pytest.mark.parametrize("request_", [{"op": "info"}, {"position": OPENING, "infinite": True, "progress_ms": 10}])
def test_a_closed_pipe_ends_the_engine_quietly(request_):
    with running("engine") as process:
        process.stdout.close()
        Client(process.stdin, None).send(request_)
        assert (process.wait(), process.stderr.read()) == (0, b"")


@each_signal
@pytest.mark.parametrize("asked", [False, True])
def test_a_signal_makes_azul_hint_print_the_best_so_far(number, asked):
    position = Position.from_dict(OPENING)
    only = ["--only", str(position.legal_moves()[-1])] * asked
    with running("hint", position.to_line(), "--infinite", *only) as process:
        while not process.stdout.readline().startswith(b"Bag"):
            assert process.poll() is None
        time.sleep(0.5)
        process.send_signal(number)
        printed = process.stdout.read()
        assert (b"Take " in printed, b"Yours" in printed) == (True, asked)
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_ctrl_c_while_the_command_is_imported_is_quiet():
    code = """
import sys
from azul_search.__main__ import main
class Interrupting:
    def find_spec(self, name, *_):
        if name == 'azul_search.cli.commands':
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
main()
"""
    done = subprocess.run([sys.executable, "-c", code, "new"], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")
