"""Picks the build of the hot modules that suits this processor."""

import os
from functools import cache
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType

from azul_core.machine.cpu import runnable_paths


def _suffixed(module: str, path: str) -> str:
    return module if path == "portable" else f"{module}_{path}"


def available_paths() -> list[str]:
    """The paths that were built and that this processor runs, slowest first."""
    stem = os.path.join(os.path.dirname(__file__), os.pardir, "_speed")
    return [
        path
        for path in runnable_paths()
        if any(os.path.exists(_suffixed(stem, path) + ending) for ending in EXTENSION_SUFFIXES)
    ]


@cache
def vector_path() -> str:
    """The instruction set in use: the fastest that runs here, unless AZUL_VECTOR_PATH names another."""
    available = available_paths()
    if not available:
        raise ImportError(f"This build has no path that runs here. Build one of: {', '.join(runnable_paths())}")
    wanted = os.environ.get("AZUL_VECTOR_PATH") or available[-1]
    if wanted not in available:
        raise ImportError(
            f"AZUL_VECTOR_PATH is {wanted!r}, but this build has no such path that runs here. "
            f"Unset it, or name one of: {', '.join(available)}"
        )
    return wanted


def load(module: str) -> ModuleType:
    """Imports a hot module as built for the path in use."""
    return import_module(_suffixed(module, vector_path()))
