"""Talks to any program that speaks the protocol, and tells a crash, a hang and a bad reply apart."""

import contextlib
import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from typing import IO, Any

import msgspec

from azul_core import AzulError
from azul_core.machine.files import printable

_MAX_LINE = 1 << 20
_MAX_QUOTE = 200
_PARTING_SECONDS = 0.5


class Forfeit(Exception):
    """What loses a game off the board. `kind` is "crash", "hang", "bad reply", "illegal move" or "time"."""

    def __init__(self, kind: str, detail: str) -> None:
        self.kind, self.detail = kind, printable(detail[:_MAX_QUOTE])
        super().__init__(f"{kind}: {self.detail}")


def split_command(command: str) -> list[str]:
    """The words of a command whose program exists. No shell is involved."""
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if sys.platform == "win32":
        reader.escape = ""  # there a backslash is part of a path
    try:
        words = list(reader)
    except ValueError as error:
        raise AzulError("bad_request", "/command", f"The command {command!r} cannot be read: {error}") from None
    program = os.path.expanduser(words[0]) if words else ""
    if shutil.which(program) is None:
        message = f"{program!r} is neither a setting nor a program that can be run"
        raise AzulError("bad_request", "/command", f"{message}. Settings look like level=hard or nodes=2000")
    return [program, *words[1:]]


# A group of its own keeps Ctrl-C from looking like a crash, and lets a kill reach a wrapper's children.
if sys.platform == "win32":
    _OWN_GROUP: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}

    def _kill_group(process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:  # taskkill finds the children by their parent
            with contextlib.suppress(OSError):
                subprocess.run(["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True, **_OWN_GROUP)

else:
    _OWN_GROUP: dict[str, Any] = {"start_new_session": True}

    def _kill_group(process: subprocess.Popen[bytes]) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


class Client:
    """One running program. After a Forfeit it is of no more use: close it and start another."""

    def __init__(self, words: list[str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, **_OWN_GROUP)
        except OSError as error:
            raise Forfeit("crash", f"it did not start: {error}") from None
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._wanted = threading.Semaphore(0)  # lines are read only on demand, so a flood fills no memory
        self._last_words = b""
        self._asked = 0
        self._closed = False
        self._listener = threading.Thread(target=self._listen, args=(self._process.stderr,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._write, args=(self._process.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The final reply to one request, within `seconds`."""
        self._asked += 1
        deadline = time.monotonic() + seconds
        self._requests.put(msgspec.json.encode({"id": self._asked, **request}) + b"\n")
        while (left := deadline - time.monotonic()) > 0:
            self._wanted.release()
            try:
                line = self._replies.get(timeout=left)
            except queue.Empty:
                break
            if not line:
                raise Forfeit("crash", self._ending())
            if line.strip() and not (reply := self._decode(line)).get("partial"):
                return reply
        raise Forfeit("hang", f"no reply in {seconds:g} s")

    def close(self) -> None:
        """Ends its input, gives it a moment to leave, then kills what is left of it."""
        if self._closed:
            return
        self._closed = True
        self._requests.put(b"")
        self._wanted.release()
        try:
            self._await_exit()
        finally:
            _kill_group(self._process)
            self._process.kill()
            self._await_exit()

    def _await_exit(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_PARTING_SECONDS)

    def _decode(self, line: bytes) -> dict[str, Any]:
        try:
            reply = msgspec.json.decode(line.decode("utf-8-sig"), type=dict[str, Any])
        except (ValueError, msgspec.DecodeError, RecursionError):
            raise Forfeit("bad reply", f"not a JSON object: {line.decode(errors='replace').strip()}") from None
        if reply.get("ok") is False:
            error = reply.get("error")
            raise Forfeit("bad reply", f"it refused: {error.get('message') if isinstance(error, dict) else error}")
        if reply.get("id") not in (None, self._asked):
            raise Forfeit("bad reply", f"it answered request {reply['id']}, not {self._asked}")
        return reply

    def _ending(self) -> str:
        self._await_exit()
        self._listener.join(_PARTING_SECONDS)
        status = self._process.returncode
        if status is None:
            how = "it closed its output"
        else:
            how = f"killed by signal {-status}" if status < 0 else f"exit status {status}"
        return f"{how}: {self._last_words.decode(errors='replace')}" if self._last_words else how

    # A thread for each pipe, so that a program which stops reading or writing cannot block the referee.

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while request := self._requests.get():
                pipe.write(request)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self._wanted.acquire() and not self._closed:
                self._replies.put(pipe.readline(_MAX_LINE))

    def _listen(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(_MAX_LINE):
                self._last_words = line.strip() or self._last_words
