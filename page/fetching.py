"""Fetches what the page bundles, and the engine's own build tools, with the user's settings for npm and pip."""

import subprocess
import sys
import tarfile
import tomllib
from importlib import invalidate_caches
from pathlib import Path

PYODIDE = "314.0.8"
MSGSPEC = "0.23.0"
WHEEL_PLATFORM = "pyemscripten_2026_0_wasm32"  # that release of Pyodide's

WORK = Path("build/page")


def _pip_install(*arguments: str | Path) -> None:
    quietly = ["--quiet", "--root-user-action=ignore", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *quietly, *arguments], check=True)


def build_tools() -> None:
    _pip_install(*tomllib.loads(Path("pyproject.toml").read_text())["build-system"]["requires"])
    invalidate_caches()


def pyodide() -> Path:
    folder = WORK / f"pyodide-{PYODIDE}"
    if not folder.exists():
        subprocess.run(["npm", "pack", "--loglevel=error", f"pyodide@{PYODIDE}"], cwd=WORK, check=True)
        with tarfile.open(f"{folder}.tgz") as package:
            package.extractall(WORK, filter="data")
        (WORK / "package").rename(folder)
    return folder


def wheel(name: str, version: str) -> Path:
    """The files of a package, as built for Pyodide."""
    folder = WORK / f"{name}-{version}"
    if not folder.exists():
        choice = ["--platform", WHEEL_PLATFORM, "--only-binary", ":all:", "--no-deps", f"{name}=={version}"]
        _pip_install("--no-compile", "--target", folder, *choice)
    return folder
