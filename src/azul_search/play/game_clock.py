"""How much of a game clock one move gets: its share, by weight, among the mover's moves that are still to come."""

from msgspec.structs import replace

from azul_core import Position
from azul_search.request import SearchRequest

# The reserve, in milliseconds. A busy machine can stall a process for a few time slices.
STALL_MS = 25
STALL_SHARE = 0.6  # of a clock that is too small for that
REPLY_MS = 0.3  # for each move to come: the pipe, and the look one move ahead that every hint takes
LEAST_RESERVE_MS = 5
MOST_SHARE = 0.7  # of the clock beyond the reserve, whatever increments are to come

# A move's weight by the takes left in the round. The last one serves for more.
WEIGHTS = (0.0, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9, 1.0)
PLACEMENT_WEIGHT = 0.1
PLACEMENTS_A_ROUND = 3  # on the gray wall, for each player
LAST_ROUND_WEIGHTS = (0.0, 0.02, 0.02, 0.02, 0.05, 0.1, 0.3, 0.6, 1.0, 1.3)  # its last takes are proved at once
ROUND_WEIGHTS = (0.5, 0.8, 1.0)  # by the longest wall row: on empty walls a move is seldom far wrong
USED_SHARE = 0.65  # of their time that 2 players' later moves take, since a search ends once its move is clear
EXTRA_ROUND = 0.2  # the chance of one round more than the fewest that fill a row


def on_the_clock(request: SearchRequest, clock_ms: float, increment_ms: float) -> SearchRequest:
    """The request with this move's share of the clock. With no time to spare, it looks one move ahead."""
    allotted = allotted_ms(request.position, clock_ms - request.clock.elapsed_ms(), increment_ms)
    if not allotted:
        return replace(request, depth=1)
    request.clock.shorten(allotted)
    return replace(request, saves_time=request.top == 1)


def allotted_ms(position: Position, clock_ms: float, increment_ms: float) -> float:
    """0 where the move is forced, or the clock has nothing to spare."""
    if len(position.legal_moves()) == 1:
        return 0
    row, players = position._longest_row, position.player_count
    now, *later = [weight * _at(ROUND_WEIGHTS, row) for weight in _weights_this_round(position)]
    weight, moves = sum(later), float(len(later))
    for ahead, chance in enumerate(_chances_of_rounds(position), 1):
        takes = _weights(WEIGHTS if row + ahead < 4 else LAST_ROUND_WEIGHTS, 2 * len(position.factories), 1)
        weight += chance * _at(ROUND_WEIGHTS, row + ahead) * sum(takes) / players
        moves += chance * len(takes) / players
    if position.variant == "gray":
        placements = PLACEMENTS_A_ROUND * (1 + sum(_chances_of_rounds(position)))
        weight, moves = weight + placements * PLACEMENT_WEIGHT, moves + placements
    weight *= USED_SHARE if players == 2 else 1
    reserve = min(STALL_MS, STALL_SHARE * clock_ms) + LEAST_RESERVE_MS + moves * max(REPLY_MS - increment_ms, 0)
    spare = max(clock_ms - reserve, 0)
    return min((spare + moves * increment_ms) * now / (now + weight), MOST_SHARE * spare)


def _weights_this_round(position: Position) -> list[float]:
    """Of the mover's moves, this one first."""
    if position.phase == "tiling":
        return [PLACEMENT_WEIGHT]
    takes = len(set(position.center)) + sum(min(len(set(tiles)), 2) for tiles in position.factories)
    return _weights(LAST_ROUND_WEIGHTS if position.last_round else WEIGHTS, takes, position.player_count)


def _weights(by_takes_left: tuple[float, ...], takes: int, step: int) -> list[float]:
    return [_at(by_takes_left, left) for left in range(takes, 0, -step)]


def _at(weights: tuple[float, ...], index: int) -> float:
    return weights[min(index, len(weights) - 1)]


def _chances_of_rounds(position: Position) -> list[float]:
    """That each later round is played. A wall row gains one tile a round at most."""
    if position.last_round is not False:
        return [] if position.last_round else [EXTRA_ROUND]
    return [1.0] * max(4 - position._longest_row, 1) + [EXTRA_ROUND]
