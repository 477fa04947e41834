"""The API's results as the fields of a reply."""

from typing import Any

import azul_search
from azul_core import Position
from azul_search import Candidate, Hint

Reply = dict[str, Any]


def hint_fields(position: Position, hint: Hint, reasons: bool) -> Reply:
    return {
        "best": str(hint.best),
        "moves": [_candidate_fields(position, candidate, reasons) for candidate in hint.moves],
        "seat": hint.seat,
        "exact": hint.exact,
        "round_solved": hint.round_solved,
        "algorithm": hint.algorithm,
        "depth": hint.depth,
        "nodes": hint.nodes,
        "time_ms": hint.time_ms,
    }


def _candidate_fields(position: Position, candidate: Candidate, reasons: bool) -> Reply:
    fields: Reply = {
        "move": str(candidate.move),
        "text": position.describe(candidate.move),
        "win": candidate.win,
        "margin": candidate.margin,
        "wins": candidate.wins,
        "pv": [str(move) for move in candidate.pv],
    }
    if candidate.visits is not None:
        fields["visits"] = candidate.visits
    if reasons:
        fields["reasons"] = azul_search.explain(position, candidate)
    return fields


def position_fields(position: Position) -> Reply:
    fields: Reply = {"position": position.to_dict(), "line": position.to_line(), "phase": position.phase}
    if position.result is not None:
        fields["result"] = position.result._asdict()
    return fields
