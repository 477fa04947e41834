"""What every command does about signals and warnings."""

import os
import signal
import sys
from types import FrameType
from typing import NoReturn

from azul_core import AzulWarning
from azul_core.machine.files import printable

_ending_signal = signal.SIGINT


def _terminate(number: int, frame: FrameType | None) -> NoReturn:
    global _ending_signal
    _ending_signal = signal.Signals(number)
    raise KeyboardInterrupt


def catch_sigterm() -> None:
    """Gives SIGTERM the way out that Ctrl-C has, so that commands finish their output for both."""
    signal.signal(signal.SIGTERM, _terminate)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))


def interrupted_status() -> int:
    return 128 + _ending_signal


def show_warning(warning: AzulWarning) -> None:
    print(f"Warning: {printable(warning.message)}", file=sys.stderr, flush=True)
