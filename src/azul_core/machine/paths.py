"""Stored pickles look for `vector_path` here."""

from azul_core.machine.vector_paths import vector_path

__all__ = ["vector_path"]
