"""How far the deals that were played should move the evaluation of each end of a round (shrinkage).

An end's true margin is taken to be its evaluation, plus an error that all the ends share, plus one of its own. The
deals measure the sum with noise. Each end moves by as much as its deals warrant, so the best of several is not
overrated for having been lucky.
"""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from azul_search.rollouts.estimator import Estimator
from azul_search.two_player.tuning import Tuning


class Posterior(NamedTuple):
    """In points. Lists are by end, and apart from what is shared."""

    shared: float
    own: list[float]
    own_variances: list[float]


def posterior(
    estimator: Estimator, column: int, evaluations: Sequence[float], error: float, tuning: Tuning
) -> Posterior:
    """`evaluations` are the ends' margins with no search, and `error` is that of each."""
    games = [estimator.games(end) for end in range(len(evaluations))]
    most, deals = max(games), estimator.method.deals
    if not most:
        return Posterior(0.0, [0.0] * len(games), [error**2] * len(games))
    base = games.index(most)
    noise = tuning.noise**2 / estimator.method.depth ** (2 / 3)
    weights = [count * deals / (count * deals + noise / error**2) for count in games]
    # The luck that all ends share on a deal is read off the end that has played most.
    luck_share = tuning.shared_noise**2 / (tuning.shared_noise**2 + tuning.noise**2)
    level = estimator.mean(base, column, most)
    surprises = [
        estimator.mean(end, column, count) - luck_share * (estimator.mean(base, column, count) - level) - evaluation
        if count
        else 0.0
        for end, (count, evaluation) in enumerate(zip(games, evaluations, strict=True))
    ]
    total = fsum(weights)
    mean = fsum([weight * surprise for weight, surprise in zip(weights, surprises, strict=True)]) / total
    unsure = error**2 / total + noise * luck_share / (1 - luck_share) / (most * deals)
    belief = tuning.shared_error**2 / (tuning.shared_error**2 + unsure)
    shared = belief * mean
    own = [weight * (surprise - shared) for weight, surprise in zip(weights, surprises, strict=True)]
    return Posterior(shared, own, [error**2 * (1 - weight) for weight in weights])
