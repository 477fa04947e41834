"""A run's folder takes one run at a time, and remembers its settings, so that resuming never mixes two runs."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from azul_core import AzulError
from azul_core.machine.files import write_atomically
from azul_core.machine.locks import InUse, lock_folder


def lock_run(folder: Path) -> contextlib.AbstractContextManager[None]:
    return lock_folder(folder, InUse("/folder", f"Another run is using {str(folder)!r}. Wait, or use another folder."))


@contextlib.contextmanager
def claim_folder(folder: Path, settings: dict[str, Any]) -> Iterator[None]:
    with lock_run(folder):
        _settle(folder, settings)
        yield


def _settle(folder: Path, settings: dict[str, Any]) -> None:
    path, settings = folder / "settings.json", {"format": "azul-run", "version": 1, **settings}
    if not path.exists():
        write_atomically(path, msgspec.json.encode(settings))
        return
    try:
        before = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
    except (msgspec.MsgspecError, ValueError) as error:
        raise AzulError("bad_request", "/folder", f"{str(path)!r} is damaged: {error}") from None
    for name, value in msgspec.json.decode(msgspec.json.encode(settings)).items():
        if before.get(name) != value:
            message = (
                f"{str(folder)!r} holds a run whose {name} is {before.get(name)}, not {value}. Use another folder."
            )
            raise AzulError("bad_request", f"/{name}", message)
