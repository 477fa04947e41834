"""What Windows does differently. Elsewhere its name and its errors are put in by hand."""

import errno
import os
import subprocess
import sys

import pytest

from azul_core.machine.files import write_some
from azul_search.lab.matches import client


def test_a_command_keeps_its_backslashes_and_loses_its_quotes(monkeypatch):
    monkeypatch.setattr(client.shutil, "which", str)
    monkeypatch.setattr(sys, "platform", "win32")
    words = client.split_command(r'''"C:\Program Files\x.exe" --net="C:\O'Brien\a b" C:\c#\ ""''')
    assert words == [r"C:\Program Files\x.exe", r"--net=C:\O'Brien\a b", "C:\\c#\\", ""]


@pytest.mark.parametrize(("system", "raised"), [("win32", BrokenPipeError), ("linux", OSError)])
def test_einval_is_a_closed_pipe_on_windows_alone(system, raised, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patched, pytest.raises(OSError) as caught:
        patched.setattr(os, "write", refuse)
        patched.setattr(sys, "platform", system)
        write_some(1, b"x")
    assert caught.type is raised


@pytest.mark.parametrize("command", ["new", "schema", "engine"])
def test_a_reader_that_has_gone_ends_a_command_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as broken:
        words = [sys.executable, "-m", "azul_search", command]
        assert subprocess.run(words, input=b'{"op": "info"}\n', stdout=broken, stderr=subprocess.PIPE).stderr == b""
