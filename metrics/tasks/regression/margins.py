"""Where the slider can stop, and the margins that hold given shares."""

import math

import numpy as np

from ...language import gettext
from ...report.numerals import exact, exact_percent
from ...report.wording import Wording
from ...stats import grids
from ...stats.estimate import Array
from ...stats.weights import Ordered
from .sample import RegressionSample, Tolerance

SHARES = (0.5, 0.8, 0.9, 0.95, 0.99)
_WIDEST_SHARE = 1e4
"""A margin of a million percent: beyond it lie only actual values at or near zero."""


def stops(sample: RegressionSample, relative: bool) -> Array:
    def reachable(side: Ordered) -> Ordered:
        rows = slice(int(side.place(_WIDEST_SHARE if relative else np.inf)))
        return Ordered(side.values[rows], side.weights.take(rows))

    sides = tuple(side for side in map(reachable, sample.sides(relative)) if len(side))
    largest = max((float(side.values[-1]) for side in sides), default=0.0)
    usual = max((float(side.spaced(np.array(0.99))) for side in sides), default=0.0)
    grid = grids.even_grid(0.0, usual or largest or 1.0, 160)
    if largest > grid[-1]:
        grid = np.union1d(grid, [grids.rounded(stop, 2) for stop in np.geomspace(grid[-1], largest * 1.06, 12)[1:]])
    extra = [stop for side in sides for stop in grids.where_rows_are(side, np.linspace(0, 1, 41))]
    return grids.refined(grid, extra, sides)


def starting(sample: RegressionSample) -> float:
    """A round margin that holds most rows: only a place for the slider to start."""
    margin = sample.margin_holding(0.8, relative=False)
    return grids.rounded(margin, 1) if 0 < margin < math.inf else 1.0


def holding(sample: RegressionSample, share: float, relative: bool, low: float | None = None) -> float:
    """Rounded up to three digits, so that it does hold the share."""
    margin = sample.margin_holding(share, relative, low)
    if not 0 < margin < math.inf:
        return margin
    step = 10.0 ** (math.floor(math.log10(margin)) - 2)
    return float(f"{math.ceil(margin / step) * step:.3g}")


def described(tolerance: Tolerance, words: Wording) -> str:
    """As in "±5 minutes"."""

    def size(margin: float) -> str:
        return f"{exact_percent(margin)}%" if tolerance.relative else exact(margin)

    high = size(float(tolerance.at))
    if tolerance.low_margin is None:
        text = f"±{high}"
    else:
        text = gettext("{low} to {high}", low=f"−{size(tolerance.low_margin)}", high=f"+{high}")
    return text if tolerance.relative else words.in_units(text)
