"""Files of plain NumPy arrays (.npz) with a format name and version. They never hold pickles."""

import io
import os
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from azul_core import AzulError
from azul_core.machine.files import write_atomically

MAX_BYTES = 1 << 30

Arrays = dict[str, NDArray[Any]]


def packed(kind: str, version: int, arrays: Arrays) -> bytes:
    content = io.BytesIO()
    np.savez(content, format=np.array(kind), version=np.array(version), **arrays)  # type: ignore[arg-type]
    return content.getvalue()


def write_arrays(path: str | os.PathLike[str], kind: str, version: int, arrays: Arrays) -> None:
    write_atomically(path, packed(kind, version, arrays))


def damaged(path: str | os.PathLike[str], cause: object) -> AzulError:
    return AzulError("bad_request", "", f"Cannot use {os.fspath(path)!r}: {cause}")


def read_arrays(path: str | os.PathLike[str], kind: str, version: int) -> Arrays:
    """Of any version up to this one."""
    with open(path, "rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ValueError(f"it holds more than {MAX_BYTES >> 30} GiB")
                # Reading a member whole checks its CRC.
                members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
            arrays = {name: np.lib.format.read_array(io.BytesIO(member)) for name, member in members.items()}
        except Exception as error:  # zipfile and NumPy raise many kinds for a damaged file
            raise damaged(path, f"it is damaged, or is no {kind} file ({error})") from None
    found_kind, found_version = (arrays.pop(name, np.array(None)).tolist() for name in ("format", "version"))
    if found_kind != kind:
        raise damaged(path, f"it is no {kind} file")
    if found_version not in range(1, version + 1):
        raise damaged(path, f"its format is version {found_version}, and this release reads up to version {version}")
    return arrays
