"""A position as the page needs it: all that follows from the rules is worked out here."""

from typing import Any

from azul_core import Move, Position

View = dict[str, Any]


def view(position: Position) -> View:
    threat = _next_players_turn(position)
    return {
        **_choices(position),
        "phase": position.phase,
        "last_round": position.last_round,
        "result": position.result and position.result._asdict(),
        "result_if_cut": (position.result or position.adjudicate())._asdict(),
        "tallies": _tallies(position),
        "threat": threat and _choices(threat),
    }


def _tallies(position: Position) -> list[View]:
    tallies = map(position.tally, range(1, position.player_count + 1))
    return [{**each._asdict(), "placements": [tile._asdict() for tile in each.placements]} for each in tallies]


def _choices(position: Position) -> View:
    moves = [_move(position, move) for move in position.legal_moves()]
    return {"line": position.to_line(), "position": position.to_dict(), "moves": moves}


def _next_players_turn(position: Position) -> Position | None:
    if position.phase != "draft":
        return None
    return Position.from_dict(position.to_dict() | {"to_move": position.to_move % position.player_count + 1})


def _move(position: Position, move: Move) -> View:
    """A move, with how many tiles it adds to the line and to the floor, and whether it takes the marker.

    A gray placement has its `points`, and a move that ends the round has the `tallies` that are then scored.
    """
    seat = position.to_move
    played = position._play_untiled(move)
    before, after = position.boards[seat - 1], played.boards[seat - 1]
    is_take = move.column is None
    ends_round = played.phase != "draft" and position.play(move).phase != "tiling"
    return {
        "move": str(move),
        "text": position.describe(move),
        "source": move.source,
        "colour": move.colour,
        "line": move.line,
        "column": move.column,
        "placed": len("".join(after.lines)) - len("".join(before.lines)) if is_take else 0,
        "dropped": len(after.floor) - len(before.floor) if is_take else 0,
        "marker": played.marker != position.marker,
        "points": after.score - before.score,
        "tallies": _tallies(played) if ends_round else None,
    }
