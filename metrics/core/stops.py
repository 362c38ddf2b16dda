"""Where the slider can stop: round numbers over the whole range, and more of them where the rows are."""

import math
from itertools import pairwise

import numpy as np

from .binary import BinarySample
from .estimate import Array
from .regression import RegressionSample

_WIDEST_SHARE = 1e4
"""A margin of a million percent: beyond it lie only actual values at or near zero."""


def rounded(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


def roundest_between(low: float, high: float) -> float:
    """A number with few digits in low < x ≤ high."""
    if not (math.isfinite(low) and low < high):
        return high
    for digits in range(1, 16):
        for candidate in (rounded((low + high) / 2, digits), rounded(high, digits)):
            if low < candidate <= high:
                return candidate
    return high


def round_step(span: float, steps: int) -> float:
    """The 1, 2 or 5 times a power of ten that cuts `span` into at most `steps`."""
    power = 10.0 ** math.floor(math.log10(span / steps))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * steps >= span * (1 - 1e-12))


def even_grid(low: float, high: float, steps: int) -> Array:
    """Round, evenly spaced numbers that cover low to high."""
    span = high - low
    step = round_step(span if span > 1e-11 * max(abs(low), abs(high), 1e-280) else abs(high) or 1.0, steps)
    first = math.floor(low / step + 1e-9)
    last = max(math.ceil(high / step - 1e-9), first + 1)
    return np.array([rounded(index * step, 14) for index in range(first, last + 1)])


def _where_rows_are(ordered: Array, shares: Array) -> list[float]:
    if not len(ordered):
        return []
    values = np.unique(ordered[(shares * (len(ordered) - 1)).astype(int)])
    values = values[np.isfinite(values)].tolist()
    return [roundest_between(low, high) for low, high in pairwise(values)]


def _refined(grid: Array, extra: list[float], ordered: tuple[Array, ...]) -> Array:
    """Add stops only inside the grid's cells that hold a good part of some class's rows."""
    if not extra:
        return grid
    shares = [np.diff(np.searchsorted(side, grid)) / len(side) for side in ordered if len(side)]
    crowded = np.append(np.max(shares, axis=0) > 0.03, True)
    return np.union1d(grid, [stop for stop in extra if crowded[np.searchsorted(grid, stop) - 1]])


def thresholds(sample: BinarySample) -> Array:
    low, high = (0.0, 1.0) if sample.is_probability else sample.span
    grid = even_grid(low, high, 100)
    if not sample.is_probability and grid[-1] <= high:
        grid = np.append(grid, rounded(2 * grid[-1] - grid[-2], 14))
    top = 1 - np.geomspace(0.2, 1e-4, 30)  # false alarms come from the top few negatives
    extra = _where_rows_are(sample.positives, np.linspace(0, 1, 61))
    extra += _where_rows_are(sample.negatives, np.concatenate([np.linspace(0, 0.8, 21), top]))
    return _refined(grid, extra, (sample.positives, sample.negatives))


def margins(sample: RegressionSample, relative: bool) -> Array:
    sides = tuple(side[side < (_WIDEST_SHARE if relative else np.inf)] for side in sample.sides(relative))
    largest = max((float(side[-1]) for side in sides if len(side)), default=0.0)
    usual = max((float(side[int(0.99 * (len(side) - 1))]) for side in sides if len(side)), default=0.0)
    grid = even_grid(0.0, usual or largest or 1.0, 160)
    if largest > grid[-1]:
        grid = np.union1d(grid, [rounded(stop, 2) for stop in np.geomspace(grid[-1], largest * 1.06, 12)[1:]])
    extra = [stop for side in sides for stop in _where_rows_are(side, np.linspace(0, 1, 41))]
    return _refined(grid, extra, sides)


def starting_margin(sample: RegressionSample, relative: bool) -> float:
    """A round margin that holds most rows: only a place for the slider to start."""
    margin = sample.margin_holding(0.8, relative)
    return rounded(margin, 1) if 0 < margin < math.inf else 0.1 if relative else 1.0
