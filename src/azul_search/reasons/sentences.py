"""Says a difference in the game's words: what would happen with the better move, instead of with the worse."""

from azul_core.values import COLOUR_NAMES
from azul_search.reasons.figures import LATER_TOTALS, SCALES, Difference, What

NOTHING_CLEAR = "No one difference stands out clearly when the two moves are played out."

_BONUSES: tuple[What, ...] = ("rows", "columns", "column", "colour")
# Each is an amount in a sentence, and the noun that it counts. With no noun it is a share of the games.
_WORDS: dict[What, tuple[str, str]] = {
    "floor_now": ("lose {} on the floor this round", "point"),
    "tiles_now": ("score {} on the wall this round", "point"),
    "waiting": ("start the next round with {} already on the lines", "tile"),
    "unfinished": ("start the next round with {} in the way", "unfinished line"),
    "floors": ("lose {} on the floor in later rounds", "point"),
    "tiles": ("score {} on the wall in later rounds", "point"),
    "rows": ("finish {} of the wall", "row"),
    "columns": ("finish {} of the wall", "column"),
    "column": ("finish column {number} {}", ""),
    "colour": ("get all five {colour} tiles onto the wall {}", ""),
    "marker": ("take the marker and start the next round {}", ""),
    "ends": ("see the game end with this round {}", ""),
}
# What makes a difference, if that is clear too: where the seat gains, and where it loses.
_CAUSES: dict[What, tuple[str, str]] = {
    "line": ("{line} gets filled", "{line} does not get filled"),
    "free": ("{line} does not get stuck with too few tiles", "{line} gets stuck with too few tiles"),
    "placed": ("more lines get filled", "fewer lines get filled"),
    "runs": ("the tiles join longer runs", "the tiles join shorter runs"),
}


def sentence(difference: Difference) -> str:
    (phrase, noun), number = _WORDS[difference.figure], difference.number or 1
    size = difference.better - difference.worse
    if difference.figure in LATER_TOTALS:  # the totals of many rounds tell a player little
        count = max(round(abs(size)), 1)
        amount, rather = f"{count} {'more' if size > 0 else 'fewer'} {noun}{'s' * (count != 1)}", ""
    elif noun:
        # Whole numbers, where they show the gap fairly.
        digits = 0 if abs(round(difference.better) - round(difference.worse) - size) < abs(size) / 3 else 1
        better, worse = (f"{round(abs(mean), digits):g}" for mean in (difference.better, difference.worse))
        amount = f"{'no' if better == '0' else better} {noun}{'s' * (better != '1')}"
        rather = f", instead of {worse}"
    else:
        only = "only " * (size < 0 and not difference.for_better)
        amount, rather = f"in {only}{difference.better:.0%} of games", f", instead of {difference.worse:.0%}"
    words = phrase.format(amount, number=number, colour=list(COLOUR_NAMES.values())[number - 1]) + rather
    if difference.figure in _BONUSES:
        words += f" (a bonus of {SCALES[difference.figure].points:g} points{' each' * bool(noun)})"
    if difference.cause:
        cause = _CAUSES[difference.cause][size * SCALES[difference.figure].points < 0]
        words += ": " + cause.format(line=f"player {difference.seat}'s line {number}")
    return f"{'Player' if difference.for_better else 'The price: player'} {difference.seat} would {words}."
