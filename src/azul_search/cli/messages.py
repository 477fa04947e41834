"""Errors in the command line's own terms: a flag where the API names an argument."""

from collections.abc import Sequence

import click

from azul_core import AzulError
from azul_core.machine.files import printable
from azul_core.machine.resources import shortage

_DOCUMENTS = {"POSITION", "GAME", "GAME...", "[GAME]..."}
_OPTIONS_BEHIND = {"limits": ("time_ms", "nodes", "depth"), "player": ("names",)}


def describe_error(error: Exception, command: click.Command | None = None, typed: Sequence[str] = ()) -> str:
    """One line. `typed` is what followed the command's name."""
    parameters = command.params if command else []
    if isinstance(error, AzulError):
        return printable(_placed(error, parameters, {str(word).partition("=")[0] for word in typed}))
    if isinstance(error, OSError):
        return printable((f"{error.filename}: " if error.filename else "") + f"{error.strerror or error}")
    if isinstance(error, MemoryError) and any(parameter.name == "hash_mb" for parameter in parameters):
        return shortage(error).message
    return printable(str(error)) or "There is not enough memory"


def _placed(error: AzulError, parameters: Sequence[click.Parameter], typed: set[str]) -> str:
    """A JSON Pointer is shown only where it leads into a position or a game that the user gave."""
    reads_a_document = any(parameter.metavar in _DOCUMENTS for parameter in parameters)
    name = error.field.removeprefix("/").partition("/")[0]
    for option in parameters:
        is_meant = isinstance(option, click.Option) and option.name in (name, *_OPTIONS_BEHIND.get(name, ()))
        # A document may have a field of an option's name.
        if is_meant and (typed & {*option.opts} or (option.name == name and not reads_a_document)):
            return f"{option.opts[0]}: {error.message}"
    if reads_a_document and error.field not in ("", "/position") and name not in _OPTIONS_BEHIND:
        return f"{error.message} (at {error.field})"
    return error.message
