"""What the engine answers. Tuples are by seat, with seat 1 first."""

import msgspec

from azul_core import Move


class Candidate(msgspec.Struct, frozen=True):
    """A move and its worth to the player who makes it."""

    move: Move
    win: float  # the chance to win, a shared win counted as a share
    margin: float  # the expected final lead in points over the best other player
    wins: tuple[float, ...]
    pv: tuple[Move, ...]  # the expected line, from this move to the round's end at most
    visits: int | None = None  # MCTS only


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
