"""Keeps a second run out of a folder or a file that one is writing. A lock ends with its process, however that ends."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from azul_core.errors import AzulError


class InUse(AzulError):
    """Another run holds the lock."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__("bad_request", field, message)


@contextlib.contextmanager
def lock_folder(folder: Path, refusal: InUse) -> Iterator[None]:
    """Makes the folder if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    with _held(folder / ".lock", folder, refusal):
        yield


@contextlib.contextmanager
def lock_file(path: str, refusal: InUse) -> Iterator[None]:
    """The lock is a hidden file beside it, since each save puts a new file in its place."""
    target = Path(os.path.realpath(path))
    if (os.path.exists(path) and not os.path.isfile(path)) or not target.parent.is_dir():
        yield  # a device may be shared, and a wrong path is for the writer to report
        return
    name = hashlib.sha256(os.fsencode(os.path.normcase(target.name))).hexdigest()[:16]  # its own may be too long
    lock = target.with_name(f".{name}.lock")
    with _held(lock, path, refusal):
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                lock.unlink()  # filelock starts over if the file that it was about to lock has gone


@contextlib.contextmanager
def _held(path: Path, guarded: Path | str, refusal: InUse) -> Iterator[None]:
    lock = filelock.FileLock(path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise refusal from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(guarded)) from None
    try:
        yield
    finally:
        lock.release()
