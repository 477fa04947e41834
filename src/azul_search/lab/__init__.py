"""Tools for making the engine stronger: matches, self-play and training."""

from azul_search.lab.matches.report import MatchReport
from azul_search.lab.matches.run import match

__all__ = ["MatchReport", "match"]
