"""One request in, one reply out."""

from typing import Any

from azul_core import AzulError, AzulWarning
from azul_core.errors import warnings_to
from azul_core.machine.files import printable
from azul_core.machine.resources import shortage
from azul_search import Engine, Stop
from azul_search.protocol.ops import Partial, carry_out
from azul_search.protocol.reading import is_bare_position, read_request
from azul_search.protocol.replies import Doubt, Error, Failure, Reply, Success
from azul_search.protocol.requests import Long, Request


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
    if partial:
        partial = _with_id(partial, request.id) if isinstance(request, Long) and request.progress_ms else None
    warnings: list[AzulWarning] = []
    try:
        with warnings_to(warnings.append):
            reply = carry_out(request, engine, stop, partial)
    except Exception as error:
        return failure(error, value)
    reply.id = request.id
    if warnings:
        reply.warnings = [Doubt(_pointer(warning.field, value), printable(warning.message)) for warning in warnings]
    return reply


def _with_id(partial: Partial, identity: Any) -> Partial:
    def send(reply: Success) -> None:
        reply.id = identity
        partial(reply)

    return send


def failure(error: Exception, value: Any = None) -> Failure:
    """The reply that reports an error in the request `value`."""
    if isinstance(error, MemoryError):
        error = shortage(error)
    if isinstance(error, AzulError):
        code, field, message = error.code, error.field, error.message
    else:
        import traceback

        traceback.print_exception(error)
        code, field, message = "internal", "", f"The engine failed with {type(error).__name__}: {error}"
    details = Error(code, _pointer(field, value), printable(message))  # type: ignore[arg-type]
    return Failure(id=value.get("id") if type(value) is dict else None, error=details)


def _pointer(field: str, value: Any) -> str:
    """The field as it stands in the request that was sent."""
    return printable(field.removeprefix("/position") if is_bare_position(value) else field)
