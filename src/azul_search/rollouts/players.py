"""A game loop for each thread, kept from one request to the next. Nothing compiled is loaded until one is needed."""

from typing import TYPE_CHECKING

from msgspec.structs import asdict

from azul_search.alphabeta import Tuning
from azul_search.evaluation import Evaluators
from azul_search.request import SearchRequest

if TYPE_CHECKING:
    from azul_search.rollouts.estimator import Player


class Players:
    def __init__(self, evaluators: Evaluators) -> None:
        self._evaluators = evaluators
        self._players: list[Player] = []

    def ready(self, request: SearchRequest) -> list["Player"]:
        from azul_search.rollouts.estimator import Player

        while len(self._players) < request.threads:
            self._players.append(Player(asdict(Tuning())))
        players = self._players[: request.threads]
        for thread, player in enumerate(players):
            player.begin(self._evaluators.get(request.position, thread), request.confidence, request.clock, not thread)
        return players
