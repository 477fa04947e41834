"""What the engine answers. Tuples are by seat, with seat 1 first."""

from collections.abc import Sequence
from math import hypot, inf
from typing import Any

import msgspec

from azul_core import Move
from azul_search.tables import html_table, row_of
from azul_search.worth import HOPELESS, worth

CLOSE_ERRORS = 1.0  # two moves that differ by fewer times the error of their gap cannot be told apart
CLEAR_ERRORS = 3.0
_MOVES_PRINTED = 3


class Points(msgspec.Struct, frozen=True):
    """The parts of one seat's expected final score."""

    score: float  # so far
    tiles: float
    floors: float  # 0 or less
    rows: float
    columns: float
    colours: float

    @property
    def total(self) -> float:
        return self.score + self.tiles + self.floors + self.rows + self.columns + self.colours


class Reached(msgspec.Struct, frozen=True):
    """The share of games that one seat ends with each wall space filled, and with each bonus."""

    wall: tuple[tuple[float, ...], ...]  # by row, then column
    rows: tuple[float, ...]
    columns: tuple[float, ...]
    colours: tuple[float, ...]  # in the order BYRKW


class Candidate(msgspec.Struct, frozen=True):
    """A move and its worth to the player who makes it."""

    move: Move
    win: float  # the chance to win, a shared win counted as a share
    margin: float  # the expected final lead in points over the best other player
    wins: tuple[float, ...]
    pv: tuple[Move, ...]  # the expected line, from this move to the round's end at most
    visits: int | None = None  # MCTS only
    # Standard errors against how games really end under strong play; 0 for a proved value. Old pickles have none.
    win_error: float = inf
    margin_error: float = inf
    games: int | None = None  # rollouts only
    kingmaker: int | None = None  # the seat of a player whose choice decides the win, once they cannot win themselves
    own_errors: tuple[float, float] | None = None  # the parts of the two errors that the other moves do not share
    points: tuple[Points, ...] | None = None  # rollouts only
    reached: tuple[Reached, ...] | None = None  # rollouts only

    @property
    def worth(self) -> float:
        """What moves are ranked by: the win chance, plus a little for each point."""
        return worth(self.win, self.margin)


def best_first(moves: Sequence[Candidate]) -> list[Candidate]:
    """By worth. But a sure win comes first, and a sure loss last while some move has a chance."""
    hope = any(each.win >= HOPELESS for each in moves)
    return sorted(moves, key=lambda each: (each.win < 1, hope and not each.win, -each.worth))


def gap_errors(first: Candidate, second: Candidate) -> tuple[float, float]:
    """The standard errors of the gaps between two moves of one position, in win chance and in points."""
    one, other = (each.own_errors or (each.win_error, each.margin_error) for each in (first, second))
    return hypot(one[0], other[0]), hypot(one[1], other[1])


def is_clear(first: Candidate, second: Candidate) -> bool:
    win_error, margin_error = gap_errors(first, second)
    return first.worth - second.worth > CLEAR_ERRORS * worth(win_error, margin_error)


class Hint(msgspec.Struct, frozen=True):
    """The best moves of a position, best first."""

    best: Move
    moves: tuple[Candidate, ...]
    seat: int
    exact: bool  # every listed win and margin is proved to the game's end
    round_solved: bool  # the rest of the round is searched out
    algorithm: str
    depth: int
    nodes: int
    time_ms: float

    @property
    def too_close(self) -> bool:
        """Whether neither the win chances nor the margins of the first two moves tell them apart."""
        if len(self.moves) < 2 or self.exact:
            return False
        first, second = self.moves[:2]
        if first.win == 1 > second.win:  # a sure win is better, however little the other risks
            return False
        gaps = abs(first.win - second.win), abs(first.margin - second.margin)
        return all(gap <= CLOSE_ERRORS * error for gap, error in zip(gaps, gap_errors(first, second), strict=True))

    def rows(self) -> list[dict[str, Any]]:
        """A row for each listed move, as in `pandas.DataFrame(found.rows())`."""
        return [{"rank": rank, **row_of(move)} for rank, move in enumerate(self.moves, 1)]

    def __repr__(self) -> str:
        moves = [f"{each.move} {each.win:.1%} {each.margin:+.1f}" for each in self.moves[:_MOVES_PRINTED]]
        more = f" and {len(self.moves) - len(moves)} more" * (len(self.moves) > len(moves))
        return f"<Hint for seat {self.seat}: {', '.join(moves)}{more}>"

    def _repr_html_(self) -> str:
        standing = "proved" if self.exact else "too close to call" if self.too_close else f"depth {self.depth}"
        rows = (
            [
                *(each.move, f"{each.win:.1%}", f"{each.win_error:.1%}"),
                *(f"{each.margin:+.1f}", f"{each.margin_error:.1f}", " ".join(map(str, each.pv))),
            ]
            for each in self.moves
        )
        caption = f"The best moves for seat {self.seat}: {standing}, {self.nodes:,} nodes"
        return html_table(caption, ["Move", "Win chance", "Its error", "Margin", "Its error", "Line"], rows)


class Evaluation(msgspec.Struct, frozen=True):
    """A position's worth with no search."""

    wins: tuple[float, ...]
    margins: tuple[float, ...]
    projected: tuple[int, ...]  # the scores if the round ended now


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search. `hint` is the best that it had found."""

    def __init__(self, hint: Hint) -> None:
        super().__init__(hint)
        self.hint = hint
