"""The errors that bad input raises, and the warnings that doubtful input gives."""

import sys
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Self


class AzulError(ValueError):
    """Input that cannot be used.

    `code` is a protocol error code. `field` is a JSON Pointer into the value that was read, so it counts from 0.
    `message` is for a person, and counts from 1.
    """

    def __init__(self, code: str, field: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.field = field
        self.message = message

    def under(self, prefix: str) -> Self:
        """The same error, for a value that stands at `prefix` in a larger one."""
        return _rebuild(type(self), self.code, prefix + self.field, self.message)  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (type(self), self.code, self.field, self.message)


class InvalidPosition(AzulError):
    """A position or a deal that cannot be read, or that no game can reach."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__("invalid_position", field, message)


class IllegalMove(AzulError):
    """A move that cannot be read, or that the position does not allow."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__("illegal_move", field, message)


class WrongPhase(AzulError):
    """A step that does not belong to the position's phase, such as a move after the game's end."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__("wrong_phase", field, message)


def _rebuild(kind: type[AzulError], code: str, field: str, message: str) -> Any:
    error = kind.__new__(kind)
    AzulError.__init__(error, code, field, message)
    return error


def located(error: AzulError, place: str) -> AzulError:
    """The same error, with its place in a file before the message."""
    return _rebuild(type(error), error.code, error.field, f"{place}: {error.message}")  # type: ignore[no-any-return]


class AzulWarning(UserWarning):
    """Input that was read, but perhaps not as it was meant. `field` and `message` are as an `AzulError`'s."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message


Listener = Callable[[AzulWarning], object]


def _to_python(warning: AzulWarning) -> None:
    """Issues the warning at the line that called this project."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("azul_core.", "azul_search.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


# `warnings.catch_warnings` would mix up the requests of different threads.
_listener: ContextVar[Listener] = ContextVar("listener", default=_to_python)


def warn(field: str, message: str) -> None:
    """Tells the innermost `warnings_to`, or else Python's `warnings`."""
    _listener.get()(AzulWarning(field, message))


class warnings_to:  # a class, as a generator's context would cost a quick request several per cent
    """In this context, and in this thread alone, warnings go to `listener`."""

    __slots__ = ("_listener", "_token")

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def __enter__(self) -> None:
        self._token = _listener.set(self._listener)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _listener.reset(self._token)


class within:
    """Errors and warnings in this context are about a part: at the pointer `prefix`, and at `place` in a file."""

    __slots__ = ("_outer", "_place", "_prefix", "_token")

    def __init__(self, prefix: str = "", place: str = "") -> None:
        self._prefix, self._place = prefix, place

    def __enter__(self) -> None:
        self._outer = _listener.get()
        self._token = _listener.set(self._pass_on)

    def _pass_on(self, warning: AzulWarning) -> None:
        message = f"{self._place}: {warning.message}" if self._place else warning.message
        self._outer(AzulWarning(self._prefix + warning.field, message))

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        _listener.reset(self._token)
        if isinstance(error, AzulError):
            raise (located(error, self._place) if self._place else error).under(self._prefix) from None
