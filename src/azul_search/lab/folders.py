"""A run's folder takes one run at a time, and remembers its settings, so that resuming never mixes two runs."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from azul_core import AzulError
from azul_core.machine.files import write_atomically
from azul_core.machine.locks import InUse, lock_folder

FORMAT, VERSION = "azul-run", 2


def lock_run(folder: Path) -> contextlib.AbstractContextManager[None]:
    return lock_folder(folder, InUse("/folder", f"Another run is using {str(folder)!r}. Wait, or use another folder."))


@contextlib.contextmanager
def claim_folder(folder: Path, settings: dict[str, Any]) -> Iterator[None]:
    with lock_run(folder):
        _settle(folder, settings)
        yield


def stored_setting(folder: Path, name: str) -> Any:
    """None if the folder holds no run."""
    path = folder / "settings.json"
    return _read(path).get(name) if path.exists() else None


def changed_setting(name: str, before: object, now: object) -> str:
    before, now = ("the default" if each is None else each for each in (before, now))
    return f"{name} is {before}, not {now}"


def _read(path: Path) -> dict[str, Any]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
    except (msgspec.MsgspecError, ValueError) as error:
        raise AzulError("bad_request", "/folder", f"{str(path)!r} is damaged: {error}") from None


def _settle(folder: Path, settings: dict[str, Any]) -> None:
    path = folder / "settings.json"
    content = msgspec.json.encode({"format": FORMAT, "version": VERSION, **settings})
    if not path.exists():
        write_atomically(path, content)
        return
    before, now = _read(path), msgspec.json.decode(content)
    upgrading = before.get("version") == 1
    if upgrading:  # it knew the data by its files' names alone, so their content is taken on trust this once
        before |= {"version": VERSION, "data_digest": now.get("data_digest")}
    for name, value in now.items():
        if before.get(name) != value:
            if name in ("data", "data_digest"):
                name, difference = "data", "on other data"
            else:
                difference = f"whose {changed_setting(name, before.get(name), value)}"
            raise AzulError("bad_request", f"/{name}", f"{str(folder)!r} holds a run {difference}. Use another folder.")
    if upgrading and now.get("data_digest"):
        write_atomically(path, content)
