"""Score, interval, Elo and the sequential test. The sample is a set's mean share, as its games share their luck."""

import math
from statistics import NormalDist

ERROR_RATE = 0.05  # of the interval, and of each wrong answer of the sequential test
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
_Z = NormalDist().inv_cdf(1 - ERROR_RATE / 2)
_PRIOR_WEIGHT, _PRIOR_SQUARES = 0.6, 0.3  # worth a few sets


def expected_score(elo: float, players: int) -> float:
    """Each seat wins in proportion to its strength, and 400 Elo is ten times the strength."""
    strength = math.pow(10, elo / 400)
    return strength / (strength + players - 1)


def elo_of(score: float, players: int) -> float | None:
    """The inverse of `expected_score`. None stands for no bound."""
    return 400 * math.log10(score * (players - 1) / (1 - score)) if 0 < score < 1 else None


class Sample:
    def __init__(self) -> None:
        self.count = 0
        self._sum = self._squares = 0.0

    def add(self, share: float) -> None:
        self.count += 1
        self._sum += share
        self._squares += share * share

    @property
    def mean(self) -> float:
        """Shares less their luck may lie outside 0 to 1, but a score does not."""
        return min(max(self._sum / self.count, 0.0), 1.0)

    def interval(self) -> tuple[float, float]:
        """Wilson's interval, for as many coin flips as would spread this much. It holds near 0 and 1 too."""
        padded_mean, variance = self._padded()
        flips = self.count * padded_mean * (1 - padded_mean) / variance
        mean, pull = self.mean, _Z * _Z / flips
        middle = (mean + pull / 2) / (1 + pull)
        half = math.sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull)
        return 0.0 if mean == 0 else middle - half, 1.0 if mean == 1 else middle + half

    def llr(self, low: float, high: float) -> float:
        """The log-likelihood ratio of a true score of `high` against one of `low`, in the normal approximation."""
        return self.count * (high - low) * (2 * self.mean - low - high) / (2 * self._padded()[1])

    def _padded(self) -> tuple[float, float]:
        """Mean and variance with one lost and one won set added, so that a few equal results are no certainty."""
        mean = (self._sum + 1) / (self.count + 2)
        variance = (self._squares + 1) / (self.count + 2) - mean * mean
        return min(max(mean, 1 / (self.count + 2)), (self.count + 1) / (self.count + 2)), variance


class LuckWeight:
    """How much of a set's luck shows in its result: less in a one-sided match, or where luck is judged poorly.

    A set's weight is the slope over the sets before it, so the weighted luck keeps its mean of 0.
    """

    def __init__(self) -> None:
        self._squares, self._products = _PRIOR_SQUARES, _PRIOR_SQUARES * _PRIOR_WEIGHT

    @property
    def value(self) -> float:
        return min(max(self._products / self._squares, 0.0), 1.0)

    def add(self, luck: float, surprise: float) -> None:
        """`surprise` is the set's share, less the score before it."""
        self._squares += luck * luck
        self._products += luck * surprise
