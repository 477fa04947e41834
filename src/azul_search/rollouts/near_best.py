"""The rest of a round as good players would really play it: each takes one of the moves that are nearly the best."""

from collections.abc import Callable, Sequence
from functools import reduce
from random import Random
from typing import NamedTuple

from azul_core import Move, Position
from azul_search.results import Candidate, Hint
from azul_search.worth import LOG_ODDS_A_POINT, worth

CHOICES = 3
MISJUDGEMENT = 0.3  # the standard deviation of a player's view of a move, in points
NARROWING = 3  # each further move is met about this many times less often, and gets that much less search
EFFORTS = (0.6, 1, 1.6)  # players differ. A single search would repeat its own error in every game.

SearchTop = Callable[[Position, int, int], Hint]  # a position, `top` and nodes


class Effort(NamedTuple):
    """In nodes."""

    first: int  # for the first reply, which every game shares
    least: int
    proof: int  # for a sure last round of 2 players


class NearBest:
    """Makes each search once, however many games pass through it."""

    def __init__(self, search: SearchTop, effort: Effort, shares: Sequence[float] = EFFORTS) -> None:
        self._search, self._effort, self._shares = search, effort, shares
        self._found: dict[tuple[Position, int], Sequence[Candidate]] = {}

    def finish_round(self, position: Position, rng: Random) -> Position:
        return reduce(Position.play, self.line(position, rng), position)

    def line(self, position: Position, rng: Random) -> list[Move]:
        """To the round's end."""
        line: list[Move] = []
        while moves := position.legal_moves():
            line.append(moves[0] if len(moves) == 1 else _misjudged_best(self._choices(position, len(line), rng), rng))
            position = position.play(line[-1])
        return line

    def _choices(self, position: Position, ply: int, rng: Random) -> Sequence[Candidate]:
        first, least, proof = self._effort
        top, nodes = CHOICES, max(first // NARROWING**ply, least)
        if position.player_count == 2 and position.last_round:
            top, nodes = 1, max(nodes, proof)
        else:
            nodes = round(nodes * rng.choice(self._shares))
        if (position, nodes) not in self._found:
            self._found[position, nodes] = self._search(position, top, nodes).moves
        return self._found[position, nodes]


def _misjudged_best(choices: Sequence[Candidate], rng: Random) -> Move:
    win = choices[0].win
    spread = MISJUDGEMENT * worth(LOG_ODDS_A_POINT * win * (1 - win), 1)
    return max(choices, key=lambda each: each.worth + rng.gauss(0, spread)).move
