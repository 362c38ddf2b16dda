"""Closed-form intervals, fast enough for every stop of the slider. docs/methods.md has their measured coverage."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..language import N_
from .estimate import Array, Estimate, Numbers, ratio
from .moments import Moments
from .weights import Ordered, Tally, Weights

Z95 = 1.959963984540054
FEWEST_CASES = 10
"""Cases of a class, or successes of a share, below which an interval proves nothing."""
FEWEST_ROWS_FOR_MEAN = 30
_MOST_FOR_SHAPE = 1.5
_MOST_DOUBT_OF_DIVISOR = 0.9


@dataclass(frozen=True)
class Level:
    """How far out the bounds lie."""

    z: float = Z95
    """The normal quantile."""
    inflation: float = 1.0
    """How many of the rows are worth one independent row."""

    def suffices(self, evidence: Numbers, fewest: int = FEWEST_CASES) -> Array:
        return np.asarray(evidence) * (1 + 1e-9) >= fewest * self.inflation


def stricter_z(looks: float, risk: float = 0.025) -> float:
    """The quantile that holds the one-sided `risk` across several looks (Bonferroni)."""
    return max(Z95, float(-special.ndtri(risk / max(looks, 1))))


def _bounds(value: Numbers, n: Numbers, z: float) -> tuple[Array, Array]:
    """Wilson's interval at 95%. Further out its tails are too thin, so Clopper and Pearson's takes over."""
    if z <= Z95:
        centre = (value + z * z / (2 * n)) / (1 + z * z / n)
        half = z * np.sqrt(np.maximum(value * (1 - value), 0) / n + z * z / (4 * n * n)) / (1 + z * z / n)
        low, high = centre - half, centre + half
        if np.any(is_tiny := n < FEWEST_CASES - 1e-6):
            # With a handful of cases it stops short of 0 and 1 too often (Brown, Cai and DasGupta's modification).
            x, rest = value * n, (1 - value) * n
            low = np.where(is_tiny & (x < 1.5), np.fmin(low, special.gammaincinv(x, 0.05) / n), low)
            high = np.where(is_tiny & (rest < 1.5), np.fmax(high, 1 - special.gammaincinv(rest, 0.05) / n), high)
    else:
        x, tail = value * n, special.ndtr(-z)
        low, high = special.betaincinv(x, n - x + 1, tail), special.betaincinv(x + 1, n - x, 1 - tail)
    return np.where(value <= 0, 0.0, low), np.where(value >= 1, 1.0, high)


def share(hits: Tally, misses: Tally, level: Level, reason: str = N_("No rows.")) -> Estimate:
    cases = hits + misses
    value = ratio(hits.mass, cases.mass)
    if cases.squares is None:
        low, high = _bounds(value, np.where(np.asarray(cases.mass) > 0, cases.mass, np.nan) / level.inflation, level.z)
    else:
        low = _bounds(value, _equal_cases(hits, misses, level), level.z)[0]
        high = _bounds(value, _equal_cases(misses, hits, level), level.z)[1]
    return Estimate(value, low, high, cases.evidence, level.suffices(hits.evidence), reason)


def _equal_cases(hits: Tally, misses: Tally, level: Level) -> Array:
    """The number of unweighted cases that would put the lower bound where these weighted ones do.

    Hits and misses are two weighted Poisson sums. The score test of their ratio supposes more misses than were seen,
    each as heavy as an unseen one might be. With equal weights this is Wilson's bound.
    """
    assert misses.squares is not None
    whole, zz = hits.mass + misses.mass, level.z**2 * level.inflation
    hit, miss = ratio(hits.mass, whole), ratio(misses.mass, whole)
    heavy = np.fmax(misses.typical, misses.unseen)
    own, unseen = ratio(hits.typical, whole), ratio(np.where(heavy > 0, heavy, hits.typical), whole)
    # The excess of misses over those seen solves a quadratic.
    slope = zz * (unseen + ratio(own * miss, hit))
    excess = slope / 2 + np.sqrt(slope**2 / 4 + zz * (ratio(misses.squares, whole**2) + ratio(own * miss**2, hit)))
    return ratio(level.z**2 * (miss + excess), hit * excess**2)


def total(tally: Tally, level: Level) -> Estimate:
    """The mass of some cases, by the score interval of a weighted Poisson sum."""
    zz, own = level.z**2 * level.inflation, np.nan_to_num(tally.typical)
    variance = zz * (tally.mass if tally.squares is None else tally.squares)
    down, up = zz * own / 2, zz * np.fmax(own, tally.unseen) / 2
    low, high = tally.mass + down - np.sqrt(down**2 + variance), tally.mass + up + np.sqrt(up**2 + variance)
    return Estimate(tally.mass, np.maximum(low, 0), high, tally.evidence)


def share_like(value: Numbers, variance: Numbers, most_cases: float, level: Level) -> Estimate:
    """For a quantity between 0 and 1: the interval of a share with the same variance, on `most_cases` at most."""
    spread = value * (1 - value)
    cases = np.where(np.minimum(spread, variance) > 0, np.fmin(most_cases, ratio(spread, variance)), most_cases)
    return Estimate(value, *_bounds(value, cases / level.inflation, level.z), most_cases)


def step_sum(value: float, variance: float, unflattered: float, positives: float, level: Level) -> Estimate:
    """Average precision. With few positives it runs high, so the lower end starts from the unflattered sum."""
    upper, lower = (share_like(centre, variance, positives, level) for centre in (value, unflattered))
    return Estimate(value, lower.low, upper.high, positives)


def allowing_for_unseen(estimate: Estimate, level: Level, *, down: Numbers = 0.0, up: Numbers = 0.0) -> Estimate:
    """A sample can lack every one of a few heavy cases. Each would move the value this much more than a usual one."""

    def further(reach: Numbers, step: Numbers) -> Numbers:
        half = level.z**2 * level.inflation * np.maximum(step, 0) / 2
        return np.where(half > 0, half + np.hypot(half, reach) - reach, 0.0)

    low, high = further(estimate.value - estimate.low, down), further(estimate.high - estimate.value, up)
    return replace(estimate, low=estimate.low - low, high=estimate.high + high)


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


def mean(moments: Moments, level: Level) -> Estimate:
    """Fewer rows of the same shape stand for dependent ones. Sums over groups are less skewed, so that has a limit."""
    found = _hall(moments, level)
    if level.inflation == 1:
        return found
    plain, most = _hall(moments, Level(level.z)), _MOST_FOR_SHAPE * math.sqrt(level.inflation)
    low, high = (moments.mean + most * (end - moments.mean) for end in (plain.low, plain.high))
    return replace(found, low=np.maximum(found.low, low), high=np.minimum(found.high, high))


def _hall(moments: Moments, level: Level) -> Estimate:
    """Hall's skewness-corrected t interval. Heavy tails make the variance unsure, which costs degrees of freedom."""
    if not level.suffices(moments.count, 5):
        return Estimate(moments.mean, cases=moments.count, solid=False)
    n = moments.count / level.inflation
    freedom = np.clip(2 * n / np.maximum(moments.kurtosis - 1, 2), 2, n - 1)
    quantile = special.stdtrit(freedom, special.ndtr(level.z))
    error = np.sqrt(moments.variance / (n - 1))
    a = moments.skewness / math.sqrt(n)

    def untransformed(t: Array) -> Array:
        root = np.cbrt(1 + a * (t - a / 6))
        return 3 * (t - a / 6) / (root * root + root + 1)

    low, high = (moments.mean - error * untransformed(t) for t in (quantile, -quantile))
    found = Estimate(moments.mean, low, high, moments.count, level.suffices(moments.count, FEWEST_ROWS_FOR_MEAN))
    return allowing_for_unseen(found, level, down=-moments.unseen, up=moments.unseen) if moments.unseen else found


def fieller(found: Estimate, by_row: Array, divisor: Array, weights: Weights, level: Level) -> Estimate:
    """Stretches the range of a linearised ratio on the side to which its unsure divisor can take it."""
    rows, sizes = by_row - weights.mean(by_row), divisor / weights.mean(divisor) - 1
    spread, size_spread = math.sqrt(weights.mean(rows * rows)), math.sqrt(weights.mean(sizes * sizes))
    if not spread * size_spread > 0:
        return found
    doubt = min(level.z * size_spread * math.sqrt(level.inflation / weights.evidence), _MOST_DOUBT_OF_DIVISOR)
    lean = doubt * weights.mean(rows * sizes) / (spread * size_spread)
    room = 1 - doubt**2
    down, up = (max(1, (math.sqrt(lean**2 + room) + side * lean) / room) for side in (1, -1))
    value = found.value
    return replace(found, low=value + down * (found.low - value), high=value + up * (found.high - value))


def median(ordered: Ordered, level: Level) -> Estimate:
    """Between two order statistics, whatever the distribution."""
    cases, evidence = ordered.weights.cases, ordered.weights.evidence
    rank = math.floor((cases - cases / evidence * (1 + level.z * math.sqrt(evidence * level.inflation))) / 2)
    if rank < 0:
        return Estimate(ordered.median, cases=evidence, solid=False)
    low, high = ordered.ranked(np.array([rank, cases - 1 - rank])).tolist()
    return Estimate(ordered.median, low, high, evidence, level.suffices(evidence))


def area(value: float, delong_variance: float, positives: float, negatives: float, level: Level) -> Estimate:
    """ROC AUC: a score interval on Hanley and McNeil's variance, scaled up to DeLong's where that is larger."""
    mean_size = (positives + negatives) / 2

    def variance(auc: float) -> float:
        spread = 1 + (mean_size - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc))
        return auc * (1 - auc) * spread / (positives * negatives)

    scale = level.z**2 * level.inflation * (max(1.0, delong_variance / variance(value)) if 0 < value < 1 else 1.0)

    def bound(outside: float) -> float:
        inside = value
        for _ in range(40):  # bisection by hand spares importing scipy.optimize, a quarter of a second
            middle = (inside + outside) / 2
            if (middle - value) ** 2 <= scale * variance(middle):
                inside = middle
            else:
                outside = middle
        return inside

    fewest = min(positives, negatives)
    return Estimate(value, bound(0.0), bound(1.0), fewest, level.suffices(fewest))
