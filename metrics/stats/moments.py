"""What the interval of a mean needs to know about its rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .estimate import Array
from .weights import Ordered, Weights

_LIGHT_KURTOSIS = 6
_MOST_IN_TAIL = 5000
_BLOCK = 1 << 15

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
        ends = [float(end) for end in (values.min(), values.max())]
        scale, worth = max(ends[1] - mean, mean - ends[0]) or 1.0, weights.evidence / cases
        second, third, fourth = _power_sums(values, mean, scale, weights) / cases
        if not 0 < (variance := float(second) * scale * scale) < math.inf:
            return Moments(weights.evidence, mean, variance)
        third, fourth = third / second**1.5, fourth / second**2
        side = math.copysign(1, third)
        # With uneven weights, a missing heavy row counts for more than a usual one, whatever the tail.
        unseen = side * math.sqrt(variance) * max(1 / weights.evidence - 1 / cases, 0) / 2
        if tail and fourth > _LIGHT_KURTOSIS:
            pulls = np.subtract(ends, mean) if weights.weight is None else weights.pulls(values - mean)
            furthest = pulls.max() if side > 0 else pulls.min()
            index = _tail_index(values, side, mean, weights.unweighted)
            if weights.evidence < 0.8 * cases:  # the weights can have a heavy tail of their own
                index = max(index, _tail_index(pulls, side, 0.0, weights.unweighted))
            unseen += float(furthest) * tail(index) / cases
        return Moments(
            weights.evidence, mean, variance * worth, third * math.sqrt(worth), 1 + (fourth - 1) * worth, unseen
        )


def _power_sums(values: Array, mean: float, scale: float, weights: Weights) -> Array:
    """Of the cases' pulls, to the powers 2, 3 and 4. Blocks that fit the processor's cache are three times quicker."""
    sums = np.zeros(3)
    for start in range(0, len(values), _BLOCK):
        rows = slice(start, start + _BLOCK)
        pulls, own = (values[rows] - mean) / scale, weights.take(rows)
        if own.weight is not None:
            pulls *= own.weight * (weights.cases / weights.mass)
        squares = pulls * pulls
        sums += own.over_cases(pulls, pulls), own.over_cases(squares, pulls), own.over_cases(squares, squares)
    return sums


def _tail_index(values: Array, side: float, mean: float, cases: Weights) -> float:
    """Hill's index of the upper or the lower tail: near 0 if it is light, and 1/α for a Pareto tail."""
    kept = min(math.isqrt(cases.cases) + 3, cases.cases, _MOST_IN_TAIL)
    if cases.count is None and len(values) > 100 * kept:  # the tail lies beyond that of a twentieth of the values
        bound = np.partition(values[::20] * side, -kept)[-kept]
        values = values[values >= bound if side > 0 else values <= -bound]
    outward = values * side
    if cases.count is None:
        outward.partition(len(outward) - kept)
        top = np.sort(outward[-kept:])
    else:
        top = Ordered.of(outward, cases).ranked(np.arange(cases.cases - kept, cases.cases))
    top -= min(mean * side, 0)
    return float(np.log(top[1:] / top[0]).mean()) if top[0] > 1e-9 * abs(top[-1]) else math.inf
