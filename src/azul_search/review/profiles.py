"""Sums up one player over many reviews: the loss a move, its trend, and where it comes from."""

from collections.abc import Callable, Sequence
from math import hypot, sqrt
from typing import Any, Literal

import msgspec

from azul_core import Position
from azul_core.machine.files import printable
from azul_search.reasons.differences import kind_by_lines
from azul_search.reasons.kinds import KIND_NAMES, Kind
from azul_search.reasons.plies import counted
from azul_search.review.json_values import to_json_values
from azul_search.review.players import Player, by_frequency, name_key, names_in, seats_of, under_one_name
from azul_search.review.results import VERDICTS, JudgedMove, Review, Verdict
from azul_search.review.wording import MARKS, shown_loss

TREND_GAMES = 4  # the fewest that have a trend
TREND_ERRORS = 2  # a change counts once it is this many of its errors
_LAST_ROUND = 6  # later ones are rare, and are counted with it
_KIND_LABELS: dict[Any, str] = {**KIND_NAMES, "other": "Other mistakes", "small": "Small losses"}

Games = Sequence[Sequence[JudgedMove]]


class Losses(msgspec.Struct, frozen=True, kw_only=True):
    """What some of a player's moves lost, a move. For a kind of mistake that is a move of all that were played."""

    key: str  # a review's index, a round's number, or a kind
    label: str
    moves: int
    mistakes: int  # inaccuracies and blunders too
    loss: float
    loss_error: float
    points_lost: float
    points_lost_error: float
    share: float  # of all the win chance that the player lost
    text: str  # the loss with its error


class Trend(msgspec.Struct, frozen=True, kw_only=True):
    """The loss a move in the later half of the games, less that in the earlier half."""

    change: float
    change_error: float
    direction: Literal["better", "worse", "unclear"]
    text: str


class Profile(msgspec.Struct, frozen=True, kw_only=True):
    """One player over many games."""

    player: str
    players: tuple[str, ...]  # all who could be asked for, the most frequent first
    overall: Losses
    verdicts: dict[Verdict, int]
    trend: Trend | None
    games: tuple[Losses, ...]
    rounds: tuple[Losses, ...]
    kinds: tuple[Losses, ...]  # they add up to `overall`

    def to_dict(self) -> dict[str, Any]:
        return to_json_values(self)

    def __repr__(self) -> str:
        return f"<Profile: {printable(headline(self))}>"


def profile(reviews: Sequence[Review], player: Player | None = None) -> Profile:
    """The reviews go from the oldest game to the newest. `player` is a name, or all the names of one person, and by
    default the one who is in most games."""
    player, reviews = under_one_name(reviews, player)
    seatings = list(map(names_in, reviews))
    played = {index: moves for index, review in enumerate(reviews) if (moves := moves_of(review, player))}
    games = list(played.values())
    moves = [move for game in games for move in game]
    total = sum(move.loss for move in moves)
    kinds = {id(move): (kind_of(move) or "other") if move.verdict in MARKS else "small" for move in moves}

    def of_round(number: int) -> Losses:
        within = [[move for move in game if min(move.round, _LAST_ROUND) == number] for game in games]
        return _losses(str(number), f"Round {number}{'+' * (number == _LAST_ROUND)}", within, total)

    def of_kind(key: str) -> Losses:
        return _losses(key, _KIND_LABELS[key], games, total, lambda move: kinds[id(move)] == key)

    def of_game(index: int) -> Losses:
        others = [name for name in seatings[index] if name_key(name) != name_key(player)]
        return _losses(str(index), f"v {', '.join(others or [player])}", [played[index]], total)

    return Profile(
        player=player,
        players=tuple(by_frequency(seatings)),
        overall=_losses("all", "All moves", games, total),
        verdicts={verdict: sum(move.verdict == verdict for move in moves) for verdict in VERDICTS},
        trend=_trend(games),
        games=tuple(map(of_game, played)),
        rounds=tuple(map(of_round, sorted({min(move.round, _LAST_ROUND) for move in moves}))),
        kinds=(*sorted(map(of_kind, KIND_NAMES), key=lambda each: -each.loss), of_kind("other"), of_kind("small")),
    )


def moves_of(review: Review, player: str) -> list[JudgedMove]:
    seats = seats_of(review, player)
    return [move for move in review.moves if move.seat in seats]


def kind_of(move: JudgedMove) -> Kind | None:
    if move.comparison:
        return move.comparison.kind
    if not move.position:  # as in the reviews of the first release
        return None
    lines = (move.best, *move.best_pv[1:]), (move.move, *move.pv[1:])
    return kind_by_lines(Position.from_line(move.position), *lines)


def kind_label(move: JudgedMove) -> str:
    """Such as " (the floor)", to follow other words."""
    kind = kind_of(move)
    return f" ({KIND_NAMES[kind].lower()})" if kind else ""


def costliest(reviews: Sequence[Review], player: str) -> list[tuple[int, int, JudgedMove]]:
    """The player's marked moves, each after its review's index and its number in the game."""
    marked = [
        (index, review.moves.index(move) + 1, move)
        for index, review in enumerate(reviews)
        for move in moves_of(review, player)
        if move.verdict in MARKS
    ]
    return sorted(marked, key=lambda each: (-each[2].loss, -each[2].points_lost))


def headline(profile: Profile) -> str:
    overall = profile.overall
    return (
        f"{profile.player} lost {overall.text} in win chance a move, and {overall.points_lost:.1f} ± "
        f"{overall.points_lost_error:.1f} points, over {counted(overall.moves, 'move')} in "
        f"{counted(len(profile.games), 'game')}."
    )


def _losses(
    key: str, label: str, games: Games, total: float, counts: Callable[[JudgedMove], bool] = lambda _: True
) -> Losses:
    own = [move for game in games for move in game if counts(move)]
    loss, loss_error = _mean([[move.loss * counts(move) for move in game] for game in games])
    points, points_error = _mean([[move.points_lost * counts(move) for move in game] for game in games])
    return Losses(
        key=key,
        label=label,
        moves=len(own),
        mistakes=sum(move.verdict in MARKS for move in own),
        loss=round(loss, 5),
        loss_error=round(loss_error, 5),
        points_lost=round(points, 3),
        points_lost_error=round(points_error, 3),
        share=round(sum(move.loss for move in own) / total, 4) if total else 0.0,
        text=shown_loss(loss, loss_error),
    )


def _mean(games: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The mean a move, and its standard error.

    A game's moves go together, so the error is taken between games. A few games may agree by chance, so it is never
    less than that between moves. A single move is as unsure as it is large.
    """
    values = [value for game in games for value in game]
    if len(values) < 2:
        return sum(values, 0.0), sum(values, 0.0)
    mean = sum(values) / len(values)

    def error(deviations: Sequence[float]) -> float:
        count = len(deviations)
        return hypot(*deviations) * sqrt(count / (count - 1)) / len(values) if count > 1 else 0.0

    between_games = error([sum(game) - mean * len(game) for game in games if game])
    return mean, max(between_games, error([value - mean for value in values]))


def _trend(games: Games) -> Trend | None:
    if len(games) < TREND_GAMES:
        return None
    half = len(games) // 2
    earlier, later = (_mean([[move.loss for move in game] for game in part]) for part in (games[:half], games[-half:]))
    change, error = later[0] - earlier[0], hypot(earlier[1], later[1])
    direction: Any = "unclear" if abs(change) <= TREND_ERRORS * error else "better" if change < 0 else "worse"
    opening = "No clear change" if direction == "unclear" else f"Getting {direction}"
    text = (
        f"{opening}: {shown_loss(*earlier)} a move in the first {half} games, {shown_loss(*later)} in the last {half}."
    )
    return Trend(change=round(change, 5), change_error=round(error, 5), direction=direction, text=text)
