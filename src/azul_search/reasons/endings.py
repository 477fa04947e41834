"""Whether a move ends the round or the game, and with what scores."""

from collections.abc import Iterator, Sequence

from azul_search.reasons.plies import Ply, counted


def reasons(plies: Sequence[Ply], kingmaker: int | None = None) -> Iterator[str]:
    first, last = plies[0], plies[-1]
    if not first.closes_round and first.after.last_round and not first.before.last_round:
        yield "Makes this the last round"
    if last.closes_round:
        what = "game" if last.after.phase == "over" else "round"
        scores = _scores(last.after.scores, first.seat)
        yield f"Ends the {what} with {scores}" if last is first else f"Expects to end the {what} with {scores}"
    if kingmaker:
        yield f"The win hangs on a choice by player {kingmaker}, who cannot win"


def _scores(scores: Sequence[int], mover: int) -> str:
    own = counted(scores[mover - 1], "point")
    if len(scores) == 2:
        return f"{own} against {scores[2 - mover]}"
    *others, last = (f"{score} for player {seat}" for seat, score in enumerate(scores, 1) if seat != mover)
    return f"{own}, against {', '.join(others)} and {last}"
