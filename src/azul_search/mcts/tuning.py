"""The constants of the search. Widths and allowances are in win chance, for a close game."""

import msgspec


class Tuning(msgspec.Struct, frozen=True):
    """As they stand for a network, the hand-made value or a function."""

    exploration: float = 0.18  # PUCT's constant
    prior_width: float = 0.04  # a move rated this far behind the best has a quarter of its prior
    reluctance: float = 0.02  # taken off the first estimate of an untried move when choosing where to search
    virtual_loss: float = 0.15  # what a playout under way in another thread is taken to have lost
    doubt: float = 0.03  # taken off a move's worth when choosing the best, over the root of its visits
    greed: float = 0.2  # the share of max^n in a backed-up value; the rest is the mean
    mean_width: float = 0.08  # a move this far behind the best counts half in the mean
    point: float = 0.003  # what a point of margin adds to a win chance
    least_scale: float = 0.12  # what is left of the widths and allowances in a decided game
    round_end_weight: float = 12  # how many sampled deals the value of a round's end counts as
    likely_points: float = 1.5  # a kind of move that tends to fall more points behind is not rated at first
    deal_after: int = 16  # visits to a round's end before its deals are sampled
    grow_after: int = 0  # visits to any other position before it becomes a node
    cross_every: int = 4  # one playout in this many may enter lines that are solved to the round's end
    random_games: bool = False


BY_VALUE = Tuning()
BY_RANDOM_GAMES = Tuning(
    exploration=2.0,
    prior_width=0.1,
    reluctance=0.0,
    doubt=1.0,
    deal_after=64,
    grow_after=64,
    cross_every=1,
    random_games=True,
)
