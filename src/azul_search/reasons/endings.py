"""Whether a move ends the round or the game, and with what scores."""

from collections.abc import Iterator, Sequence

from azul_search.reasons.plies import Ply, counted
from azul_search.results import Candidate


def reasons(plies: Sequence[Ply], candidate: Candidate) -> Iterator[str]:
    first, last = plies[0], plies[-1]
    if not first.closes_round and first.after.last_round and not first.before.last_round:
        yield "Makes this the last round"
    if last.closes_round and (last is first or not _is_unlikely(last, first.seat, candidate.win)):
        what = "game" if last.after.phase == "over" else "round"
        scores = _scores(last.after.scores, first.seat)
        yield f"Ends the {what} with {scores}" if last is first else f"Expects to end the {what} with {scores}"
    if candidate.kingmaker:
        yield f"The win hangs on a choice by player {candidate.kingmaker}, who by then cannot win"


def _is_unlikely(last: Ply, mover: int, win: float) -> bool:
    """A line of each player's likeliest move may still end the game in the less likely way."""
    result = last.after.result
    return result is not None and abs(result.share_of(mover) - win) > 0.5


def _scores(scores: Sequence[int], mover: int) -> str:
    own = counted(scores[mover - 1], "point")
    if len(scores) == 2:
        return f"{own} against {scores[2 - mover]}"
    *others, last = (f"{score} for player {seat}" for seat, score in enumerate(scores, 1) if seat != mover)
    return f"{own}, against {', '.join(others)} and {last}"
