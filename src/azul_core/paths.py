"""Pickles from the first release look for `vector_path` here."""

from azul_core.machine.paths import vector_path

__all__ = ["vector_path"]
