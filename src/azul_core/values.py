"""The plain values that a position hands out, and the limits on what it reads."""

from typing import NamedTuple

COLOURS = "BYRKW"
COLOUR_NAMES = {"B": "blue", "Y": "yellow", "R": "red", "K": "black", "W": "white"}
VARIANTS = ("standard", "gray")
TIEBREAKS = ("rows", "none")
FORFEIT_CAUSES = ("conceded", "time")

MAX_SCORE = 1_000  # before what the wall's tiles and bonuses can have earned
MAX_SEED = 2**64 - 1
MAX_NAME = 200
MAX_STEPS = 5_000  # of a game; 30 rounds of 4 players on the gray wall take 1,710 at most


class Board(NamedTuple):
    """One player's board, spelled as in a position's JSON."""

    score: int
    lines: tuple[str, ...]
    wall: tuple[str, ...]
    floor: str


class Result(NamedTuple):
    """The final scores by seat, and the seats that win."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]

    def share_of(self, seat: int) -> float:
        """Of the win, which the winners share equally."""
        return (seat in self.winners) / len(self.winners)


class Forfeit(NamedTuple):
    """The seat that lost before the game's end, and why: it `conceded`, or ran out of `time`."""

    seat: int
    cause: str


class Placement(NamedTuple):
    """A full line's tile going to the wall. `column` is None if the gray wall has no space, and the line falls."""

    line: int
    column: int | None
    colour: str
    points: int


class Tally(NamedTuple):
    """How one board would score if the round ended now.

    `floor` is what the floor costs, 0 to 14. `rows`, `columns` and `colours` name those that are complete after the
    placements, and `bonus` is what they are worth. `score` includes the bonus only if `ends_game`.
    """

    placements: tuple[Placement, ...]
    floor: int
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    colours: tuple[str, ...]
    bonus: int
    ends_game: bool
    score: int
