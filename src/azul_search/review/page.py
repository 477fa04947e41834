"""A review as one HTML page that loads nothing and runs no script."""

from html import escape
from importlib.resources import files

from azul_core import Game, Move, Position
from azul_core.machine.files import printable
from azul_search.reasons.plies import counted
from azul_search.review import wording
from azul_search.review.page_figures import draw_graph, draw_position
from azul_search.review.profiles import kind_label
from azul_search.review.results import JudgedMove, PlayerSummary, Review, Verdict
from azul_search.review.wording import MARKS, give_or_take, percent, signed_percent
from azul_search.uncertainty import shown_margin, shown_win


def render_page(game: Game, review: Review) -> str:
    names = [escape(name) for name in wording.names(review)]
    positions = game.positions()
    title = " v ".join(names)
    parts = [
        f"<header><p class='kicker'>Azul game review</p><h1>{title}</h1>",
        f"<p>{escape(wording.outcome(game, review))}</p>",
        ""
        if review.complete
        else f"<p class='note'>The review was stopped after {counted(len(review.moves), 'move')}.</p>",
        "</header><div class='cards'>",
        *(_card(player, name) for player, name in zip(review.players, names, strict=True)),
        "</div>",
        _turning_points(review, names),
        _well_found(review, names),
    ]
    if len(review.graph) > 1:
        parts += [
            "<section><h2>Win chance</h2>",
            draw_graph(review, names),
            "<p class='note'>Each band's height is that player's chance. Dots mark errors. "
            "Click a dot to go to its move, and a move to see its reasons.</p></section>",
        ]
    for number, deal, moves in wording.rounds(review):
        parts += [
            f"<section><h2>Round {number}</h2>",
            f"<p class='note'>{escape(wording.luck_of(deal, review))}</p>" if deal else "",
            "<div class='row head'><span>#</span><span>Player</span><span>Move</span><span>Verdict</span>"
            "<span>Best</span><span>Win</span><span>Lost</span><span>Points</span></div>",
            *(_move(n, move, positions[move.step], names) for n, move in moves),
            "</section>",
        ]
    return document(f"{title}: Azul game review", parts)


def document(title: str, parts: list[str]) -> str:
    """The title and the parts come escaped."""
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    body = "\n".join(filter(None, parts))
    return (
        "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>\n"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
        f"<title>{title}</title>\n<style>\n{style}</style></head>\n"
        f"<body><main>\n{body}\n</main></body></html>\n"
    )


def verdict_bar(counts: dict[Verdict, int]) -> str:
    bar = "".join(f"<i class='{verdict}' style='flex:{count}'></i>" for verdict, count in counts.items() if count)
    legend = "".join(f"<li class='{verdict}'><b>{count}</b> {verdict}</li>" for verdict, count in counts.items())
    return f"<div class='bar'>{bar}</div><ul>{legend}</ul>"


def _card(player: PlayerSummary, name: str) -> str:
    points = give_or_take(f"{player.points_lost:.0f}", player.points_lost_error, 1)
    return (
        f"<section class='card seat{player.seat}'><h2><i class='swatch'></i>{name}</h2><dl>"
        f"<div><dt>Accuracy</dt><dd>{wording.accuracy_of(player)}</dd></div>"
        f"<div><dt>Win chance lost</dt><dd>{give_or_take(percent(player.loss), player.loss_error)}</dd></div>"
        f"<div><dt>Points lost</dt><dd>{points}</dd></div>"
        f"<div><dt>Luck of the deals</dt><dd>{give_or_take(signed_percent(player.luck), player.luck_error)}</dd></div>"
        f"</dl>{verdict_bar(player.verdicts)}</section>"
    )


def _turning_points(review: Review, names: list[str]) -> str:
    items = "".join(
        f"<div class='turn'><h3><a href='#move-{number}'>Move {number}</a>, {names[move.seat - 1]}: "
        f"<b class='verdict {move.verdict}'>{move.verdict}</b>{kind_label(move)}</h3>"
        f"<p>Played: {wording.mid_sentence(move.text)}. It gives away {wording.cost(move)}. "
        f"{escape(wording.expected_reply(move, review))}</p>"
        f"<p><b>Better: {wording.mid_sentence(move.best_text)}.</b></p>{_why(move)}</div>"
        for number, move in wording.turning_points(review)
    )
    return items and f"<section><h2>Turning points</h2>{items}</section>"


def _well_found(review: Review, names: list[str]) -> str:
    items = "".join(
        f"<p><a href='#move-{number}'>Move {number}</a>, {names[move.seat - 1]}: {wording.mid_sentence(move.text)}</p>"
        for number, move in enumerate(review.moves, 1)
        if move.only_good
    )
    return items and f"<section><h2>Well found: the only good move</h2>{items}</section>"


def _why(move: JudgedMove) -> str:
    if not move.comparison:
        return ""
    items = "".join(f"<li>{escape(printable(sentence))}</li>" for sentence in move.comparison.sentences)
    return f"<div class='why'><p class='kicker'>With the better move</p><ul>{items}</ul></div>"


def _move(number: int, move: JudgedMove, position: Position, names: list[str]) -> str:
    bettered = move.best != move.move
    cells = [
        f"<span class='note'>{number}</span>",
        f"<span class='who seat{move.seat}'><i class='swatch'></i>{names[move.seat - 1]}</span>",
        f"<span><code>{move.move}{wording.mark_of(move)}</code></span>",
        f"<span><b class='verdict {move.verdict}'>{move.verdict}</b></span>",
        f"<span><code>{move.best if bettered else ''}</code></span>",
        f"<span>{percent(move.win)}</span>",
        f"<span>{give_or_take(percent(move.loss), move.loss_error) if bettered else ''}</span>",
        f"<span>{f'{move.points_lost:.1f}' if bettered else ''}</span>",
    ]
    return (
        f"<details id='move-{number}'{' open' if move.verdict in ('mistake', 'blunder') else ''}>"
        f"<summary class='row'>{''.join(cells)}</summary>{move_details(move, position, names)}</details>"
    )


def move_details(move: JudgedMove, position: Position, names: list[str]) -> str:
    """The played move and the best one, with the position if the move is marked."""
    options = _option(
        "Played",
        move.text,
        shown_win(move.win, move.win_error),
        shown_margin(move.margin, move.margin_error),
        move.reasons,
        move.pv,
    )
    if move.best != move.move:
        options += _option(
            "Best",
            move.best_text,
            shown_win(move.best_win, move.best_win_error),
            shown_margin(move.best_margin, move.best_margin_error),
            move.best_reasons,
            move.best_pv,
        )
    drawn = draw_position(position, names) if move.verdict in MARKS else ""
    return f"{_why(move)}<div class='options'>{options}</div>{drawn}"


def _option(label: str, text: str, win: str, margin: str, reasons: tuple[str, ...], pv: tuple[Move, ...]) -> str:
    items = "".join(f"<li>{escape(printable(reason))}</li>" for reason in reasons)
    return (
        f"<div><p class='kicker'>{label}: {win} to win, margin {margin}</p><h3>{escape(text)}</h3>"
        f"<ul>{items}</ul><p class='note'>Line: <code>{' '.join(map(str, pv))}</code></p></div>"
    )
