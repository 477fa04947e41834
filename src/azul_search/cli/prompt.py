"""Reads what a person types."""

import sys
from contextlib import suppress

from rich.console import Console

from azul_core import AzulError
from azul_core.machine.files import printable


def ask(console: Console, who: str) -> str:
    """One line. If it does not come from a terminal, it is shown, so that the output reads as a dialogue."""
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() line editing and history)
    try:
        line = input(f"{printable(who)}> ")
    except (EOFError, KeyboardInterrupt):
        console.print()
        raise
    except UnicodeDecodeError:
        raise AzulError("bad_request", "", "That is not UTF-8 text") from None
    line = line.strip("\ufeff \t\r")
    if not sys.stdin.isatty():
        console.print(printable(line))
    return line
