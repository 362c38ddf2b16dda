"""The cases in ten bands of score, from the most likely positive down."""

from typing import NamedTuple

import numpy as np

from . import curves
from .sample import BinarySample, Cut

_BANDS = 10


class Band(NamedTuple):
    to_score: float
    """As a threshold, it flags this band and those before it."""
    cases: float
    positives: float
    event_rate: float
    lift: float
    cumulative_capture: float
    cumulative_lift: float


def of(sample: BinarySample, cut: Cut) -> list[Band]:
    """Tied scores stay together, so there may be fewer bands, of unequal size. A production rate restates them."""
    edges = np.unique([curves.top_edge(sample, cut, share) for share in np.arange(1, _BANDS + 1) / _BANDS])[::-1]
    tp, fp, _, _ = sample.mix(Cut(edges, negative_weight=cut.negative_weight))
    flagged, rate, mass = np.asarray(tp + fp), sample.rate(cut), sample.weights.mass
    shares, caught = np.diff(flagged, prepend=0), np.diff(tp, prepend=0)
    columns = (
        cut.shown(edges),
        shares * mass,
        caught * mass,
        caught / shares,
        caught / shares / rate,
        tp / rate,
        tp / flagged / rate,
    )
    return [Band(*row) for row in np.array(columns).round(11).T.tolist()]
