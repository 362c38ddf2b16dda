"""Curves and the slider's stops, thinned for drawing. Every point is computed from every row."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from ...stats import grids
from ...stats.estimate import Array, ratio
from ...stats.weights import Ordered
from .sample import BinarySample, Cut


def thresholds(sample: BinarySample) -> Array:
    """Where the slider can stop."""
    low, high = (0.0, 1.0) if sample.is_probability else sample.span
    grid = grids.even_grid(low, high, 100)
    if not sample.is_probability and grid[-1] <= high:
        grid = np.append(grid, grids.rounded(2 * grid[-1] - grid[-2], 14))
    top = 1 - np.geomspace(0.2, 1e-4, 30)  # false alarms come from the top few negatives
    extra = grids.where_rows_are(sample.positives, np.linspace(0, 1, 61))
    extra += grids.where_rows_are(sample.negatives, np.concatenate([np.linspace(0, 0.8, 21), top]))
    return grids.refined(grid, extra, (sample.positives, sample.negatives))


@dataclass(frozen=True)
class Curves:
    """From the threshold that flags nothing to the one that flags everything."""

    recall: Array
    fpr: Array
    precision: Array
    flagged: Array


def _picks(ordered: Ordered, points: int) -> Array:
    """Evenly by rank, and densely at the top, where precision changes fastest."""
    if (cases := ordered.weights.cases) <= 2 * points:
        return ordered.values
    ranks = np.concatenate([np.linspace(0, cases - 1, points), cases - np.geomspace(1, cases, points)])
    picks = ordered.ranked(np.clip(ranks.astype(np.int64), 0, cases - 1))
    if ordered.weights.weight is None:
        return picks
    return np.concatenate([picks, ordered.values[:1], ordered.values[-points // 4 :]])  # light rows take up no rank


def trace(sample: BinarySample, cut: Cut, points: int = 100) -> Curves:
    at_positives = _picks(sample.positives, points)
    cuts = np.concatenate(
        [at_positives, np.nextafter(at_positives, np.inf), _picks(sample.negatives, points), [np.inf]]
    )
    tp, fp, fn, tn = sample.mix(Cut(np.unique(cuts)[::-1], negative_weight=cut.negative_weight))
    return Curves(ratio(tp, tp + fn), ratio(fp, fp + tn), ratio(tp, tp + fp), np.asarray(tp + fp))


def top_edge(sample: BinarySample, cut: Cut, share: float) -> float:
    """The highest score that, as a threshold, flags at least this share of the cases."""

    def falls_short(score: float) -> bool:
        mix = sample.mix(Cut(score, negative_weight=cut.negative_weight))
        return bool(mix.tp + mix.fp < share * (1 - 1e-12))

    sides = (
        (side.values, bisect_left(side.values, True, key=falls_short)) for side in (sample.positives, sample.negatives)
    )
    return max((float(values[found - 1]) for values, found in sides if found), default=-np.inf)


def top_share_catches(sample: BinarySample, cut: Cut, share: float) -> float:
    """The share of positives among the highest-scoring `share` of cases. Tied scores are split evenly."""
    edge = top_edge(sample, cut, share)
    tp, fp, fn, _ = sample.mix(Cut(np.array([np.nextafter(edge, np.inf), edge]), negative_weight=cut.negative_weight))
    return float(np.interp(share, tp + fp, tp / (tp + fn)))


def score_edges(sample: BinarySample) -> Array:
    return grids.even_grid(*sample.span, 50)


@dataclass(frozen=True)
class Reliability:
    stated: Array
    observed: Array


def reliability(sample: BinarySample, cut: Cut) -> Reliability:
    """An isotonic fit of outcome on probability, over up to 1,000 bins of neighbouring scores."""
    cuts = np.unique(np.concatenate([_picks(sample.positives, 500), _picks(sample.negatives, 500), [np.inf]]))
    rate = sample.rate(cut)
    weights, sums = [], np.zeros(len(cuts) - 1)
    for side, share in ((sample.positives, rate), (sample.negatives, 1 - rate)):
        places, scale = side.place(cuts), share / side.weights.mass
        weights.append(np.diff(side.below(places).mass) * scale)
        sums += np.diff(side.running_sum(side.values)[places]) * scale
    kept = weights[0] + weights[1] > 0  # a very light bin can vanish in the sums
    pools = np.array([weights[0] + weights[1], weights[0], sums])[:, kept]
    # Adjacent violators are pooled here, because importing a library's fit takes as long as a million rows.
    while not (rises := np.diff(pools[1] / pools[0]) > 1e-12).all():
        pools = np.add.reduceat(pools, np.flatnonzero(np.append(True, rises)), axis=1)
    return Reliability(pools[2] / pools[0], pools[1] / pools[0])
