"""Ways for a test to talk to the engine, and positions to ask about."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager

from azul_core import Position
from azul_search import Engine
from azul_search.protocol import wire
from azul_search.protocol.answer import answer
from azul_search.protocol.session import Session

AZUL = [sys.executable, "-m", "azul_search"]
ENGINE = Engine(hash_mb=8)
OPENING = Position.new(seed=7).to_dict()
# Seat 1 ends the game with CW1.
LAST_MOVE = {
    "marker": 2,
    "factories": [""] * 5,
    "center": "W",
    "players": [{"score": 125, "wall": ["BYRK.", ".....", ".....", ".....", "....."]}, {"score": 100}],
}


def ask(op="hint", **fields):
    """One reply, as a client would see it."""
    return json.loads(wire.encode(answer({"op": op, **fields}, ENGINE)))


def lines(*requests):
    return "".join(json.dumps(request) + "\n" for request in requests).encode()


def timeless(replies):
    return [{name: value for name, value in reply.items() if name != "time_ms"} for reply in replies]


def stream(data, **options):
    """The replies to a whole input."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as sink:
        source.write(data)
        source.seek(0)
        Session(ENGINE, source.fileno(), sink.fileno(), **options).run()
        sink.seek(0)
        return [json.loads(line) for line in sink]


class Client:
    def __init__(self, requests, replies):
        self.requests, self.replies = requests, replies

    def send(self, *requests):
        self.requests.write(lines(*requests))
        self.requests.flush()

    def receive(self):
        return json.loads(self.replies.readline())

    def final(self):
        while (reply := self.receive()).get("partial"):
            pass
        return reply


@contextmanager
def connected(**options):
    """A client on pipes, whose input stays open. If a reply never comes, the test fails instead of hanging."""
    (source, requests), (replies, sink) = os.pipe(), os.pipe()
    session = threading.Thread(target=Session(ENGINE, source, sink, **options).run, daemon=True)
    alarm = threading.Timer(60, os.write, (sink, b"no reply came\n"))
    session.start()
    alarm.start()
    with open(requests, "wb") as writer, open(replies, "rb") as reader:
        try:
            yield Client(writer, reader)
        finally:
            alarm.cancel()
    session.join(60)
    assert not session.is_alive()
    os.close(source)
    os.close(sink)


@contextmanager
def running(*arguments, **options):
    """An `azul` process, which is killed if it hangs."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*AZUL, *arguments], **pipes | options) as process:
        alarm = threading.Timer(60, process.kill)
        alarm.start()
        try:
            yield process
        finally:
            alarm.cancel()
            process.kill()
