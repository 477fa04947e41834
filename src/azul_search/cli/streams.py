"""Makes the standard streams safe to use, whatever the caller has done to them."""

import io
import os
import sys
from typing import Any

from azul_core.machine.files import write_some

_STREAMS = (("stdin", "r"), ("stdout", "w"), ("stderr", "w"))


class _Lossy(io.FileIO):
    """Drops what cannot be written: progress and warnings are not worth a run."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


class _Piped(io.FileIO):
    def write(self, data: Any, /) -> int:
        return write_some(self.fileno(), data)


def prepare_streams() -> None:
    for descriptor, (name, mode) in enumerate(_STREAMS):
        if getattr(sys, name) is None:
            # Else the next file to be opened would get the closed stream's number, and what is meant for the stream.
            _point_nowhere(descriptor)
            setattr(sys, name, open(descriptor, mode, errors="backslashreplace", closefd=False))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
        if sys.platform == "win32" and not sys.stdout.isatty():
            piped = io.BufferedWriter(_Piped(sys.stdout.fileno(), "w", closefd=False))
            sys.stdout = io.TextIOWrapper(piped, sys.stdout.encoding, sys.stdout.errors)
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        lossy = io.BufferedWriter(_Lossy(sys.stderr.fileno(), "w", closefd=False))
        sys.stderr = io.TextIOWrapper(lossy, sys.stderr.encoding, "backslashreplace", line_buffering=True)


def drop_unwritable_output() -> None:
    """Else Python would try it again as it ends, and report the same failure in its own words."""
    try:
        sys.stdout.flush()
    except OSError:
        _point_nowhere(sys.stdout.fileno())


def _point_nowhere(descriptor: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    if null != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
    os.set_inheritable(descriptor, True)  # for worker processes
