"""A player's many games as one HTML page."""

from collections.abc import Sequence
from html import escape

from azul_core import Position
from azul_core.machine.files import printable
from azul_search.review import wording
from azul_search.review.page import document, move_details, verdict_bar
from azul_search.review.profiles import Losses, Profile, costliest, headline, kind_label
from azul_search.review.results import Review
from azul_search.review.wording import percent

_WORST_SHOWN = 10


def render_profile(profile: Profile, reviews: Sequence[Review], titles: Sequence[str], note: str = "") -> str:
    """`titles` name the reviews' games."""
    player = _text(profile.player)
    games = [f"{titles[int(each.key)]} {each.label}" for each in profile.games]
    parts = [
        f"<header><p class='kicker'>Azul review of many games</p><h1>{player}</h1><p>{_text(headline(profile))}</p>",
        f"<p class='note'>{_text(note)}</p></header>",
        f"<section class='card'><h2>Verdicts</h2>{verdict_bar(profile.verdicts)}</section>",
        _trend(profile, games) if len(profile.games) > 1 else "",
        _bars("By kind of mistake", profile.kinds, [each.label for each in profile.kinds]),
        _bars("By round", profile.rounds, [each.label for each in profile.rounds]),
        "<p class='note aside'>Bars show the win chance lost a move, and their thin lines one standard error. "
        "Points are lost a move too, and still count when a game is decided. "
        "A kind is the leading difference between the played move and the best one.</p>",
        _worst(profile, reviews, titles),
        _bars("By game", profile.games, games),
    ]
    return document(f"{player}: Azul review of many games", parts)


def _text(words: str) -> str:
    return escape(printable(words))


def _scale(rows: Sequence[Losses]) -> float:
    return max((each.loss + each.loss_error for each in rows), default=0) or 1


def _extent(each: Losses, scale: float) -> str:
    """The bar and its error, for the style sheet."""
    ends = {"loss": each.loss, "low": max(each.loss - each.loss_error, 0), "high": each.loss + each.loss_error}
    return ";".join(f"--{name}:{value / scale:.1%}" for name, value in ends.items())


def _bars(title: str, rows: Sequence[Losses], labels: Sequence[str]) -> str:
    scale = _scale(rows)
    lines = "".join(
        f"<tr><th scope='row'>{_text(label)}</th><td><div class='loss' style='{_extent(each, scale)}'></div></td>"
        f"<td>{each.text}</td><td>{percent(each.share)}</td><td>{each.points_lost:.2f}</td>"
        f"<td>{each.mistakes}</td></tr>"
        for each, label in zip(rows, labels, strict=True)
    )
    head = "<td></td><td></td><th>Loss a move</th><th>Share</th><th>Points</th><th>Mistakes</th>"
    return f"<section><h2>{title}</h2><table class='losses'><tr class='head'>{head}</tr>{lines}</table></section>"


def _trend(profile: Profile, labels: Sequence[str]) -> str:
    scale, mean = _scale(profile.games), profile.overall.loss
    columns = "".join(
        f"<div style='{_extent(each, scale)}' title='{_text(label)}: {each.text}'></div>"
        for each, label in zip(profile.games, labels, strict=True)
    )
    ticks = "".join(f"<span class='tick' style='top:{1 - part:.0%}'>{part * scale:.1%}</span>" for part in (0, 0.5, 1))
    return (
        f"<section><h2>Trend</h2><p>{profile.trend.text if profile.trend else 'Too few games for a trend.'}</p>"
        f"<div class='graph columns' role='img' aria-label='The loss a move in each game'>{columns}{ticks}"
        f"<hr style='bottom:{mean / scale:.1%}'></div>"
        "<p class='note'>The loss a move in each game, from the first to the last. The dashed line is the mean.</p>"
        "</section>"
    )


def _worst(profile: Profile, reviews: Sequence[Review], titles: Sequence[str]) -> str:
    moves = []
    for rank, (index, number, move) in enumerate(costliest(reviews, profile.player)[:_WORST_SHOWN]):
        names = [escape(name) for name in wording.names(reviews[index])]
        where = _text(f"{titles[index]}, move {number}, in round {move.round}{kind_label(move)}")
        moves.append(
            f"<details{' open' * (not rank)}><summary class='costly'><span>{where}</span>"
            f"<b class='verdict {move.verdict}'>{move.verdict}</b>"
            f"<span>{wording.give_or_take(percent(move.loss), move.loss_error)}</span></summary>"
            f"{move_details(move, Position.from_line(move.position), names)}</details>"
        )
    return f"<section><h2>The costliest moves</h2>{''.join(moves)}</section>" if moves else ""
