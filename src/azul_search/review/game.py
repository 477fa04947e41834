"""Walks through a game, and adds up what each player lost and was dealt."""

from collections.abc import Callable
from contextlib import suppress

from azul_core import AzulError, Game, Move
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import Limits
from azul_search.review.analyst import Analyst, Stopped
from azul_search.review.deals import before_first_deal, luck
from azul_search.review.moves import judge_move
from azul_search.review.results import VERDICTS, GraphPoint, JudgedDeal, JudgedMove, PlayerSummary, Review

# A move takes two searches at most and a deal three, so 60 moves and 6 deals take (120 + 18) * 90 ms = 12.4 s at most.
DEFAULT_TIME_MS = 90


def review(
    game: Game,
    limits: Limits | None = None,
    *,
    engine: Engine | None = None,
    threads: int = 1,
    seed: int = 0,
    stop: Stop | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Judges each move and deal of a game.

    `limits` hold for each search, of which a move takes two at most. `progress` is called with the steps done
    and their total. Once `stop` is set, the review returns what it has finished.
    """
    engine, stop = Engine() if engine is None else engine, Stop() if stop is None else stop
    analyst = Analyst(engine, _finite(limits), stop, threads, seed)
    positions = game.positions()
    moves: list[JudgedMove] = []
    lucks: dict[int, tuple[float, ...]] = {}  # by the index of the dealt position
    wins: dict[int, tuple[float, ...]] = {}  # by the index of the position
    complete = False
    with suppress(Stopped):
        if undealt := before_first_deal(game.start):
            lucks[0] = luck(analyst, undealt, game.start)
        for index, step in enumerate(game.steps):
            if isinstance(step, Move):
                judged, before = judge_move(analyst, positions[index], step, index)
                moves.append(judged)
                wins.setdefault(index, before)
                wins[index + 1] = judged.wins
            else:
                lucks[index + 1] = luck(analyst, positions[index], positions[index + 1])
            if progress is not None:
                progress(index + 1, len(game.steps))
        last = len(game.steps)
        if last in lucks:  # the record ends on a deal, so no move has valued it
            wins[last] = analyst.search(positions[last]).moves[0].wins
        complete = True
    deals = [
        JudgedDeal(step=index - 1 if index else None, round=positions[index].round, wins=wins[index], luck=gained)
        for index, gained in lucks.items()
        if index in wins
    ]
    return Review(
        moves=tuple(moves),
        deals=tuple(deals),
        players=tuple(_summary(game, seat, moves, deals) for seat in range(1, game.start.player_count + 1)),
        graph=tuple(GraphPoint(position=index, wins=wins[index]) for index in sorted(wins)),
        complete=complete,
    )


def _finite(limits: Limits | None) -> Limits:
    if limits and limits.infinite:
        raise AzulError("bad_request", "/infinite", "A review cannot be infinite: it would never leave the first move.")
    if limits is None or (limits.time_ms, limits.nodes, limits.depth) == (None, None, None):
        return Limits(time_ms=DEFAULT_TIME_MS)
    return limits


def _summary(game: Game, seat: int, moves: list[JudgedMove], deals: list[JudgedDeal]) -> PlayerSummary:
    own = [move for move in moves if move.seat == seat]
    return PlayerSummary(
        seat=seat,
        name=(game.names and game.names[seat - 1]) or f"Player {seat}",
        moves=len(own),
        verdicts={verdict: sum(move.verdict == verdict for move in own) for verdict in VERDICTS},
        loss=round(sum((move.loss for move in own), 0.0), 4),
        points_lost=round(sum((move.points_lost for move in own), 0.0), 2),
        luck=round(sum((deal.luck[seat - 1] for deal in deals), 0.0), 4),
    )
