"""The engine's findings for the page. Each figure is also `shown` with its error, rounded as in the terminal."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from azul_core import Move, Position
from azul_search import Candidate, Hint
from azul_search.protocol.replies import HintReply
from azul_search.review import JudgedMove, Review
from azul_search.review.json_values import to_json_values
from azul_search.review.wording import give_or_take, percent, signed_percent
from azul_search.uncertainty import shown_margin, shown_win

Reply = dict[str, Any]


def of_hint(position: Position, hint: Hint, reasons: bool) -> Reply:
    reply = to_json_values(HintReply.of(position, hint, reasons))
    for fields, each in zip(reply["moves"], hint.moves, strict=True):
        fields["steps"] = list(_steps(position, each.pv))
        fields["standing"] = _standing(hint, each)
        fields["shown"] = {
            "win": shown_win(each.win, each.win_error),
            "margin": shown_margin(each.margin, each.margin_error),
        }
    return reply


def _steps(position: Position, line: Iterable[Move]) -> Iterator[Reply]:
    for move in line:
        yield {"move": str(move), "seat": position.to_move, "text": position.describe(move)}
        position = position.play(move)


def _standing(hint: Hint, candidate: Candidate) -> str:
    """Beside the first move."""
    first = hint.moves[0]
    if candidate is first:
        return "best"
    if (candidate.win, candidate.margin) == (first.win, first.margin):
        return "equal"
    return "close" if replace(hint, moves=(first, candidate)).too_close else "worse"


def of_move(judged: JudgedMove) -> Reply:
    loss = give_or_take(percent(judged.loss), judged.loss_error)
    shown = {"loss": loss, "points_lost": _points(judged.points_lost, judged.points_lost_error)}
    return to_json_values(judged) | {"shown": shown}


def of_review(review: Review) -> Reply:
    reply = review.to_dict() | {"moves": list(map(of_move, review.moves))}
    for fields, deal in zip(reply["deals"], review.deals, strict=True):
        fields["shown"] = {"luck": list(map(_luck, deal.luck, deal.luck_error))}
    for fields, player in zip(reply["players"], review.players, strict=True):
        points = _points(player.points_lost, player.points_lost_error)
        fields["shown"] = {"points_lost": points, "luck": _luck(player.luck, player.luck_error)}
    return reply


def _points(points: float, error: float) -> str:
    return give_or_take(f"{points:.0f}", error, 1)


def _luck(luck: float, error: float) -> str:
    return give_or_take(signed_percent(luck), error)
