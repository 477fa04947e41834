"""A game in progress between people and engines: who acts next, undo, and a record that can be resumed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from azul_core import ROUND_LIMIT, AzulError, Deal, Game, Move, Position
from azul_core.values import MAX_SEED
from azul_search.play.levels import LEVELS

HUMAN = "human"

# The record's `source` holds the settings, so that a saved game is an ordinary record.
_SOURCE = re.compile(r"azul play: players ([a-z ]+), seed ([0-9]{1,20}), (real|random) deals")


def _default_name(seat: int, player: str) -> str:
    return f"Player {seat}" if player == HUMAN else f"Player {seat} ({player})"


@dataclass(frozen=True)
class Session:
    game: Game
    players: tuple[str, ...]  # by seat: HUMAN, or a level
    seed: int
    real_deals: bool  # a person types each deal

    def __post_init__(self) -> None:
        for player in self.players:
            if player != HUMAN and player not in LEVELS:
                message = f"A player is {HUMAN} or a level ({', '.join(LEVELS)}), not {player[:40]!r}"
                raise AzulError("bad_request", "", message)
        if len(self.players) != self.game.start.player_count:
            message = f"The game has {self.game.start.player_count} seats, but {len(self.players)} players are given"
            raise AzulError("bad_request", "", message)

    @classmethod
    def resume(cls, game: Game) -> Self | None:
        """The session that wrote a record, or None if the record came from elsewhere."""
        saved = _SOURCE.fullmatch(game.source or "")
        if not saved or int(saved[2]) > MAX_SEED:
            return None
        return cls(game, tuple(saved[1].split()), int(saved[2]), saved[3] == "real")

    @property
    def names(self) -> Sequence[str]:
        given = self.game.names or [""] * len(self.players)
        return [
            name or _default_name(seat, player)
            for seat, (name, player) in enumerate(zip(given, self.players, strict=True), 1)
        ]

    @property
    def cut(self) -> bool:
        """Whether a game with nobody to stop it has run into the round limit."""
        position = self.game.final
        return position.phase == "deal" and position.round > ROUND_LIMIT and HUMAN not in self.players

    def seated(self, players: Sequence[str], names: Sequence[str]) -> Self:
        """The same game with other players. A seat that is given no name keeps the one that it has."""
        session = replace(self, players=tuple(players))
        old = enumerate(zip(self.names, self.players, strict=True), 1)
        kept = ["" if name == _default_name(seat, player) else name for seat, (name, player) in old]
        merged = [name or before for name, before in zip(names, kept, strict=True)]
        return replace(session, game=Game(self.game.start, self.game.steps, names=merged))

    def record(self) -> Game:
        deals = "real" if self.real_deals else "random"
        source = f"azul play: players {' '.join(self.players)}, seed {self.seed}, {deals} deals"
        return Game(self.game.start, self.game.steps, names=tuple(self.names), source=source, cut=self.cut)

    def waits_for_person(self, position: Position) -> bool:
        if position.phase == "deal":
            return self.real_deals
        return position.phase != "over" and self.players[position.to_move - 1] == HUMAN

    def then(self, step: Move | Deal) -> Self:
        return replace(self, game=self.game.then(step))

    def random_deal(self) -> Deal:
        """The next deal. It follows from the seed and the round, so an undo does not buy a new one."""
        return Deal(self.game.final.deal(seed=self.seed).factories)

    def undo(self) -> Self | None:
        """Takes back the last move or deal that a person typed, and all since. None if there is none."""
        game = self.game
        typed = [index for index, position in enumerate(game.positions()[:-1]) if self.waits_for_person(position)]
        return replace(self, game=Game(game.start, game.steps[: typed[-1]], names=game.names)) if typed else None
