"""Memory that cannot be had is named, and a caller's function is used whatever its truth value."""

import json
import subprocess
import sys
import threading

import pytest

from azul_core import Game, Position
from azul_search import Engine, Limits
from azul_search.lab import match, selfplay
from azul_search.protocol.answer import answer
from azul_search.review import review

START = Position.new(seed=1)


class Calls(list):
    """Falsy until it has been called."""

    def __call__(self, *arguments):
        self.append(arguments)


class Even(Calls):
    def __call__(self, positions):
        self.append(positions)
        return [[0.5, 0.5]] * len(positions)


def test_a_falsy_evaluation_is_used():
    evaluation = Even()
    assert Engine(evaluation=evaluation).hint(START, Limits(nodes=3)).moves[0].win == pytest.approx(0.5)
    assert evaluation


def test_a_falsy_progress_function_is_called_and_at_its_pace(tmp_path):
    hints, moves, sets, files = Calls(), Calls(), Calls(), Calls()
    found = Engine().hint(START, Limits(time_ms=100), progress=hints, progress_ms=20)
    review(Game(START, START.legal_moves()[:1]), Limits(nodes=10), progress=moves)
    match("nodes=1", "nodes=1", games=2, progress=sets)
    selfplay(tmp_path, 1, nodes=1, progress=files)
    assert moves and sets and files
    assert len(hints) <= found.time_ms / 10 + 1


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_a_hash_that_cannot_be_had_gets_a_reply_that_says_so_and_the_stream_goes_on():
    requests = [{"op": "hint", "position": START.to_line(), "nodes": 9, "algorithm": a} for a in ("alphabeta", "mcts")]
    command = ["sh", "-c", 'ulimit -v 4000000; exec "$0" -m azul_search engine --hash 16384', sys.executable]
    lines = "".join(f"{json.dumps(request)}\n" for request in [*requests, {"op": "new"}])
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    *refused, last = map(json.loads, done.stdout.splitlines())
    assert [reply["error"]["code"] for reply in refused] == ["too_large"] * 2
    assert all("16384 MB" in reply["error"]["message"] and "--hash" in reply["error"]["message"] for reply in refused)
    assert last["ok"] and not done.stderr


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_threads_that_cannot_be_had_get_a_reply_that_says_so(algorithm, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    request = {"op": "hint", "position": START.to_line(), "nodes": 5000, "threads": 2, "algorithm": algorithm}
    error = answer(request, Engine()).error
    assert error.code == "too_large"
    assert "another thread" in error.message
