"""The errors that bad input raises: each has a code, a field and a message."""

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
