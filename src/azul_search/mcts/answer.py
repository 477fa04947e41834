"""A move of the tree or of the solver, as a hint lists it."""

from math import inf

from azul_core import Position
from azul_search.results import Candidate, best_first
from azul_search.solver.last_round import SURE_RESULT, Solution
from azul_search.worth import HOPELESS, unproved


def candidate_of(position: Position, found: Solution, visits: int) -> Candidate:
    """Its errors are 0 for what is proved, and else still to be stated."""
    wins = found.wins if found.sure else unproved(found.wins)
    errors = 0.0 if found.sure else inf, 0.0 if found.sure & SURE_RESULT else inf
    win = wins[position.to_move - 1]
    return Candidate(found.line[0], win, found.margin, wins, found.line, visits, *errors, kingmaker=found.kingmaker)


def by_worth_if_decided(moves: list[Candidate]) -> list[Candidate]:
    """The tree's order also goes by each move's visits. Once only points are at stake, those would outweigh them."""
    return moves if HOPELESS <= max(each.win for each in moves) <= 1 - HOPELESS else best_first(moves)
