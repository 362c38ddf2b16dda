"""Closed-form intervals, fast enough for every stop of the slider. docs/methods.md has their measured coverage.

`z` is the normal quantile of the bound, and `inflation` how many of the rows are worth one independent row.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy import special

from .estimate import Array, Estimate, Numbers, ratio

Z95 = 1.959963984540054
FEWEST_CASES = 10
"""Cases of a class, or successes of a share, below which an interval proves nothing."""
FEWEST_ROWS_FOR_MEAN = 30


def stricter_z(looks: int, risk: float = 0.025) -> float:
    """The quantile that holds the one-sided `risk` across several looks (Bonferroni)."""
    return max(Z95, float(-special.ndtri(risk / max(looks, 1))))


def share(hits: Numbers, cases: Numbers, z: float, inflation: float = 1.0, reason: str = "No rows.") -> Estimate:
    """Wilson's interval at 95%. Further out its tails are too thin, so Clopper and Pearson's takes over."""
    value = ratio(hits, cases)
    n = np.where(np.asarray(cases) > 0, cases, np.nan) / inflation
    if z <= Z95:
        centre = (value + z * z / (2 * n)) / (1 + z * z / n)
        half = z * np.sqrt(np.maximum(value * (1 - value), 0) / n + z * z / (4 * n * n)) / (1 + z * z / n)
        low, high = centre - half, centre + half
    else:
        x, tail = value * n, special.ndtr(-z)
        low, high = special.betaincinv(x, n - x + 1, tail), special.betaincinv(x + 1, n - x, 1 - tail)
    low, high = np.where(value <= 0, 0.0, low), np.where(value >= 1, 1.0, high)
    return Estimate(value, low, high, cases, np.asarray(hits) >= FEWEST_CASES * inflation, reason)


def share_like(value: float, variance: float, most_cases: float, z: float, inflation: float) -> Estimate:
    """For a quantity between 0 and 1: the interval of a share with the same variance, on `most_cases` at most."""
    spread = value * (1 - value)
    cases = min(most_cases, spread / variance) if variance > 0 and spread > 0 else most_cases
    bounds = share(value * cases, cases, z, inflation)
    return Estimate(value, bounds.low, bounds.high, most_cases)


def step_sum(value: float, variance: float, unflattered: float, positives: int, z: float, inflation: float) -> Estimate:
    """Average precision. With few positives it runs high, so the lower end starts from the unflattered sum."""
    upper, lower = (share_like(centre, variance, positives, z, inflation) for centre in (value, unflattered))
    return Estimate(value, lower.low, upper.high, positives)


def combined(formula: Callable[..., Numbers], *parts: Estimate, reason: str = Estimate.reason) -> Estimate:
    """A formula of independent estimates, its interval recovered from theirs (Zou and Donner's MOVER)."""
    values = [part.value for part in parts]
    value = formula(*values)
    down: Numbers = 0.0
    up: Numbers = 0.0
    solid: Array | bool = True
    for index, part in enumerate(parts):
        first, second = [formula(*values[:index], end, *values[index + 1 :]) - value for end in (part.low, part.high)]
        down = down + np.minimum(np.fmin(first, second), 0) ** 2
        up = up + np.maximum(np.fmax(first, second), 0) ** 2
        solid = solid & part.solid
    return Estimate(value, value - np.sqrt(down), value + np.sqrt(up), sum(p.cases for p in parts), solid, reason)


@dataclass(frozen=True)
class Moments:
    """What the interval of a mean needs to know about its rows."""

    count: float
    mean: Numbers
    variance: Numbers
    skewness: Numbers
    kurtosis: Numbers

    @staticmethod
    def of(values: Array) -> "Moments":
        if not len(values):
            return Moments(0, math.nan, math.nan, 0.0, 3.0)
        mean = float(values.mean())
        scaled = values - mean
        variance = float(np.einsum("i,i", scaled, scaled)) / len(values)
        if not 0 < variance < math.inf:
            return Moments(len(values), mean, variance, 0.0, 3.0)
        scaled /= math.sqrt(variance)
        squares = scaled * scaled
        third, fourth = (float(np.einsum("i,i", squares, other)) / len(values) for other in (scaled, squares))
        return Moments(len(values), mean, variance, third, fourth)

    @staticmethod
    def of_sums(count: float, sums: Array) -> "Moments":
        """From the sums of the first four powers, one column for each stop."""
        m1, m2, m3, m4 = ratio(sums, count)
        variance = np.maximum(m2 - m1**2, 0)
        variance = np.where(variance > 1e-12 * m2, variance, 0.0)
        third = ratio(m3 - 3 * m1 * m2 + 2 * m1**3, variance**1.5)
        fourth = ratio(m4 - 4 * m1 * m3 + 6 * m1**2 * m2 - 3 * m1**4, variance**2)
        return Moments(count, m1, variance, np.nan_to_num(third), np.nan_to_num(fourth, nan=3.0))

    @staticmethod
    def pooled(parts: Iterable["Moments"]) -> "Moments":
        count, sums = 0.0, np.zeros(4)
        for part in parts:
            if part.count:
                m, v = part.mean, part.variance
                third, fourth = part.skewness * v**1.5, part.kurtosis * v**2
                powers = [m, v + m**2, third + 3 * m * v + m**3, fourth + 4 * m * third + 6 * m**2 * v + m**4]
                count, sums = count + part.count, sums + part.count * np.array(powers)
        return Moments.of_sums(count, sums)


def mean(moments: Moments, z: float, inflation: float = 1.0) -> Estimate:
    """Hall's skewness-corrected t interval. Heavy tails make the variance unsure, which costs degrees of freedom."""
    n = moments.count / inflation
    if n < 5:
        return Estimate(moments.mean, cases=moments.count, solid=False)
    freedom = np.clip(2 * n / np.maximum(moments.kurtosis - 1, 2), 2, n - 1)
    quantile = special.stdtrit(freedom, special.ndtr(z))
    error = np.sqrt(moments.variance / (n - 1))
    a = moments.skewness / math.sqrt(n)

    def untransformed(t: Array) -> Array:
        root = np.cbrt(1 + a * (t - a / 6))
        return 3 * (t - a / 6) / (root * root + root + 1)

    low, high = (moments.mean - error * untransformed(t) for t in (quantile, -quantile))
    return Estimate(moments.mean, low, high, moments.count, n >= FEWEST_ROWS_FOR_MEAN)


def median(ordered: Array, z: float, inflation: float) -> Estimate:
    """Between two order statistics, whatever the distribution."""
    n = len(ordered)
    value = float(ordered[(n - 1) // 2] + ordered[n // 2]) / 2
    rank = math.floor((n - 1 - z * math.sqrt(n * inflation)) / 2)
    if rank < 0:
        return Estimate(value, cases=n, solid=False)
    return Estimate(value, float(ordered[rank]), float(ordered[-1 - rank]), n, n >= FEWEST_CASES * inflation)


def area(value: float, delong_variance: float, positives: int, negatives: int, z: float, inflation: float) -> Estimate:
    """ROC AUC: a score interval on Hanley and McNeil's variance, scaled up to DeLong's where that is larger."""
    mean_size = (positives + negatives) / 2

    def variance(auc: float) -> float:
        spread = 1 + (mean_size - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return auc * (1 - auc) * spread / (positives * negatives)

    scale = inflation * (max(1.0, delong_variance / variance(value)) if 0 < value < 1 else 1.0)

    def bound(outside: float) -> float:
        inside = value
        for _ in range(40):  # bisection by hand spares importing scipy.optimize, a quarter of a second
            middle = (inside + outside) / 2
            if (middle - value) ** 2 <= z * z * scale * variance(middle):
                inside = middle
            else:
                outside = middle
        return inside

    fewest = min(positives, negatives)
    return Estimate(value, bound(0.0), bound(1.0), fewest, fewest >= FEWEST_CASES * inflation)
