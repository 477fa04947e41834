"""Positions and moves for a person at a terminal."""

from collections.abc import Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from azul_core import Position
from azul_core.machine.files import printable
from azul_search import Candidate, Comparison, Hint, explain
from azul_search.reasons.plies import counted
from azul_search.uncertainty import shown_margin, shown_win

TILE_STYLES = {
    "B": "bold color(231) on color(26)",
    "Y": "bold color(16) on color(220)",
    "R": "bold color(231) on color(160)",
    "K": "bold color(231) on color(238)",
    "W": "bold color(16) on color(195)",
    "1": "bold reverse",  # the first-player marker
}
DECIDED = 0.02  # a win chance this near 0 or 1 is not worth more thought
_FULL_WALL = Position.from_dict({"factories": [""], "players": [{"wall": ["xxxxx"] * 5}, {}]}).boards[0].wall


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is. It drops colour in a pipe and under NO_COLOR."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(figure: str) -> str:
    """For a terminal that has no sign for plus or minus."""
    return figure.replace("±", "+/-") if console().options.ascii_only else figure


def tiles(letters: str) -> Text:
    """Two columns a tile. A dot or a small letter is an empty space."""
    return Text.assemble(*((f"{letter} ", TILE_STYLES.get(letter, "dim")) for letter in letters))


def draw_position(position: Position, names: Sequence[str] | None = None) -> RenderableType:
    """The table, each board, and the bag and lid."""
    fields = position.to_dict()
    labels = [printable(name) for name in names] if names else [f"Player {n + 1}" for n in range(position.player_count)]
    boards = [_board(position, fields["players"][index], index + 1, label) for index, label in enumerate(labels)]
    return Group(
        Text(_heading(position, labels), style="bold"),
        Text(),
        *_table(fields),
        Text(),
        Columns(boards, padding=(1, 4)),
        Text(),
        Text(f"Bag {_counts(fields['bag'])}   Lid {_counts(fields['lid'])}", style="dim"),
    )


def draw_hint(
    position: Position, hint: Hint, reasons: bool = True, labels: Sequence[str] | None = None
) -> RenderableType:
    """A hint's moves, and how far its search got."""
    why = [explain(position, candidate) for candidate in hint.moves] if reasons else None
    played = any(each.games for each in hint.moves)
    notes = [Text(f"{_effort(hint)} in {hint.time_ms:,.0f} ms.", style="dim")]
    errors = "" if hint.exact else ", with one standard error"
    notes.append(Text(f"Win chance and margin are Player {hint.seat}'s{errors}.", style="dim"))
    if played and (unplayed := [str(each.move) for each in hint.moves if not each.games]):
        notes.append(Text(f"With no game, and so valued by a search: {', '.join(unplayed)}.", style="dim"))
    if hint.too_close:
        more = "More time, or `azul rollout`,"
        if hint.algorithm == "rollout":
            more = "More games" if played else "More time"
        verdict = f"{hint.moves[0].move} and {hint.moves[1].move} are too close to call."
        advice = (
            ""
            if position.last_round or not DECIDED < hint.moves[0].win < 1 - DECIDED
            else f" {more} may tell them apart."
        )
        notes.insert(0, Text.assemble((verdict, "bold"), advice))
    return Group(move_table(position, hint.moves, why, labels), Text(), *notes)


def draw_comparison(comparison: Comparison, indent: int = 0) -> RenderableType:
    heading = Text(f"With {comparison.better} rather than {comparison.worse}:", "bold")
    items = Table.grid(padding=(0, 1))
    for sentence in comparison.sentences:
        items.add_row("-", Text(printable(sentence)))
    return Padding(Group(heading, items), (0, 0, 0, indent), expand=False)


def _effort(hint: Hint) -> str:
    if hint.algorithm == "rollout":
        if games := sum(each.games or 0 for each in hint.moves):
            return f"Rolled out: {counted(games, 'game')}"
        return "Nothing to roll out: proved to the end of the game" if hint.exact else "No game was played: searched"
    if hint.exact:
        reach = "Proved to the end of the game"
    else:
        reach = "Searched to the end of the round" if hint.round_solved else f"Depth {hint.depth}"
    return f"{reach}: {counted(hint.nodes, 'playout' if hint.algorithm == 'mcts' else 'node')}"


def move_table(
    position: Position,
    candidates: Sequence[Candidate],
    reasons: Sequence[Sequence[str]] | None = None,
    labels: Sequence[str] | None = None,
) -> RenderableType:
    """Each move in words, with its win chance, margin, expected line and reasons. `labels` replace the ranks."""
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(style="dim", no_wrap=True)
    table.add_column("Move", no_wrap=True)
    table.add_column("Win", justify="right", no_wrap=True)
    table.add_column("Margin", justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for index, candidate in enumerate(candidates):
        words = Text(position.describe(candidate.move))
        words.stylize("bold")
        for reason in reasons[index] if reasons else ():
            words.append(f"\n- {reason}")
        if candidate.games:
            words.append(f"\n{counted(candidate.games, 'game')}", style="dim")
        if len(candidate.pv) > 1:
            words.append(f"\nLine: {' '.join(map(str, candidate.pv))}", style="dim")
        table.add_row(
            labels[index] if labels else str(index + 1),
            Text.assemble((str(candidate.move), TILE_STYLES.get(candidate.move.colour or "", "bold"))),
            plain(shown_win(candidate.win, candidate.win_error)),
            plain(shown_margin(candidate.margin, candidate.margin_error)),
            words,
        )
    return table


def _heading(position: Position, labels: Sequence[str]) -> str:
    if position.result is not None:
        winners = [labels[seat - 1] for seat in position.result.winners]
        return f"Game over: {' and '.join(winners)} {'wins' if len(winners) == 1 else 'share the win'}"
    task = {"draft": "to move", "tiling": "to place a tile", "deal": "starts after the deal"}[position.phase]
    last = " (the last)" if position.last_round and position.phase != "deal" else ""
    wall = ", gray wall" if position.variant == "gray" else ""
    return f"Round {position.round}{last}{wall}: {labels[position.to_move - 1]} {task}"


def _table(fields: dict[str, Any]) -> list[RenderableType]:
    factories = [
        Text.assemble(f"{number}: ", tiles(letters.ljust(4, ".")))
        for number, letters in enumerate(fields["factories"], 1)
    ]
    center = ("1" if fields["marker"] == "center" else "") + fields["center"]
    return [Columns(factories, padding=(0, 2)), Text.assemble("C: ", tiles(center or "."))]


def _board(position: Position, board: dict[str, Any], seat: int, label: str) -> Text:
    playing = position.phase in ("draft", "tiling")
    text = Text()
    text.append(
        f"{label}: {board['score']}", style="bold underline" if playing and seat == position.to_move else "bold"
    )
    if playing:
        text.append(f" ({position.projected()[seat - 1]} if scored now)", style="dim")
    for number, (line, row) in enumerate(zip(board["lines"], board["wall"], strict=True), 1):
        if position.variant == "standard":
            row = "".join(tile if tile in row else tile.lower() for tile in _FULL_WALL[number - 1])
        text += Text.assemble(f"\n{number} ", tiles(line.rjust(number, ".").rjust(5)), "| ", tiles(row))
    floor = ("1" if position.marker == seat else "") + board["floor"]
    return text + Text.assemble("\nF ", tiles(floor.ljust(7, ".")))


def _counts(counts: dict[str, int]) -> str:
    return " ".join(f"{colour}{count}" for colour, count in counts.items())
