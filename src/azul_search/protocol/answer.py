"""One request in, one reply out."""

from typing import Any

from azul_core import AzulError
from azul_core.machine.files import printable
from azul_search import Engine, Stop
from azul_search.protocol.fields import Reply
from azul_search.protocol.ops import Partial, carry_out
from azul_search.protocol.reading import is_bare_position, read_request
from azul_search.protocol.requests import Request


def answer(value: Any, engine: Engine, stop: Stop | None = None, partial: Partial | None = None) -> Reply:
    """The reply to a request as JSON gave it. A failure is a reply too: this never raises.

    `stop` ends the request's search. `partial` gets each partial reply, if the request has `progress_ms`.
    """
    try:
        request = read_request(value)
    except Exception as error:
        return failure(error, value)
    return answer_request(request, value, engine, stop, partial)


def answer_request(request: Request, value: Any, engine: Engine, stop: Stop | None, partial: Partial | None) -> Reply:
    """As `answer`, for a caller that has already read `request` from `value`."""
    try:
        return carry_out(request, engine, stop, partial)
    except Exception as error:
        return failure(error, value)


def failure(error: Exception, value: Any = None) -> Reply:
    """The reply that reports an error in the request `value`."""
    if isinstance(error, AzulError):
        code, field, message = error.code, error.field, error.message
    else:
        import traceback

        traceback.print_exception(error)
        code, field, message = "internal", "", f"The engine failed with {type(error).__name__}: {error}"
    if is_bare_position(value):
        field = field.removeprefix("/position")
    details = {"code": code, "field": printable(field), "message": printable(message)}
    return {"id": value.get("id") if type(value) is dict else None, "ok": False, "error": details}
