"""Builds the modules that setup.py lists as WebAssembly, each only if its sources have changed."""

import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from fetching import WORK

FLAGS = ["-msimd128", "-fPIC", "-fwasm-exceptions", "-DNDEBUG"]
# Above -O1 the link runs Binaryen, and conda-forge's is too old for its clang.
LINK_FLAGS = ["-O1", "-fwasm-exceptions", "-sSIDE_MODULE=2", "-Wl,--strip-debug"]
# The board uses none of these, and they need NumPy or a terminal.
_LEFT_OUT = {"batch", "cli", "envs", "lab", "_kernels"}


def is_bundled(module: str) -> bool:
    return _LEFT_OUT.isdisjoint(module.split("."))


def _extensions() -> list[Any]:
    """This runs Cython, unless a native build has left its C++ up to date."""
    import setuptools  # noqa: F401, I001  it provides distutils
    from distutils.core import run_setup

    os.environ["AZUL_BUILD_PATHS"] = "portable"
    return [each for each in run_setup("setup.py", stop_after="init").ext_modules if is_bundled(each.name)]


def _python_headers(pyodide: Path) -> Path:
    """This Python's headers, with the configuration that Pyodide's was built with."""
    folder = WORK / "include" / pyodide.name
    shutil.copytree(sysconfig.get_path("include"), folder, dirs_exist_ok=True)
    data: dict[str, Any] = {}
    with zipfile.ZipFile(pyodide / "python_stdlib.zip") as library:
        exec(library.read("_sysconfigdata__emscripten_wasm32-emscripten.py"), data)
    names = re.findall(r"^(?:/\* )?# ?(?:define|undef) (\w+)", (folder / "pyconfig.h").read_text(), re.MULTILINE)
    values = {name: data["build_time_vars"].get(name) for name in names}
    lines = [f"#define {name} {value}\n" for name, value in values.items() if value and isinstance(value, int)]
    (folder / "pyconfig.h").write_text("".join(["#pragma once\n#define _GNU_SOURCE 1\n", *lines]))
    return folder


def _build(headers: Path, extension: Any) -> Path:
    (source,) = extension.sources
    options = [*extension.extra_compile_args, *FLAGS, *(f"-I{each}" for each in (*extension.include_dirs, headers))]
    options += [f"-D{name}={value}" for name, value in extension.define_macros]
    inputs = [Path(each).read_bytes() for each in (source, *sorted(extension.depends), "page/tools.txt")]
    key = hashlib.sha256(repr((options, LINK_FLAGS, inputs)).encode()).hexdigest()[:16]
    folder = Path(WORK, "modules", extension.name)
    built, compiled = folder / f"{key}.so", folder / "module.o"
    if not built.exists():
        print(f"Compiling {extension.name}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        entry = f"-sEXPORTED_FUNCTIONS=_PyInit_{extension.name.rpartition('.')[2]}"
        subprocess.run(["em++", *options, "-c", source, "-o", compiled], check=True)
        subprocess.run(["em++", *LINK_FLAGS, entry, compiled, "-o", folder / "module.wasm"], check=True)
        (folder / "module.wasm").rename(built)
    return built


def compiled_modules(pyodide: Path) -> dict[str, Path]:
    """Each module's file, by its dotted name."""
    extensions = _extensions()
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        files = threads.map(partial(_build, _python_headers(pyodide)), extensions)
        return {extension.name: file for extension, file in zip(extensions, files, strict=True)}
