"""Alpha-beta for 2 players. node.pxd runs for each position, and deepening.py and proving.py steer it."""

from azul_search.alphabeta.tuning import Tuning

__all__ = ["Tuning"]
