"""Holds another program's JSON to the shape that its reader expects."""

from typing import TypeVar

import msgspec

from azul_core.errors import AzulError
from azul_core.machine.files import printable

T = TypeVar("T")


def refusal(message: str) -> AzulError:
    return AzulError("bad_request", "", message)


def shaped(value: object, shape: type[T], what: str) -> T:
    """Unknown fields are passed over, and a number may come as a text."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise refusal(f"{what} cannot be read: {printable(str(error))[:200]}") from None
