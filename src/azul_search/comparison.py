"""Why one move beats another: both are played out on the same deals, and what comes of them is counted."""

from collections.abc import Sequence
from contextlib import suppress

from azul_core import AzulError, Move, Position
from azul_core.errors import within
from azul_search.clock import Clock, Stop
from azul_search.engine import Engine, shared_engine
from azul_search.limits import MAX_EFFORT, MAX_SEED, Limits, check_number
from azul_search.reasons.differences import Comparison, compared
from azul_search.request import SearchRequest, move_key, raising_errors
from azul_search.results import Hint, Interrupted
from azul_search.rollouts.game_loops import game_loop
from azul_search.rollouts.pairs import Outcome, play_out

AMPLE_MS, AMPLE_NODES, AMPLE_DEPTH = 40, 70_000, 8
RANKING_NODES = (300_000, 10_000)  # with 2 players, and with more, where a node is a playout


class _Stopped(Exception):
    pass


def compare(
    position: Position | str,
    move: Move | str,
    other: Move | str | None = None,
    *,
    names: Sequence[str] | None = None,
    effort: float = 1,
    seed: int = 0,
    engine: Engine | None = None,
    stop: Stop | None = None,
) -> Comparison:
    """A search says which of the two moves is the better, and games say why. `other` is by default the best other move.

    An `effort` of 1 takes about a second.
    """
    position, engine = Position.parse(position), engine or shared_engine()
    effort, seed = check_number("effort", effort, 0, MAX_EFFORT, whole=False), check_number("seed", seed, 0, MAX_SEED)
    if names is not None and (isinstance(names, str) or len(names) != position.player_count):
        raise AzulError("bad_request", "/names", f"names must list the {position.player_count} players")
    limits = Limits(nodes=round(RANKING_NODES[position.player_count > 2] * effort) + 1)
    moves = [_legal(position, move, "/move")]
    if other is not None:
        moves.append(_legal(position, other, "/other"))
    elif len({move_key(position, each) for each in position.legal_moves()}) > 1:
        moves.append(engine.hint(position, limits, exclude=moves, seed=seed, stop=stop).best)
    if len({move_key(position, each) for each in moves}) < 2:
        raise AzulError("bad_request", "/other", f"There is no different move to compare {moves[0]} with")
    first = engine.hint(position, limits, top=2, only=moves, seed=seed, stop=stop).best
    better, worse = moves if move_key(position, first) == move_key(position, moves[0]) else moves[::-1]
    found = why_better(engine, position, better, worse, effort, seed, stop)
    return found.with_names(names or as_you(position))


def why_better(
    engine: Engine,
    position: Position,
    better: Move,
    worse: Move,
    effort: float = 1,
    seed: int = 0,
    stop: Stop | None = None,
) -> Comparison:
    """For moves that a search has ranked already. The players have no names yet."""
    outcomes = play_both(engine, position, (better, worse), effort, seed, stop)
    if outcomes is None:
        return Comparison(
            better=better, worse=worse, games=0, sentences=("It was stopped before the games were played.",)
        )
    return compared(position, (better, worse), outcomes)


def play_both(
    engine: Engine, position: Position, moves: Sequence[Move], effort: float, seed: int, stop: Stop | None = None
) -> list[list[Outcome]] | None:
    clock = Clock(None, stop)

    def search(start: Position, top: int, nodes: int) -> Hint:
        try:
            found = workspace.search(SearchRequest(start, clock.silent(), top=top, nodes=nodes, seed=seed))
        except Interrupted:
            raise KeyboardInterrupt from None  # its hint is of another position
        if clock.is_up():
            raise _Stopped
        return found

    with engine.workspace() as workspace, raising_errors(clock), suppress(_Stopped):
        loop = game_loop(workspace.evaluators.get(position), clock)  # the searches take the workspace's own
        played = [each for move in moves if (each := play_out(position, move, search, loop, effort, seed))]
        return played if len(played) == len(moves) else None
    return None


def effort_within(limits: Limits, node_cost: float = 1) -> float:
    """1, unless the search that ranked the moves was so short that the comparison would far outlast it."""
    return min(
        1 if limits.time_ms is None else limits.time_ms / AMPLE_MS,
        1 if limits.nodes is None else limits.nodes * node_cost / AMPLE_NODES,
        1 if limits.depth is None else 2.0 ** (limits.depth - AMPLE_DEPTH),
        1,
    )


def as_you(position: Position) -> list[str]:
    """Names for a position whose player to move is the reader."""
    return ["You" if seat == position.to_move else f"Player {seat}" for seat in range(1, position.player_count + 1)]


def _legal(position: Position, move: Move | str, field: str) -> Move:
    with within(field):
        position.play(move)
        return Move.parse(move)
