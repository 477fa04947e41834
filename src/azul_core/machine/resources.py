"""Memory and threads that the system may refuse."""

from collections.abc import Callable
from threading import Thread

from azul_core.errors import AzulError


def start_thread(work: Callable[..., object], *arguments: object) -> Thread:
    """A running thread that does not hold up the program's end. Raises MemoryError if there is no room for it."""
    thread = Thread(target=work, args=arguments, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise MemoryError("The system has no room for another thread") from None
    return thread


def shortage(error: MemoryError) -> AzulError:
    """What to tell someone whose search could not have its memory."""
    cause = str(error) or "There is not enough memory"
    return AzulError("too_large", "", f"{cause}. Ask for a smaller --hash, or for fewer threads or jobs")
