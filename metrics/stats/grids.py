"""Round numbers for sliders and bins: even over a range, and closer together where the rows are."""

import math
from itertools import pairwise

import numpy as np

from .estimate import Array
from .weights import Ordered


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


def where_rows_are(ordered: Ordered, shares: Array) -> list[float]:
    """Round numbers between the values at these shares of the cases."""
    if not len(ordered):
        return []
    values = np.unique(ordered.spaced(shares))
    return [roundest_between(low, high) for low, high in pairwise(values[np.isfinite(values)].tolist())]


def refined(grid: Array, extra: list[float], sides: tuple[Ordered, ...]) -> Array:
    """Add stops only inside the grid's cells that hold a good part of some side's cases."""
    if not extra:
        return grid
    shares = [np.diff(side.below(side.place(grid)).mass) / side.weights.mass for side in sides if len(side)]
    crowded = np.append(np.max(shares, axis=0) > 0.03, True)
    return np.union1d(grid, [stop for stop in extra if crowded[np.searchsorted(grid, stop) - 1]])
