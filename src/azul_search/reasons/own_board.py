"""What a move does to the mover's own lines, wall and floor."""

from collections.abc import Iterator, Sequence

from azul_core.position import BONUSES
from azul_core.values import COLOUR_NAMES, Placement
from azul_search.reasons.plies import Ply, counted, take_in_words, with_penalty


def reasons(plies: Sequence[Ply]) -> Iterator[str]:
    first = plies[0]
    if line := first.move.line:
        placement = _placement(plies, line)
        yield from _line_reason(plies, line, placement)
        if placement and placement.column:
            yield from _bonus_reason(plies, placement.line, placement.column, placement.colour)
    if first.takes_marker or first.dropped:
        drops = f"{counted(first.dropped, 'tile')} to the floor"
        deed = (
            "Takes the marker" + f" and drops {drops}" * bool(first.dropped) if first.takes_marker else f"Drops {drops}"
        )
        yield deed + with_penalty(first)
    if first.takes_marker and (plies[-1].after.phase == "deal" or first.after.last_round is False):
        yield "Starts the next round"


def _placement(plies: Sequence[Ply], line: int) -> Placement | None:
    """Where the mover's line goes by the last ply. None if it is not full, or its gray column is still open."""
    seat, last = plies[0].seat, plies[-1]
    if last.before.variant == "standard":
        return next((each for each in last.untiled.tally(seat).placements if each.line == line), None)
    colour = plies[0].move.colour or plies[0].before.boards[seat - 1].lines[line - 1][0]
    own = [ply for ply in plies if ply.seat == seat and ply.move.line == line]
    if own[-1].is_placement:
        points = own[-1].untiled.scores[seat - 1] - own[-1].before.scores[seat - 1]
        return Placement(line, own[-1].move.column, colour, points)
    fell = own[-1].filled == line and not last.after.boards[seat - 1].lines[line - 1]
    return Placement(line, None, colour, 0) if fell else None


def _line_reason(plies: Sequence[Ply], line: int, placement: Placement | None) -> Iterator[str]:
    first = plies[0]
    worth = ""
    if placement and placement.column is None:
        worth = ", but it finds no wall space and falls to the floor"
    elif placement:
        # On the standard wall, lines above may still fill, and their tiles can only add to this one's runs.
        is_final = line == 1 or first.before.variant == "gray" or plies[-1].closes_round
        worth = f", for {'' if is_final else 'at least '}{counted(placement.points, 'point')}"
    if first.is_placement:
        yield f"Tiles row {line}{worth}"
    elif first.filled == line:
        yield f"Completes line {line}{worth}"
    else:
        yield f"Brings line {line} to {first.filled} of {line}"
        for ply in plies[1:]:
            if (ply.seat, ply.move.line, ply.filled) == (first.seat, line, line):
                yield f"Expects to complete line {line} with {take_in_words(ply)}{worth}"


def _bonus_reason(plies: Sequence[Ply], row: int, column: int, colour: str) -> Iterator[str]:
    last = plies[-1].untiled
    tally = last.tally(plies[0].seat)
    if last.variant == "gray" and any(placement.column for placement in tally.placements):
        return  # the tally counts on placements that the line does not show
    sets = (
        ("row", f"row {row}", row in tally.rows),
        ("column", f"column {column}", column in tally.columns),
        ("colour", f"all five {COLOUR_NAMES[colour]}", colour in tally.colours),
    )
    if finished := {name: BONUSES[kind] for kind, name, is_full in sets if is_full}:
        yield f"Its tile finishes {' and '.join(finished)} on the wall: a bonus of {sum(finished.values())}"
