"""Alpha-beta for 2 players. search.py runs its phases, and node.pxd is what runs for each position."""

from azul_search.alphabeta.search import AlphaBeta
from azul_search.alphabeta.tuning import Tuning

__all__ = ["AlphaBeta", "Tuning"]
