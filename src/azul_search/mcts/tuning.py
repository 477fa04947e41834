"""Every constant of MCTS. A side of a match sets one as `mcts.NAME=VALUE`.

Widths and allowances are in worth (worth.pxd), for a close game.
"""

from typing import Annotated, Any

import msgspec

Size = Annotated[float, msgspec.Meta(ge=0, le=1000)]
Width = Annotated[float, msgspec.Meta(ge=1e-4, le=1000)]
Share = Annotated[float, msgspec.Meta(ge=0, le=0.99)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**6)]

LAST_ROW_TILES = 4  # a round may be the last once a wall row has so many


class Tuning(msgspec.Struct, frozen=True):
    """As they stand for a network, the hand-made value or a function."""

    exploration: Size = 0.18  # PUCT's constant
    prior_width: Width = 0.09  # a move rated this far behind the best has a quarter of its prior
    reluctance: Size = 0.005  # taken off the first estimate of an untried move when choosing where to search
    virtual_loss: Size = 0.15  # what a playout under way in another thread is taken to have lost
    doubt: Size = 0.12  # taken off a move's worth when choosing the best, over the root of its visits
    greed: Size = 0.25  # the share of max^n in a backed-up value; the rest is the mean
    mean_width: Width = 0.35  # a move this far behind the best counts half in the mean
    slip: Width = 0.004  # see solver/choices.pxd; bench/fitting/slip.py checks it
    least_scale: Width = 0.35  # what is left of the widths and allowances in a decided game
    round_end_weight: Width = 12  # how many sampled deals the value of a round's end counts as
    policy_weight: Size = 0.008  # what a log-odds of the policy adds to a first estimate, for the priors
    first_moves: Annotated[int, msgspec.Meta(ge=1, le=6)] = 5  # that a new node lists, at most
    first_gap: Size = 2.7  # in the policy's log-odds: a move that is further behind the likeliest is not among them
    unscored_moves: Annotated[int, msgspec.Meta(ge=1, le=6)] = 2  # with so few, the policy is not asked
    widen_visits: Size = 0.5  # times the square of the moves listed: the visits at which a node lists twice as many
    deal_after: Count = 16  # visits to a round's end before its deals are sampled
    grow_after: Count = 0  # visits to any other position before it becomes a node
    cross_every: Annotated[int, msgspec.Meta(ge=1, le=10**6)] = 4  # one playout in so many may enter solved lines
    batch_visits: Count = 48  # the last node of a path with so many is where a batch of playouts starts
    batch_playouts: Annotated[int, msgspec.Meta(ge=1, le=100)] = 12  # in a batch, at most
    solved_takes: Annotated[int, msgspec.Meta(ge=0, le=8)] = 6  # a game that ends within so many is left to the solver
    random_games: bool = False

    # The rest is for Python alone.
    forced_playouts: Annotated[int, msgspec.Meta(ge=1, le=10**9)] = 4096  # for the value of the only legal move
    solving_factor: Size = 1.5  # a last round is solved if that should take less than so many times the limits
    warm_up_share: Share = 0.06  # of the limits or of the solve's time, whichever is less
    first_move_share: Share = 0.5  # of the limits: a solve whose first move takes longer is given up
    solving_share: Share = 0.92


BY_VALUE = Tuning()
# There one reply can turn a value round, so the search must be far wider. bench/fitting/tune.py tunes them.
IN_A_LAST_ROUND = Tuning(
    exploration=1.4,
    prior_width=0.15,
    reluctance=0.066,
    doubt=0.17,
    mean_width=0.7,
    least_scale=0.57,
    policy_weight=0.035,
    first_gap=3.9,
    widen_visits=0.33,
)
BY_RANDOM_GAMES = Tuning(
    exploration=2.0,
    prior_width=0.1,
    reluctance=0.0,
    doubt=1.0,
    policy_weight=0.0,
    deal_after=64,
    grow_after=64,
    cross_every=1,
    solved_takes=0,
    random_games=True,
)


def by_longest_row(tiles: int) -> Tuning:
    """The stakes rise as the walls fill, so each constant goes from BY_VALUE to IN_A_LAST_ROUND by equal factors."""
    share = tiles / LAST_ROW_TILES
    ends = zip(msgspec.structs.astuple(BY_VALUE), msgspec.structs.astuple(IN_A_LAST_ROUND), strict=True)
    values: list[Any] = [first if first == last else round(first * (last / first) ** share, 4) for first, last in ends]
    return Tuning(*values)
