"""A review for a person at a terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from azul_core import Game
from azul_core.machine.files import printable
from azul_search.cli.drawing import positions as drawing
from azul_search.reasons.plies import counted
from azul_search.review import JudgedMove, Review, wording
from azul_search.review.profiles import kind_label
from azul_search.review.results import VERDICTS
from azul_search.review.text_graph import AXIS_WIDTH, draw_graph
from azul_search.review.wording import percent, signed_percent
from azul_search.uncertainty import shown_win

_STYLES = {"best": "green", "good": "", "inaccuracy": "yellow", "mistake": "color(208)", "blunder": "bold red"}
_SEAT_STYLES = ("blue", "yellow", "green", "magenta")
_NAME_WIDTH = 20


def print_report(game: Game, review: Review) -> None:
    console = drawing.console()
    names = wording.names(review)
    _print_lead(console, game, review, names)
    for number, deal, moves in wording.rounds(review):
        luck = f"  {drawing.plain(wording.luck_of(deal, review))}" if deal else ""
        console.print(Text.assemble((f"Round {number}", "bold"), luck))
        console.print(_move_table(moves, names), "")
    if len(review.graph) > 1:
        _print_graphs(console, review, names)
    console.print(_summary_table(review, names))
    if not review.complete:
        console.print(f"The review was stopped after {counted(len(review.moves), 'move')}.")


def _within(figure: str, error: float, unit: float = 0.01) -> str:
    return drawing.plain(wording.give_or_take(figure, error, unit))


def _table(left: list[str], right: list[str]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in left:
        table.add_column(header, no_wrap=True, max_width=_NAME_WIDTH, overflow="crop")
    for header in right:
        table.add_column(header, justify="right")
    return table


def _move_table(moves: list[tuple[int, JudgedMove]], names: list[str]) -> Table:
    table = _table(["  #", "Player", "Move ", "Verdict   ", "Best"], [" Win", "Lost", "Points"])
    for number, move in moves:
        bettered = move.best != move.move
        table.add_row(
            f"{number:>3}",
            names[move.seat - 1],
            Text(f"{move.move}{wording.mark_of(move)}", _STYLES[move.verdict]),
            Text(move.verdict, _STYLES[move.verdict]),
            str(move.best) if bettered else "",
            percent(move.win),
            _within(percent(move.loss), move.loss_error) if bettered else "",
            f"{move.points_lost:.1f}" if bettered else "",
        )
    return table


def _print_lead(console: Console, game: Game, review: Review, names: list[str]) -> None:
    console.print(wording.outcome(game, review), style="bold")
    figures = (f"{name} {wording.accuracy_of(player)}" for name, player in zip(names, review.players, strict=True))
    console.print(f"Accuracy: {', '.join(figures)}\n")
    if review.turning_points:
        console.print("Turning points", style="bold")
    for number, move in wording.turning_points(review):
        where = f"Move {number}, {names[move.seat - 1]}, in round {move.round}: "
        verdict = Text(move.verdict + kind_label(move), _STYLES[move.verdict])
        console.print(Text.assemble(where, verdict, f". It gives away {wording.cost(move)}."))
        print_choices(console, move)
        console.print()
    if found := [(number, move) for number, move in enumerate(review.moves, 1) if move.only_good]:
        console.print("Well found: the only good move", style="bold")
        for number, move in found:
            console.print(f"Move {number}, {names[move.seat - 1]}: {wording.mid_sentence(move.text)} ({move.move})")
        console.print()


def print_choices(console: Console, move: JudgedMove) -> None:
    """The played move, unless it is the best, and the best one: with their comparison, or else each one's reasons."""
    played = "Played", move.move, move.text, shown_win(move.win, move.win_error), move.reasons
    best = "Best  ", move.best, move.best_text, shown_win(move.best_win, move.best_win_error), move.best_reasons
    for label, code, text, win, reasons in [best] if move.move == move.best else [played, best]:
        console.print(Text.assemble(f"  {label}  {text}  ", (f"{code}, {drawing.plain(win)} to win", "dim")))
        for reason in () if move.comparison and move.comparison.differences else reasons:
            console.print(Padding(f"- {printable(reason)}", (0, 0, 0, 4), style="dim", expand=False))
    if move.comparison:
        console.print(drawing.draw_comparison(move.comparison, indent=2))


def _print_graphs(console: Console, review: Review, names: list[str]) -> None:
    # With two players one graph tells both chances.
    seats, height = ([1], 9) if len(names) == 2 else (range(1, len(names) + 1), 5)
    for seat in seats:
        console.print(f"Win chance of {names[seat - 1]}", style="bold")
        *rows, ruler = draw_graph(
            review, seat, width=console.width, height=height, ascii_only=console.options.ascii_only
        )
        for row in rows:
            console.print(Text.assemble((row[:AXIS_WIDTH], "dim"), (row[AXIS_WIDTH:], _SEAT_STYLES[seat - 1])))
        console.print(ruler, "\n", style="dim", sep="")


def _summary_table(review: Review, names: list[str]) -> Table:
    table = _table([""], [name[:_NAME_WIDTH] for name in names])
    table.add_row("Accuracy", *map(wording.accuracy_of, review.players))
    for verdict in VERDICTS:
        counts = (str(player.verdicts[verdict]) for player in review.players)
        table.add_row(Text(verdict.capitalize(), _STYLES[verdict]), *counts)
    table.add_row("Win chance lost", *(_within(percent(player.loss), player.loss_error) for player in review.players))
    table.add_row(
        "Points lost", *(_within(f"{player.points_lost:.0f}", player.points_lost_error, 1) for player in review.players)
    )
    table.add_row(
        "Luck of the deals", *(_within(signed_percent(player.luck), player.luck_error) for player in review.players)
    )
    return table
