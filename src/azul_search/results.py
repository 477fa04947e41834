"""What the engine answers. Tuples are by seat, with seat 1 first."""

from math import hypot, inf

import msgspec

from azul_core import Move

CLOSE_ERRORS = 1.0  # two moves that differ by fewer times their combined error cannot be told apart
CLEAR_ERRORS = 3.0


class Candidate(msgspec.Struct, frozen=True):
    """A move and its worth to the player who makes it."""

    move: Move
    win: float  # the chance to win, a shared win counted as a share
    margin: float  # the expected final lead in points over the best other player
    wins: tuple[float, ...]
    pv: tuple[Move, ...]  # the expected line, from this move to the round's end at most
    visits: int | None = None  # MCTS only
    # Standard errors against what far more effort would find; 0 for a proved value. Old pickles have none.
    win_error: float = inf
    margin_error: float = inf
    games: int | None = None  # rollouts only


def _lead_in_errors(first: Candidate, second: Candidate) -> float:
    """By the win chance or by the margin, whichever tells them apart better."""
    leads = (
        (first.win - second.win, hypot(first.win_error, second.win_error)),
        (first.margin - second.margin, hypot(first.margin_error, second.margin_error)),
    )
    return max(lead / error if error else inf if lead > 0 else 0 for lead, error in leads)


def is_clear(first: Candidate, second: Candidate) -> bool:
    return first.win - second.win > CLEAR_ERRORS * hypot(first.win_error, second.win_error)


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
        """Whether the first two moves are within their errors of each other."""
        if len(self.moves) < 2 or self.exact:
            return False
        first, second = self.moves[:2]
        if second.win > first.win:  # as after a level's mistake
            first, second = second, first
        return _lead_in_errors(first, second) < CLOSE_ERRORS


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
