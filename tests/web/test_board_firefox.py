"""One short visit in Firefox, driven by its own Marionette protocol."""

import json
import os
import shutil
import socket
import subprocess
import time

import pytest
from board_driver import A


def until(find):
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def firefox(tmp_path):
    """firefox(command, **parameters) gives the command's value."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs firefox-esr on PATH")
    (tmp_path / "user.js").write_text('user_pref("marionette.port", 0);')
    port = tmp_path / "MarionetteActivePort"
    arguments = [program, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = "127.0.0.1", int(until(lambda: port.exists() and port.read_text()))
            with socket.create_connection(address, 60) as connection, connection.makefile("rb") as replies:

                def receive():
                    return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1) or b":", b":")))))

                def call(command, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
                    connection.sendall(b"%d:%b" % (len(message), message))
                    _, _, error, result = receive()
                    assert not error
                    return result.get("value")

                receive()  # its greeting
                call("NewSession")
                yield call
        finally:
            process.terminate()


def test_firefox_gets_a_hint_plays_and_keeps_the_game(firefox, board_url):
    def text(selector):
        script = "return document.querySelector(arguments[0])?.textContent"
        return firefox("ExecuteScript", script=script, args=[selector])

    def type_keys(keys):
        presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        firefox("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])

    firefox("Navigate", url=f"{board_url}#{A.to_line()}")
    assert "%" in until(lambda: text(".candidate .win"))
    type_keys("5r4")
    until(lambda: text("#moves [aria-current=true] .notation") == "5R4")
    until(lambda: firefox("ExecuteScript", script="return !sessionStorage['azul-board-2-unsaved']", args=[]))
    firefox("ExecuteScript", script="sessionStorage.clear()", args=[])  # so that only the database has the game
    firefox("Refresh")
    assert until(lambda: text("#moves [aria-current=true] .notation")) == "5R4"
    assert not text(".notice")
