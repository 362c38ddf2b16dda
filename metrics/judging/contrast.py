"""Whether some rows do really worse than others, at every stop of the slider at once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..stats import dependence
from ..stats.estimate import Array, Estimate, Numbers, ratio
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample


def as_if_independent(metric: Metric, samples: Sequence[Sample], conditions: Conditions, z: float) -> list[Estimate]:
    """What two parts share cancels in their difference, so it is allowed for there and not in each."""
    return [metric.estimate(sample, conditions, z, inflation=sample.copies) for sample in samples]


def shortfalls(metric: Metric, parts: Sequence[Estimate]) -> tuple[Array, Array]:
    """For each part and stop: how far it is behind the others, in margins of error, and their value."""
    values, lows, highs, cases = (
        np.array(np.broadcast_arrays(*(np.atleast_1d(getattr(part, name)) for part in parts)), dtype=float)
        for name in ("value", "low", "high", "cases")
    )
    with np.errstate(all="ignore"):
        is_usable = np.isfinite(lows) & np.isfinite(highs) & (cases > 0)
        weights = np.where(is_usable, cases, 0)

        def of_others(each: Array) -> Array:
            each = np.where(is_usable, each, 0)
            return each.sum(axis=0) - each

        rest_weight = np.where(of_others(is_usable * 1.0) > 0, of_others(weights), 0)
        rest = ratio(of_others(weights * values), rest_weight)
        up, down = (
            ratio(np.sqrt(np.abs(of_others((weights * (end - values)) ** 2))), rest_weight) for end in (highs, lows)
        )
        reach = np.where(values > rest, np.hypot(values - lows, up), np.hypot(highs - values, down))
        gap = np.abs(values - rest)
        is_behind = is_usable & (metric.badness(values) > metric.badness(rest)) & (gap > 1e-9 * np.abs(rest))
        return np.where(is_behind, gap / reach, 0), rest


def shared_inflation(metric: Metric, sample: Sample, conditions: Conditions, inside: Array, column: str) -> float:
    """How much dependent rows widen the gap between the rows `inside` and the rest, which `column` tells apart.

    A bad day or a decline that hits both sides alike cancels. One that hits a side alone does not.
    """
    in_time = (link for link in sample.links if link.periods is not None)
    links = {
        link.column: replace(link, periods=None, least_correlation=0)
        for link in (*sample.suspects, *in_time)
        if link.column != column
    }
    if not links:
        return 1.0
    inflation = 1.0
    for influence in metric.influences(sample, conditions):
        counted = slice(None) if influence.all() else influence != 0  # for recall, only the positives
        pulls, own, weights = influence[counted], inside[counted], sample.weights.take(counted)
        masses = [weights.sum(side) for side in (own, ~own)]
        if min(masses) > 0:
            pulls -= np.where(own, weights.sum(pulls * own) / masses[0], weights.sum(pulls * ~own) / masses[1])
            scale, along = np.where(own, 1, -masses[0] / masses[1]), [link.take(counted) for link in links.values()]
            inflation = max(inflation, dependence.measure(along, [pulls], weights, scale).inflation)
    return max(inflation / sample.copies, 1.0)


def severity(metric: Metric, value: Numbers, rest: Numbers) -> Array:
    """How many times further from perfect a value is than the rest's, on a scale that suits any metric."""
    perfect = metric.badness(metric.span[1]) if metric.better == "higher" else 0.0
    with np.errstate(all="ignore"):
        own, theirs = metric.badness(value) - perfect, metric.badness(rest) - perfect
        # Among shares near perfect, a large ratio can be a trifle.
        floor = 0.04 if metric.unit == "share" and metric.better == "higher" else 0.0
        return np.nan_to_num(np.divide(own + floor, theirs + floor), nan=1.0, posinf=1e9)
