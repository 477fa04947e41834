"""Packs the Python that the page runs. It is bytecode, since compiling it would take seconds at each start."""

import io
import marshal
import zipfile
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from compiling import is_bundled

SOURCE = Path("src")
# The larger parts of the standard library that neither Pyodide's start nor the board imports.
_UNUSED = {
    *("_pydatetime", "_pyio", "_pyrepl", "argparse", "bdb", "configparser", "ctypes", "doctest", "email", "ftplib"),
    *("html", "http", "imaplib", "ipaddress", "mailbox", "mimetypes", "modulefinder", "multiprocessing", "optparse"),
    *("pdb", "pickletools", "plistlib", "profile", "pstats", "pydoc", "smtplib", "socketserver", "tarfile", "tomllib"),
    *("trace", "unittest", "urllib", "wave", "wsgiref", "xml", "xmlrpc"),
}

Files = Iterable[tuple[str, bytes]]


def _zipped(files: Files, optimize: int = 0) -> bytes:
    """Not deflated: the whole is compressed better, and the browser unpacks it faster than Python would."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files):
            if name.endswith(".py"):
                code = compile(data, name, "exec", dont_inherit=True, optimize=optimize)
                name, data = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(name), data)  # with no date, so that the same sources give the same file
    return content.getvalue()


def standard_library(pyodide: Path) -> bytes:
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as whole:
        names = [name for name in whole.namelist() if name.split("/")[0].removesuffix(".py") not in _UNUSED]
        return _zipped(((name, whole.read(name)) for name in names if not name.endswith("/")), optimize=2)


def engine(modules: dict[str, Path], msgspec: Path) -> bytes:
    """The project's packages without their networks, and the one library that the board needs."""
    own = [path.relative_to(SOURCE) for path in (*SOURCE.rglob("*.py"), *SOURCE.rglob("fitted.json"))]
    files = {path.as_posix(): SOURCE / path for path in own if is_bundled(".".join(path.with_suffix("").parts))}
    files |= {f"{name.replace('.', '/')}.so": path for name, path in modules.items()}
    library = [path for path in (msgspec / "msgspec").iterdir() if path.suffix in (".py", ".so")]
    files |= {f"msgspec/{path.name}": path for path in library}
    return _zipped((name, path.read_bytes()) for name, path in files.items())
