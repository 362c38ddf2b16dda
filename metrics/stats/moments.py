"""What the interval of a mean needs to know about its rows."""

import math
from dataclasses import dataclass

from .estimate import Array
from .weights import Weights


@dataclass(frozen=True)
class Moments:
    """With weights: those of `count` equal rows whose mean would be as unsure, as skewed and as heavy-tailed."""

    count: float
    mean: float
    variance: float
    skewness: float = 0.0
    kurtosis: float = 3.0

    @staticmethod
    def of(values: Array, weights: Weights) -> "Moments":
        if not len(values):
            return Moments(0, math.nan, math.nan)
        mean, cases = weights.mean(values), weights.cases
        pulls, worth = weights.pulls(values - mean), weights.evidence / cases
        variance = weights.over_cases(pulls, pulls) / cases
        if not 0 < variance < math.inf:
            return Moments(weights.evidence, mean, variance)
        pulls /= math.sqrt(variance)
        squares = pulls * pulls
        third, fourth = (weights.over_cases(squares, other) / cases for other in (pulls, squares))
        return Moments(weights.evidence, mean, variance * worth, third * math.sqrt(worth), 1 + (fourth - 1) * worth)
