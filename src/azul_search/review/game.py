"""Walks through a game, looks again where a verdict is in doubt, and adds up what each player lost and was dealt."""

from collections.abc import Callable
from contextlib import suppress
from math import hypot
from typing import Unpack

from msgspec.structs import replace

from azul_core import AzulError, Game, Move
from azul_search.clock import Stop
from azul_search.engine import Engine
from azul_search.limits import Limits, NamedLimits, check_limits
from azul_search.review.analyst import Analyst, Stopped, analyst_for
from azul_search.review.credit import accuracy, turning_points
from azul_search.review.deals import before_first_deal, luck
from azul_search.review.moves import Judgement, doubt, explained, first_look, is_only_good, second_look
from azul_search.review.players import named_move
from azul_search.review.results import VERDICTS, GraphPoint, JudgedDeal, JudgedMove, PlayerSummary, Review
from azul_search.review.wording import seat_names
from azul_search.rollouts.luck import Luck

SECOND_LOOKS = 0.42  # for each move, at most


def review(
    game: Game,
    limits: Limits | None = None,
    *,
    engine: Engine | None = None,
    threads: int = 1,
    seed: int = 0,
    stop: Stop | None = None,
    progress: Callable[[int, int], None] | None = None,
    **named: Unpack[NamedLimits],
) -> Review:
    """Judges each move and deal of a game.

    `limits` hold for each search of a first look at a move, and a verdict that is in doubt gets four times as much.
    `progress` is called once for each of the game's steps, with the work done so far and its total, in steps. Once
    `stop` is set, the review returns what it has finished.
    """
    if not isinstance(game, Game):
        raise AzulError("bad_request", "/game", f"game must be a Game, such as Game.load(path), not {game!r:.60}")
    walk = _Walk(game, analyst_for(check_limits(limits, named), engine, stop, threads, seed), progress)
    complete = False
    with suppress(Stopped):
        walk.look_at_every_step()
        walk.look_again()
        walk.explain()
        complete = True
    names = seat_names(game)
    moves = [named_move(judgement.move, names) for judgement in walk.moves.values()]
    wins = walk.wins()
    deals = [
        JudgedDeal(
            step=index - 1 if index else None,
            round=game.positions()[index].round,
            wins=wins[index],
            luck=found.gained,
            luck_error=found.errors,
        )
        for index, found in walk.lucks.items()
        if index in wins
    ]
    return Review(
        moves=tuple(moves),
        deals=tuple(deals),
        players=tuple(_summary(game, seat, moves, deals) for seat in range(1, game.start.player_count + 1)),
        graph=tuple(GraphPoint(position=index, wins=wins[index]) for index in sorted(wins)),
        complete=complete,
        turning_points=turning_points(moves),
    )


class _Walk:
    """Its findings are by the index of a position: the one before a move, or the one after a deal."""

    def __init__(self, game: Game, analyst: Analyst, progress: Callable[[int, int], None] | None) -> None:
        self._game, self._analyst, self._progress = game, analyst, progress
        self.moves: dict[int, Judgement] = {}
        self.lucks: dict[int, Luck] = {}
        self._final_wins: dict[int, tuple[float, ...]] = {}
        self._reported = 0

    def look_at_every_step(self) -> None:
        analyst, steps, positions = self._analyst, self._game.steps, self._game.positions()
        if undealt := before_first_deal(self._game.start):
            self.lucks[0] = luck(analyst, undealt, self._game.start)
        for index, step in enumerate(steps):
            if isinstance(step, Move):
                self.moves[index] = first_look(analyst, positions[index], step, index)
            else:
                self.lucks[index + 1] = luck(analyst, positions[index], positions[index + 1])
            self._report((index + 1) / len(steps) / 3)
        if len(steps) in self.lucks:  # the record ends on a deal, so no move has valued it
            self._final_wins[len(steps)] = analyst.search(positions[-1]).moves[0].wins

    def look_again(self) -> None:
        limits = self._analyst.limits
        doubtful = sorted((each.move for each in self.moves.values() if doubt(each.move)), key=doubt, reverse=True)
        # A depth by itself gives a second look no more to go on.
        due = doubtful[: max(2, round(SECOND_LOOKS * len(self.moves)))] if limits.time_ms or limits.nodes else []
        for count, judged in enumerate(due, 1):
            self.moves[judged.step] = second_look(self._analyst, self._game.positions()[judged.step], judged)
            self._report((1 + count / len(due)) / 3)

    def explain(self) -> None:
        positions = self._game.positions()
        for count, (step, (judged, wins)) in enumerate(self.moves.items(), 1):
            judged = replace(judged, only_good=is_only_good(self._analyst, positions[step], judged))
            self.moves[step] = Judgement(explained(self._analyst, positions[step], judged), wins)
            self._report((2 + count / len(self.moves)) / 3)
        self._report(1)

    def wins(self) -> dict[int, tuple[float, ...]]:
        before = {index: judgement.wins_before for index, judgement in self.moves.items()}
        return before | {index + 1: judgement.move.wins for index, judgement in self.moves.items()} | self._final_wins

    def _report(self, share: float) -> None:
        total = len(self._game.steps)
        while self._progress is not None and self._reported < int(share * total + 0.5):
            self._reported += 1
            self._progress(self._reported, total)


def _summary(game: Game, seat: int, moves: list[JudgedMove], deals: list[JudgedDeal]) -> PlayerSummary:
    own = [move for move in moves if move.seat == seat]
    return PlayerSummary(
        seat=seat,
        name=seat_names(game)[seat - 1],
        moves=len(own),
        accuracy=accuracy(own),
        verdicts={verdict: sum(move.verdict == verdict for move in own) for verdict in VERDICTS},
        loss=round(sum((move.loss for move in own), 0.0), 4),
        loss_error=round(hypot(*(move.loss_error for move in own)), 4),
        points_lost=round(sum((move.points_lost for move in own), 0.0), 2),
        points_lost_error=round(hypot(*(move.points_lost_error for move in own)), 2),
        luck=round(sum((deal.luck[seat - 1] for deal in deals), 0.0), 4),
        luck_error=round(hypot(*(deal.luck_error[seat - 1] for deal in deals)), 4),
    )
