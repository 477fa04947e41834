"""Words and figures that the terminal and the page show alike."""

from collections.abc import Iterator
from math import inf

from azul_core import Game, Position
from azul_core.machine.files import printable
from azul_search.reasons.plies import counted
from azul_search.review.results import JudgedDeal, JudgedMove, PlayerSummary, Review, Verdict

# The chess annotator's marks, for the verdicts that deserve a second look.
MARKS: dict[Verdict, str] = {"inaccuracy": "?!", "mistake": "?", "blunder": "??"}


def mark_of(move: JudgedMove) -> str:
    return "!" if move.only_good else MARKS.get(move.verdict, "")


def percent(chance: float) -> str:
    return f"{round(100 * chance)}%"


def signed_percent(change: float) -> str:
    return f"{round(100 * change):+}%".replace("+0%", "0%")


def give_or_take(figure: str, error: float, unit: float = 0.01) -> str:
    """The figure with its standard error, in whole units, unless that rounds to nothing."""
    return f"{figure} ± {round(error / unit)}" if unit / 2 < error < inf else figure


def shown_loss(loss: float, error: float) -> str:
    """A mean of many losses, such as "2.4% ± 0.3"."""
    return f"{loss:.1%} ± {max(100 * error, 0.1):.1f}" if error else f"{loss:.1%}"


def mid_sentence(text: str) -> str:
    return text[:1].lower() + text[1:]


def cost(move: JudgedMove) -> str:
    """What a move gives away, in plain words and with no errors."""
    chance = f"{percent(move.loss)} of the chance to win" * (move.loss >= 0.005)
    points = f"about {counted(round(move.points_lost), 'point')}" * (move.points_lost > 0.5)
    return " and ".join(filter(None, (chance, points))) or "next to nothing"


def expected_reply(move: JudgedMove, review: Review) -> str:
    """What the next player would do after the played move, if its line goes on."""
    if len(move.pv) < 2 or not move.position:
        return ""
    after = Position.from_line(move.position).play(move.move)
    if after.to_move == move.seat:
        return ""
    return f"Then {names(review)[after.to_move - 1]} can {mid_sentence(after.describe(move.pv[1]))}."


def accuracy_of(player: PlayerSummary) -> str:
    return "-" if player.accuracy is None else percent(player.accuracy)


def turning_points(review: Review) -> list[tuple[int, JudgedMove]]:
    """Each after its number in the game."""
    numbered = {move.step: (number, move) for number, move in enumerate(review.moves, 1)}
    return [numbered[step] for step in review.turning_points]


def seat_names(game: Game) -> list[str]:
    given = game.names or [""] * game.start.player_count
    return [name or f"Player {seat}" for seat, name in enumerate(given, 1)]


def names(review: Review) -> list[str]:
    return [printable(player.name) for player in review.players]


def outcome(game: Game, review: Review) -> str:
    result = game.result
    standing = f"in round {game.final.round}, at {' to '.join(map(str, game.final.scores))}"
    if result is None:
        return f"Unfinished, {standing}."
    if game.forfeit:
        lost = "conceded" if game.forfeit.cause == "conceded" else "lost on time"
        return f"{names(review)[game.forfeit.seat - 1]} {lost} {standing}."
    winners = " and ".join(names(review)[seat - 1] for seat in result.winners)
    verb = "won" if len(result.winners) == 1 else "shared the win"
    return f"{winners} {verb}, {' to '.join(map(str, sorted(result.scores, reverse=True)))}."


def luck_of(deal: JudgedDeal, review: Review) -> str:
    seats = zip(names(review), deal.luck, deal.luck_error or [0.0] * len(deal.luck), strict=True)
    return "Luck of the deal: " + ", ".join(
        f"{name} {give_or_take(signed_percent(luck), error)}" for name, luck, error in seats
    )


def rounds(review: Review) -> Iterator[tuple[int, JudgedDeal | None, list[tuple[int, JudgedMove]]]]:
    """Each round's number, its deal, and its moves, numbered through the game."""
    deals = {deal.round: deal for deal in review.deals}
    for number in sorted({move.round for move in review.moves} | deals.keys()):
        yield number, deals.get(number), [(n, move) for n, move in enumerate(review.moves, 1) if move.round == number]


def round_starts(review: Review) -> dict[int, int]:
    """The round that starts on each position, by the position's index in the game."""
    return {moves[0][1].step: number for number, _, moves in rounds(review) if moves}
