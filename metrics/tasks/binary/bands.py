"""The cases in ten bands of score, from the most likely positive down."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...stats.estimate import Array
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


@dataclass(frozen=True)
class _Edges:
    """The slider does not move them, so a sample finds them once."""

    negative_weight: float | None

    def __call__(self, sample: BinarySample) -> Array:
        cut, shares = Cut(negative_weight=self.negative_weight), np.arange(1, _BANDS + 1) / _BANDS
        return np.unique([curves.top_edge(sample, cut, share) for share in shares])[::-1]


def of(sample: BinarySample, cut: Cut) -> list[Band]:
    """Tied scores stay together, so there may be fewer bands, of unequal size. A production rate restates them."""
    edges = sample.once(_Edges(cut.negative_weight))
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
