"""Plays the games of a match. A set is the same deals played once with A in each seat: a pair, with two players."""

import hashlib
import time

import msgspec

from azul_core import ROUND_LIMIT, AzulError, Deal, Game, Move, Position
from azul_search.lab.matches.client import Forfeit
from azul_search.lab.matches.players import Player
from azul_search.lab.matches.sides import Side

SIDES = "ab"


class Terms(msgspec.Struct, frozen=True):
    """All that decides the games of a match."""

    a: Side
    b: Side
    players: int
    variant: str
    seed: int
    positions: str | None = None  # a digest of those that the games start from

    def start(self, number: int) -> Position:
        return Position.new(self.players, variant=self.variant, seed=self.derive(number, "deal", 1))

    def derive(self, number: int, purpose: str, count: int) -> int:
        """A seed of its own for each use, so that a search's seed says nothing of a later deal."""
        digest = hashlib.blake2b(f"{self.seed}/{number}/{purpose}/{count}".encode(), digest_size=4).digest()
        return int.from_bytes(digest) >> 1


class Fault(msgspec.Struct, frozen=True):
    """A game lost off the board, by side "a" or "b"."""

    game: int
    side: str
    kind: str
    detail: str


class Outcome(msgspec.Struct, frozen=True, omit_defaults=True):
    """One game, seen from A. `timed` and `seconds` are A's and B's moves and the time that they took."""

    share: float
    lead: int | None
    timed: tuple[int, int]
    seconds: tuple[float, float]
    cut: bool = False
    fault: Fault | None = None
    luck: float = 0.0  # the win chance that the deals gave A


def game_number(terms: Terms, number: int, seat: int) -> int:
    """Sets and games count from 1."""
    return (number - 1) * terms.players + seat


class Table:
    """The game of set `number` in which A has `seat`."""

    def __init__(self, terms: Terms, number: int, seat: int, players: tuple[Player, Player]) -> None:
        self.terms, self.number, self.seat, self.players = terms, number, seat, players
        self.start = self.position = terms.start(number)
        self.steps: list[Move | Deal] = []
        self.timed, self.seconds = [0, 0], [0.0, 0.0]
        self.moved: set[str] = set()  # the sides that have made a legal move
        self.fault: Fault | None = None
        self.cut = False

    def play(self) -> Outcome:
        while (phase := self.position.phase) != "over":
            if phase != "deal":
                try:
                    self._move()
                except Forfeit as forfeit:
                    return self._forfeited(forfeit)
            elif self.position.round > ROUND_LIMIT:
                self.cut = True
                break
            else:
                self.position = self.position.deal(seed=self.terms.derive(self.number, "deal", self.position.round))
                self.steps.append(Deal(self.position.factories))
        result = self.position.result or self.position.adjudicate()
        others = list(result.scores)
        lead = others.pop(self.seat - 1) - max(others)
        return self._finish((self.seat in result.winners) / len(result.winners), lead)

    def record(self) -> Game:
        terms = self.terms
        names = ["A" if seat == self.seat else "B" for seat in range(1, terms.players + 1)]
        source = f"Match with seed {terms.seed}, game {game_number(terms, self.number, self.seat)}."
        if self.fault:
            source += f" Seat {self.position.to_move} forfeits ({self.fault.kind})."
        return Game(self.start, self.steps, names=names, source=source, cut=self.cut)

    @property
    def _mover(self) -> int:
        return 0 if self.position.to_move == self.seat else 1

    def _move(self) -> None:
        mover = self._mover
        player, seed = self.players[mover], self.terms.derive(self.number, "search", len(self.steps))
        warm, began = player.warm, time.perf_counter()
        try:
            chosen = player.choose(self.position, seed)
        except Forfeit:
            player.close()
            raise
        except Exception as error:
            raise Forfeit("crash", repr(error)) from error
        if warm:
            self.timed[mover] += 1
            self.seconds[mover] += time.perf_counter() - began
        try:
            move = Move.parse(chosen) if isinstance(chosen, str) else chosen
            self.position = self.position.play(move)
        except AzulError as error:
            raise Forfeit("illegal move", f"{str(chosen)[:20]}: {error.message}") from None
        self.steps.append(move)
        self.moved.add(SIDES[mover])

    def _forfeited(self, forfeit: Forfeit) -> Outcome:
        """The seat at fault loses, and the others share the win."""
        game = game_number(self.terms, self.number, self.seat)
        self.fault = Fault(game, SIDES[self._mover], forfeit.kind, forfeit.detail)
        return self._finish(0.0 if self._mover == 0 else 1 / (self.terms.players - 1), None)

    def _finish(self, share: float, lead: int | None) -> Outcome:
        seconds = round(self.seconds[0], 6), round(self.seconds[1], 6)
        return Outcome(share, lead, (self.timed[0], self.timed[1]), seconds, self.cut, self.fault)
