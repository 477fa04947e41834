"""A player's many games, for a person at a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from azul_core.machine.files import printable
from azul_search.cli.drawing import positions as drawing
from azul_search.cli.drawing.review import print_choices
from azul_search.review import Profile, Review
from azul_search.review.profiles import Losses, costliest, headline, kind_label
from azul_search.review.wording import percent

_BAR_WIDTH = 10
_LABEL_WIDTH = 32
_WORST_SHOWN = 3


def print_profile(profile: Profile, reviews: Sequence[Review], titles: Sequence[str]) -> None:
    console = drawing.console()
    games = [f"{titles[int(each.key)]} {each.label}" for each in profile.games]
    _print_losses(console, "By game", profile.games, games)
    if worst := costliest(reviews, profile.player)[:_WORST_SHOWN]:
        console.print("The costliest moves", style="bold")
    for index, number, move in worst:
        console.print(printable(f"{titles[index]}, move {number}: {move.verdict}{kind_label(move)}"))
        print_choices(console, move)
        console.print()
    _print_losses(console, "By round", profile.rounds, [each.label for each in profile.rounds])
    _print_losses(console, "By kind of mistake", profile.kinds, [each.label for each in profile.kinds])
    console.print(drawing.plain(printable(headline(profile))), style="bold")
    console.print(", ".join(f"{count} {verdict}" for verdict, count in profile.verdicts.items()))
    if profile.trend:
        console.print(drawing.plain(profile.trend.text))


def _print_losses(console: Console, title: str, rows: Sequence[Losses], labels: Sequence[str]) -> None:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(Text(title, "bold not dim"), max_width=_LABEL_WIDTH, overflow="fold")
    for header in ("Mistakes", "Points", "Share", "Loss a move"):
        table.add_column(header, justify="right", no_wrap=True)
    table.add_column(no_wrap=True, overflow="crop")
    most = max((each.loss for each in rows), default=0) or 1
    block = "#" if console.options.ascii_only else "█"
    for each, label in zip(rows, labels, strict=True):
        bar = Text(block * round(_BAR_WIDTH * each.loss / most), "blue")
        figures = str(each.mistakes), f"{each.points_lost:.2f}", percent(each.share), drawing.plain(each.text)
        table.add_row(printable(label), *figures, bar)
    console.print(table, "")
