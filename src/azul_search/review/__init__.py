"""Judges the moves of a game, and the luck of its deals."""

from azul_search.review.game import review
from azul_search.review.results import GraphPoint, JudgedDeal, JudgedMove, PlayerSummary, Review

__all__ = ["GraphPoint", "JudgedDeal", "JudgedMove", "PlayerSummary", "Review", "review"]
