"""Tools for making the engine stronger: matches, self-play and training."""

from azul_search.lab.data import SelfPlayGame, read_selfplay
from azul_search.lab.matches.report import MatchReport
from azul_search.lab.matches.run import match
from azul_search.lab.self_play import selfplay
from azul_search.lab.self_play_arrays import SelfPlayArrays, read_selfplay_arrays
from azul_search.lab.training import train

__all__ = [
    "MatchReport",
    "SelfPlayArrays",
    "SelfPlayGame",
    "match",
    "read_selfplay",
    "read_selfplay_arrays",
    "selfplay",
    "train",
]
