"""Whether a move ends the round or the game, and with what scores."""

from collections.abc import Iterator, Sequence

from azul_search.reasons.plies import Ply, counted


def reasons(plies: Sequence[Ply], kingmaker: int | None = None) -> Iterator[str]:
    first, last = plies[0], plies[-1]
    if not first.closes_round and first.after.last_round and not first.before.last_round:
        yield "Makes this the last round"
    if last.closes_round:
        what = "game" if last.after.phase == "over" else "round"
        own, others = last.after.scores[first.seat - 1], list(last.after.scores)
        del others[first.seat - 1]
        scores = f"{counted(own, 'point')} against {', '.join(map(str, others))}"
        yield f"Ends the {what} with {scores}" if last is first else f"Expects to end the {what} with {scores}"
    if kingmaker:
        yield f"The win hangs on a choice by player {kingmaker}, who cannot win"
