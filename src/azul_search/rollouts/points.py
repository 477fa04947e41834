"""Where the points of played-out games come from. Everything is by seat."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from azul_core import Move, Position
from azul_core.position import BONUSES
from azul_search.results import Points, Reached

# The 16-bit numbers of one seat's ledger, as ledger.pxd lays them out.
SCORE, FLOORS = 0, 1
ROWS, COLUMNS, FULL_COLOURS, SPACES = slice(2, 7), slice(7, 12), slice(12, 17), slice(17, 42)
_WIDTH = SPACES.stop


class RoundScore(NamedTuple):
    """What one seat scores in the round of the move that is asked about."""

    tiles: int
    floor: int  # what it really takes, as a score stops at 0
    lines: tuple[int, ...]  # whose tile reaches the wall


class RoundEnd(NamedTuple):
    untiled: Position  # after the last move, before the scoring
    after: Position
    scores: tuple[RoundScore, ...]


def round_end(position: Position, line: Sequence[Move]) -> RoundEnd:
    """A line that stops short is scored as if the round ended there."""
    before = position
    for move in line[:-1]:
        before = before.play(move)
    untiled, scores = before._play_untiled(line[-1]), []
    for seat, (first, last) in enumerate(zip(position.scores, untiled.scores, strict=True), 1):
        tally = untiled.tally(seat)
        tiled = last + sum(placement.points for placement in tally.placements)
        walls = enumerate(zip(position.boards[seat - 1].wall, untiled.boards[seat - 1].wall, strict=True), 1)
        lines = [row for row, (old, new) in walls if old != new] + [
            each.line for each in tally.placements if each.column
        ]
        scores.append(RoundScore(tiled - first, tiled + tally.bonus * tally.ends_game - tally.score, tuple(lines)))
    return RoundEnd(untiled, before.play(line[-1]), tuple(scores))


def average(values: Sequence[float]) -> float:
    """`statistics` would slow every start."""
    return sum(values) / len(values)


def mean_ledgers(games: Iterable[bytes], players: int) -> list[list[float]]:
    numbers, stride = memoryview(b"".join(games)).cast("h"), players * _WIDTH
    means = [sum(numbers[column::stride]) * stride / len(numbers) for column in range(stride)]
    return [means[start : start + _WIDTH] for start in range(0, stride, _WIDTH)]


def points_of(score: int, ledger: Sequence[float], floor_now: float, luck: float = 0) -> Points:
    """`ledger` starts after this round. `luck` is taken from the tiles, as the largest part."""
    rows, columns, colours = (
        BONUSES[kind] * sum(ledger[part])
        for kind, part in (("row", ROWS), ("column", COLUMNS), ("colour", FULL_COLOURS))
    )
    floors = 0.0 - floor_now - ledger[FLOORS]
    return Points(
        score, ledger[SCORE] - luck - score - floors - rows - columns - colours, floors, rows, columns, colours
    )


def reached_of(ledger: Sequence[float]) -> Reached:
    spaces = ledger[SPACES]
    return Reached(
        wall=tuple([tuple(spaces[start : start + 5]) for start in range(0, len(spaces), 5)]),
        rows=tuple(ledger[ROWS]),
        columns=tuple(ledger[COLUMNS]),
        colours=tuple(ledger[FULL_COLOURS]),
    )


class PlayedGame(NamedTuple):
    floors_now: tuple[int, ...]
    luck: tuple[float, ...]  # in the margins
    ledgers: bytes


def summed_up(position: Position, games: Sequence[PlayedGame]) -> tuple[tuple[Points, ...], tuple[Reached, ...]]:
    """Half of a margin's luck counts as the seat's own, so the scores of 2 players differ by just their margin."""
    ledgers = mean_ledgers([game.ledgers for game in games], position.player_count)
    floors = map(average, zip(*[game.floors_now for game in games], strict=True))
    lucks = [average(each) / 2 for each in zip(*[game.luck for game in games], strict=True)]
    return tuple(map(points_of, position.scores, ledgers, floors, lucks)), tuple(map(reached_of, ledgers))
