"""A line of play, move by move, with the facts that reasons are made of."""

from collections.abc import Iterable
from typing import NamedTuple

from azul_core import Move, Position
from azul_core.values import COLOUR_NAMES


class Ply(NamedTuple):
    before: Position
    move: Move
    untiled: Position  # the move alone, even if it closes the round
    after: Position

    @property
    def seat(self) -> int:
        return self.before.to_move

    @property
    def is_placement(self) -> bool:
        return self.move.column is not None

    @property
    def closes_round(self) -> bool:
        return self.after.phase in ("deal", "over")

    @property
    def takes_marker(self) -> bool:
        return self.before.marker != self.untiled.marker

    @property
    def filled(self) -> int:
        """How many tiles the move's pattern line holds after it."""
        return held(self.untiled, self.seat, self.move.line)

    @property
    def taken(self) -> int:
        source = self.move.source
        heap = self.before.factories[source - 1] if isinstance(source, int) else self.before.center
        return heap.count(self.move.colour) if self.move.colour else 0

    @property
    def dropped(self) -> int:
        """How many of the tiles taken find no room on a pattern line."""
        taken = self.taken
        return taken - (self.filled - held(self.before, self.seat, self.move.line)) if taken else 0

    @property
    def penalty(self) -> int | None:
        """What the move adds to the floor's cost. None if a blocked gray line would be counted in with it."""
        tallies = self.before.tally(self.seat), self.untiled.tally(self.seat)
        if any(placement.column is None for tally in tallies for placement in tally.placements):
            return None
        return tallies[1].floor - tallies[0].floor


def play_ply(position: Position, move: Move) -> Ply:
    after = position.play(move)
    return Ply(position, move, position._play_untiled(move), after)


def replay(position: Position, moves: Iterable[Move]) -> list[Ply]:
    plies = []
    for move in moves:
        plies.append(play_ply(position, move))
        position = plies[-1].after
    return plies


def held(position: Position, seat: int, line: int | None) -> int:
    return len(position.boards[seat - 1].lines[line - 1]) if line else 0


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def take_in_words(ply: Ply) -> str:
    """Such as "3 red from factory 2"."""
    source = "the center" if ply.move.source == "center" else f"factory {ply.move.source}"
    return f"{ply.taken} {COLOUR_NAMES[ply.move.colour or '']} from {source}"


def with_penalty(ply: Ply) -> str:
    """The end of a sentence about the floor."""
    penalty = ply.penalty
    if penalty is None:
        return ""
    return f": a penalty of {penalty}" if penalty else ": no penalty, as the floor is full"
