"""Judges the moves of a game and the luck of its deals, sums up many games, and makes drills of their mistakes."""

from azul_search.review.drills import Attempt, Deck, Drill, add_mistakes, next_drill, try_drill
from azul_search.review.game import review
from azul_search.review.players import own_games
from azul_search.review.profiles import Profile, profile
from azul_search.review.puzzles import add_puzzle
from azul_search.review.results import GraphPoint, JudgedDeal, JudgedMove, PlayerSummary, Review

__all__ = [
    "Attempt",
    "Deck",
    "Drill",
    "GraphPoint",
    "JudgedDeal",
    "JudgedMove",
    "PlayerSummary",
    "Profile",
    "Review",
    "add_mistakes",
    "add_puzzle",
    "next_drill",
    "own_games",
    "profile",
    "review",
    "try_drill",
]
