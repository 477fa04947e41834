"""Order, stops, progress and read-ahead on a live stream."""

import io
import os
import threading

import pytest
from engine_client import ENGINE, LAST_MOVE, OPENING, connected, lines, stream, timeless

from azul_core import Position
from azul_search.protocol import wire
from azul_search.protocol.backlog import Backlog
from azul_search.protocol.log import Log
from azul_search.protocol.session import Session

ENDLESS = {"position": OPENING, "infinite": True}
AN_HOUR = {"position": OPENING, "time_ms": 3_600_000}


def test_a_reply_is_not_held_behind_a_long_search():
    with connected() as client:
        client.send({"id": 1, "op": "info"}, {"id": 2, "position": OPENING, "depth": 1}, {"id": 3, **ENDLESS})
        assert [client.receive()["id"], client.receive()["id"]] == [1, 2]
        client.send({"id": 4, "op": "stop"})
        assert [client.receive()["id"], client.receive()] == [3, {"id": 4, "ok": True}]


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_stop_ends_every_earlier_search_with_a_legal_move(jobs):
    legal = {str(move) for move in Position.from_dict(OPENING).legal_moves()}
    with connected(jobs=jobs) as client:
        client.send(*({"id": number, **AN_HOUR} for number in range(5)), {"id": 5, "op": "stop"})
        replies = [client.receive() for _ in range(6)]
    assert [reply["id"] for reply in replies] == list(range(6))
    assert {reply["best"] for reply in replies[:5]} <= legal


@pytest.mark.parametrize("target", [2, "2", {"a": 1.5, "b": [2]}])
def test_a_stop_with_a_target_ends_that_search_alone(target):
    with connected() as client:
        client.send({"id": 1, **ENDLESS, "progress_ms": 1}, {"id": target, **AN_HOUR})
        client.send({"op": "stop", "target": target}, {"op": "stop", "target": "nobody"}, {"op": "stop", "targt": 1})
        assert all(client.receive()["partial"] for _ in range(20))
        client.send({"op": "stop", "target": 1})
        replies = [client.final() for _ in range(6)]
    assert [reply["id"] for reply in replies[:2]] == [1, target]
    assert [reply["ok"] for reply in replies] == [True, True, True, True, False, True]


def test_a_stop_ends_a_review_with_what_it_has():
    game = {"start": OPENING, "steps": [str(Position.from_dict(OPENING).legal_moves()[0])]}
    review, _ = stream(lines({"op": "review", "game": game, "time_ms": 3_600_000}, {"op": "stop"}))
    assert (review["ok"], review["complete"]) == (True, False)


def test_partial_replies_come_before_one_final_reply_and_keep_the_order():
    search = {"position": OPENING, "time_ms": 200, "progress_ms": 10}
    replies = stream(lines({"id": 1, **search}, {"id": 2, **search}), jobs=2)
    assert [reply["id"] for reply in replies] == sorted(reply["id"] for reply in replies)
    assert [reply["id"] for reply in replies if "partial" not in reply] == [1, 2]
    assert replies[0]["partial"] is True
    assert "partial" not in replies[-1]


def test_the_end_of_input_ends_an_infinite_search():
    assert [reply["ok"] for reply in stream(lines(ENDLESS, ENDLESS))] == [True, True]


def test_jobs_give_one_jobs_replies():
    requests = [
        {"id": seed, "position": Position.new(2 + seed % 3, seed=seed).to_dict(), "nodes": 1 + seed * 331 % 700}
        for seed in range(24)
    ]
    data = lines(*requests[:12], {"op": "info"}, LAST_MOVE, {"op": "nothing"}, *requests[12:])
    assert timeless(stream(data, jobs=3)) == timeless(stream(data))


def test_jobs_search_at_once():
    class Meeting:
        both_here = threading.Barrier(2)

        def hint(self, *arguments, **options):
            self.both_here.wait(30)
            return ENGINE.hint(*arguments, **options)

    (source, requests), (replies, sink) = os.pipe(), os.pipe()
    with open(requests, "wb") as writer:
        writer.write(lines(*[{"position": OPENING, "nodes": 100}] * 2))
    Session(Meeting(), source, sink, jobs=2).run()
    assert os.read(replies, 65536).count(b'"ok":true') == 2
    for end in source, replies, sink:
        os.close(end)


def test_a_client_may_send_everything_before_it_reads():
    with connected() as client:
        client.send(*({"id": number, "op": "validate", "position": OPENING} for number in range(1000)))
        assert [client.receive()["id"] for _ in range(1000)] == list(range(1000))


def test_read_ahead_is_bounded_and_an_infinite_search_does_not_block_it_for_ever(monkeypatch):
    monkeypatch.setattr(wire, "READ_AHEAD_BYTES", 10_000)
    with connected() as client:
        client.send({"id": "endless", **ENDLESS}, *[{"op": "stop", "target": 0}] * 1000)
        assert client.receive()["id"] == "endless"
        assert all(client.receive()["ok"] for _ in range(1000))


def test_a_full_backlog_takes_no_input_and_old_stops_are_forgotten():
    backlog = Backlog()
    backlog.add([b"x" * wire.MAX_REQUEST_BYTES] * 8, ended=False)
    assert not backlog.wants_input
    for number in range(1000):
        backlog.take()
        backlog.add([b'{"op": "stop", "target": %d}' % number], ended=False)
    assert backlog.wants_input
    assert len(backlog._stop_before) < 20


def test_the_log_has_each_request_and_reply_on_a_line():
    file = io.BytesIO()
    stream(b'{\n "op": "stop"\n}\n\x1b[2J\n', log=Log(file))
    entries = [line.split(" ", 1)[1] for line in file.getvalue().decode().splitlines()]
    assert entries[:3] == ['< {  "op": "stop" }', "< \\x1b[2J", '> {"id":null,"ok":true}']
    assert len(entries) == 4


def test_a_log_that_fails_costs_no_reply(capsys):
    class FullDisk:
        def write(self, data):
            raise OSError(28, "No space left on device")

    assert len(stream(lines({"op": "info"}, {"op": "info"}), log=Log(FullDisk()))) == 2
    assert capsys.readouterr().err.count("No space left") == 1
