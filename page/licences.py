"""Gathers the licence of everything that the page bundles, from the packages that the build has fetched."""

import json
import shutil
import sys
import sysconfig
from pathlib import Path

from fetching import MSGSPEC, PYODIDE, WORK, wheel

_PYODIDE_NOTE = f"""Pyodide {PYODIDE} with hiwire. It is unchanged, but that its library is bytecode, and not whole.
Its source is at https://github.com/pyodide/pyodide"""
_SYSTEM_LIBRARIES = {
    "musl": "libc/musl/COPYRIGHT",
    "libc++": "libcxx/LICENSE.TXT",
    "libc++abi": "libcxxabi/LICENSE.TXT",
    "libunwind": "libunwind/LICENSE.TXT",
    "compiler-rt": "compiler-rt/LICENSE.TXT",
}
# Pyodide's Python links these, and so does the Python of the tools, whose packages have the texts.
_PYTHONS_LIBRARIES = {
    "bzip2": "bzip2",
    "Expat": "libexpat",
    "libffi": "libffi",
    "liblzma": "liblzma",
    "mpdecimal": "libmpdec",
    "zlib": "libzlib",
    "Zstandard": "zstd",
}


def _of_conda_package(name: str) -> list[Path]:
    """Copied once, since the user may clear conda's cache."""
    (record,) = Path(sys.prefix, "conda-meta").glob(f"{name}-[0-9]*.json")
    kept = WORK / "licences" / record.stem
    if not kept.exists():
        shutil.copytree(Path(json.loads(record.read_text())["extracted_package_dir"], "info/licenses"), kept)
    return sorted(kept.iterdir())


def _of_wheel(name: str, version: str) -> list[Path]:
    return [wheel(name, version) / f"{name}-{version}.dist-info/licenses/LICENSE"]


def licences() -> str:
    emscripten = Path(sys.prefix, "bin/em++").resolve().parent
    parts = {
        "The Azul engine and its board": [Path("LICENSE")],
        # Pyodide's own package lacks its licence. Its installer's package has the same one.
        _PYODIDE_NOTE: _of_wheel("micropip", "0.11.1"),
        "Python": [Path(sysconfig.get_path("stdlib"), "LICENSE.txt")],
        "msgspec": _of_wheel("msgspec", MSGSPEC),
        "Emscripten": [emscripten / "LICENSE"],
        **{name: [emscripten / "system/lib" / path] for name, path in _SYSTEM_LIBRARIES.items()},
        **{name: _of_conda_package(package) for name, package in _PYTHONS_LIBRARIES.items()},
        "SQLite, which is in the public domain": [],
    }
    rule = "=" * 80
    texts = ("\n".join([rule, name, rule, "", *(path.read_text() for path in paths)]) for name, paths in parts.items())
    return "\n\n".join(texts)
