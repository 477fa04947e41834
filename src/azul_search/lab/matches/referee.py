"""Plays the games of a match. A set is the same deals played once with A in each seat: a pair, with two players."""

import hashlib
import os
import time
import traceback

import msgspec

from azul_core import AzulError, Deal, Game, Move, Position
from azul_search.lab.matches.client import Forfeit
from azul_search.lab.matches.luck import Judge
from azul_search.lab.matches.players import Player
from azul_search.lab.matches.sides import Side
from azul_search.limits import MAX_TIME_MS
from azul_search.play.games import turns

SIDES = "ab"


class Terms(msgspec.Struct, frozen=True):
    """All that decides the games of a match."""

    a: Side
    b: Side
    players: int
    variant: str
    seed: int
    positions: str | None = None  # a digest of those that the games start from
    factory_count: int | None = None  # None for the usual count

    def start(self, number: int) -> Position:
        seed = self.derive(number, "deal", 1)
        return Position.new(self.players, variant=self.variant, factory_count=self.factory_count, seed=seed)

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

    def __init__(
        self, terms: Terms, number: int, seat: int, start: Position, players: tuple[Player, Player], judge: Judge
    ) -> None:
        self.terms, self.number, self.seat, self.players = terms, number, seat, players
        self.start = self.position = start
        self.judge, self.luck = judge, 0.0
        self.clocks_ms = [(terms.a if each == seat else terms.b).clock_ms for each in range(1, terms.players + 1)]
        self.steps: list[Move | Deal] = []
        self.timed, self.seconds = [0, 0], [0.0, 0.0]
        self.moved: set[str] = set()  # the sides that have made a legal move
        self.fault: Fault | None = None
        self.cut = False

    def play(self) -> Outcome:
        try:
            for before, step, after in turns(self.start, self._choose, self._deal_seed):
                # A deal before any move is the same in the whole set, whose seats' luck adds up to 0.
                if isinstance(step, Deal) and self.steps:
                    seed = self.terms.derive(self.number, "luck", before.round)
                    self.luck += self.judge.luck(before, after, self.seat, seed)
                self.steps.append(step)
                self.position = after
        except Forfeit as forfeit:
            return self._forfeited(forfeit)
        self.cut = self.position.phase != "over"
        result = self.position.result or self.position.adjudicate()
        others = list(result.scores)
        lead = others.pop(self.seat - 1) - max(others)
        return self._finish(result.share_of(self.seat), lead)

    def record(self) -> Game:
        terms = self.terms
        names = ["A" if seat == self.seat else "B" for seat in range(1, terms.players + 1)]
        source = f"Match with seed {terms.seed}, game {game_number(terms, self.number, self.seat)}."
        if self.fault:
            source += f" Seat {self.position.to_move} forfeits ({self.fault.kind})."
        game = Game(self.start, self.steps, names=names, source=source, cut=self.cut)
        if self.fault is None:
            return game
        return game.forfeited(self.position.to_move, "time" if self.fault.kind in ("time", "hang") else "conceded")

    @property
    def _mover(self) -> int:
        return 0 if self.position.to_move == self.seat else 1

    def _deal_seed(self, round_number: int) -> int:
        return self.terms.derive(self.number, "deal", round_number)

    def _choose(self, position: Position) -> Move:
        mover, clock_ms = self._mover, self.clocks_ms[position.to_move - 1]
        player, seed = self.players[mover], self.terms.derive(self.number, "search", len(self.steps))
        warm, began = player.warm, time.perf_counter()
        try:
            chosen = player.choose(position, seed, clock_ms)
        except Forfeit:
            player.close()
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise Forfeit("crash", f"{error!r} at {os.path.basename(place.filename)}:{place.lineno}") from error
        seconds = time.perf_counter() - began if warm else 0
        self.timed[mover] += warm
        self.seconds[mover] += seconds
        try:
            move = Move.parse(chosen) if isinstance(chosen, str) else chosen
            position.play(move)
        except AzulError as error:
            raise Forfeit("illegal move", f"{str(chosen)[:20]}: {error.message}") from None
        self.moved.add(SIDES[mover])
        if clock_ms is not None:
            if 1000 * seconds > clock_ms:
                raise Forfeit("time", f"it took {1000 * seconds:,.1f} ms with {clock_ms:,.1f} ms on the clock")
            increment_ms = (self.terms.a, self.terms.b)[mover].increment_ms or 0
            self.clocks_ms[position.to_move - 1] = min(clock_ms - 1000 * seconds + increment_ms, MAX_TIME_MS)
        return move

    def _forfeited(self, forfeit: Forfeit) -> Outcome:
        """The seat at fault loses, and the others share the win."""
        game = game_number(self.terms, self.number, self.seat)
        self.fault = Fault(game, SIDES[self._mover], forfeit.kind, forfeit.detail)
        return self._finish(0.0 if self._mover == 0 else 1 / (self.terms.players - 1), None)

    def _finish(self, share: float, lead: int | None) -> Outcome:
        seconds = round(self.seconds[0], 6), round(self.seconds[1], 6)
        return Outcome(share, lead, (self.timed[0], self.timed[1]), seconds, self.cut, self.fault, round(self.luck, 4))
