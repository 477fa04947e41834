"""A 2-player search from start to end: deepen, prove where that is in reach, and sample deals with what is left."""

from azul_search.two_player.search import AlphaBeta

__all__ = ["AlphaBeta"]
