"""Curves and histograms, thinned for drawing. Every point is computed from every row."""

from dataclasses import dataclass

import numpy as np

from . import stops
from .binary import BinarySample
from .estimate import Array, ratio
from .sample import Conditions


@dataclass(frozen=True)
class Curves:
    """From the threshold that flags nothing to the one that flags everything."""

    recall: Array
    fpr: Array
    precision: Array
    flagged: Array


def _picks(ordered: Array, points: int) -> Array:
    """Evenly by rank, and densely at the top, where precision changes fastest."""
    if len(ordered) <= 2 * points:
        return ordered
    ranks = np.concatenate(
        [np.linspace(0, len(ordered) - 1, points), len(ordered) - np.geomspace(1, len(ordered), points)]
    )
    return ordered[np.clip(ranks.astype(int), 0, len(ordered) - 1)]


def trace(sample: BinarySample, conditions: Conditions, points: int = 100) -> Curves:
    at_positives = _picks(sample.positives, points)
    cuts = np.concatenate(
        [at_positives, np.nextafter(at_positives, np.inf), _picks(sample.negatives, points), [np.inf]]
    )
    at = Conditions(np.unique(cuts)[::-1], negative_weight=conditions.negative_weight)
    tp, fp, fn, tn = sample.mix(at)
    return Curves(ratio(tp, tp + fn), ratio(fp, fp + tn), ratio(tp, tp + fp), np.asarray(tp + fp))


def top_share_catches(sample: BinarySample, conditions: Conditions, share: float) -> float:
    """The share of positives among the highest-scoring `share` of cases. Tied scores are split evenly."""
    if conditions.negative_weight is None:
        rank = min(int((1 - share) * len(sample)), len(sample) - 1)
        cut = np.partition(sample.scores, rank)[rank]
        tp, fp, fn, _ = sample.mix(Conditions(np.array([np.nextafter(cut, np.inf), cut])))
        return float(np.interp(share, tp + fp, tp / (tp + fn)))
    curves = trace(sample, conditions, 5000)
    return float(np.interp(share, curves.flagged, curves.recall))


def central_range(*columns: Array) -> tuple[float, float]:
    """The full range, unless a few far outliers would squash the rest into a corner."""
    low, high = min(float(column.min()) for column in columns), max(float(column.max()) for column in columns)
    thinned = np.concatenate([column[:: len(column) // 50_000 + 1] for column in columns])
    near, far = np.quantile(thinned, [0.002, 0.998])
    room = (far - near) / 4
    if len(thinned) >= 1000 and room > 0:
        low, high = max(low, near - room), min(high, far + room)
    return (low, high) if high > low else (low - (abs(low) or 1) / 2, high + (abs(low) or 1) / 2)


def histogram(values: Array, edges: Array) -> Array:
    return np.histogram(values, len(edges) - 1, (edges[0], edges[-1]))[0]


def sorted_histogram(ordered: Array, edges: Array) -> Array:
    return np.diff(np.append(np.searchsorted(ordered, edges[:-1]), len(ordered)))


def density(x: Array, y: Array, x_range: tuple[float, float], y_range: tuple[float, float], cells: int) -> Array:
    """Row counts on a grid, one row of the result for each step of y."""

    def cell(values: Array, span: tuple[float, float]) -> Array:
        scaled = (values - span[0]) * (cells * (1 - 1e-12) / (span[1] - span[0])) + 1
        return np.clip(scaled, 0, cells + 1, out=scaled).astype(np.int32)

    counts = np.bincount(cell(y, y_range) * (cells + 2) + cell(x, x_range), minlength=(cells + 2) ** 2)
    return counts.reshape(cells + 2, cells + 2)[1:-1, 1:-1]


def score_edges(sample: BinarySample) -> Array:
    return stops.even_grid(*sample.span, 50)


@dataclass(frozen=True)
class Reliability:
    stated: Array
    observed: Array


def reliability(sample: BinarySample, conditions: Conditions) -> Reliability:
    """An isotonic fit of outcome on probability, over up to 2,000 bins of neighbouring scores."""
    from sklearn.isotonic import isotonic_regression

    cuts = np.unique(np.concatenate([_picks(sample.positives, 500), _picks(sample.negatives, 500), [np.inf]]))
    rate = sample.rate(conditions)
    weights, sums = [], np.zeros(len(cuts) - 1)
    for scores, share in ((sample.positives, rate), (sample.negatives, 1 - rate)):
        ranks = np.searchsorted(scores, cuts)
        weights.append(np.diff(ranks) * share / len(scores))
        sums += np.diff(np.append(0, np.cumsum(scores))[ranks]) * share / len(scores)
    weight = weights[0] + weights[1]
    stated, observed = sums / weight, isotonic_regression(weights[0] / weight, sample_weight=weight)
    steps = np.flatnonzero(np.append(True, np.diff(observed) > 1e-12))
    step_weight = np.add.reduceat(weight, steps)
    stated = np.add.reduceat(stated * weight, steps) / step_weight
    return Reliability(stated, observed[steps])
