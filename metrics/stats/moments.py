"""What the interval of a mean needs to know about its rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .estimate import Array
from .weights import Ordered, Weights

_LIGHT_KURTOSIS = 6
_MOST_IN_TAIL = 5000

Tail = Callable[[float], float]
"""Most samples from a heavy tail lack its largest values, and so look both smaller and surer than they should.

From the tail's index, this says how many times the largest value seen a missing one may be. It is set by simulation.
"""


def sizes(index: float) -> float:
    return min(40 * max(index - 0.3, 0) ** 2, 5)


def squares(index: float) -> float:
    """The squares of even a light tail have a high index in small samples."""
    return min(6 * max(index - 0.3, 0), 4)


@dataclass(frozen=True)
class Moments:
    """With weights: those of `count` equal rows whose mean would be as unsure, as skewed and as heavy-tailed."""

    count: float
    mean: float
    variance: float
    skewness: float = 0.0
    kurtosis: float = 3.0
    unseen: float = 0.0
    """How far one value beyond all that were seen might move the mean: up, or if negative, down."""

    @staticmethod
    def of(values: Array, weights: Weights, *, tail: Tail | None = sizes) -> "Moments":
        if not len(values):
            return Moments(0, math.nan, math.nan)
        mean, cases = weights.mean(values), weights.cases
        pulls, worth = weights.pulls(values - mean), weights.evidence / cases
        variance = weights.over_cases(pulls, pulls) / cases
        if not 0 < variance < math.inf:
            return Moments(weights.evidence, mean, variance)
        pulls /= math.sqrt(variance)
        second = pulls * pulls
        third, fourth = (weights.over_cases(second, other) / cases for other in (pulls, second))
        side = math.copysign(1, third)
        # With uneven weights, a missing heavy row counts for more than a usual one, whatever the tail.
        unseen = side * math.sqrt(variance) * max(1 / weights.evidence - 1 / cases, 0) / 2
        if tail and fourth > _LIGHT_KURTOSIS:
            furthest = (pulls.max() if side > 0 else pulls.min()) * math.sqrt(variance)
            unseen += float(furthest) * tail(_tail_index(values, side, mean, weights.unweighted)) / cases
        return Moments(
            weights.evidence, mean, variance * worth, third * math.sqrt(worth), 1 + (fourth - 1) * worth, unseen
        )


def _tail_index(values: Array, side: float, mean: float, cases: Weights) -> float:
    """Hill's index of the upper or the lower tail: near 0 if it is light, and 1/α for a Pareto tail."""
    kept, outward = min(math.isqrt(cases.cases) + 3, cases.cases, _MOST_IN_TAIL), values * side
    if cases.count is None:
        outward.partition(len(outward) - kept)
        top = np.sort(outward[-kept:])
    else:
        top = Ordered.of(outward, cases).ranked(np.arange(cases.cases - kept, cases.cases))
    top -= min(mean * side, 0)
    return float(np.log(top[1:] / top[0]).mean()) if top[0] > 1e-9 * abs(top[-1]) else math.inf
