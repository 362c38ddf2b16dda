"""Rows counted in bins, for drawing."""

import numpy as np

from .estimate import Array
from .weights import Ordered, Weights

Span = tuple[float, float]


def central_range(*columns: Array) -> Span:
    """The full range, unless a few far outliers would squash the rest into a corner."""
    low, high = min(float(column.min()) for column in columns), max(float(column.max()) for column in columns)
    thinned = np.concatenate([column[:: len(column) // 50_000 + 1] for column in columns])
    near, far = np.quantile(thinned, [0.002, 0.998])
    room = (far - near) / 4
    if len(thinned) >= 1000 and room > 0:
        low, high = max(low, near - room), min(high, far + room)
    return (low, high) if high > low else (low - (abs(low) or 1) / 2, high + (abs(low) or 1) / 2)


def of_values(values: Array, weights: Weights, edges: Array) -> Array:
    return np.histogram(values, len(edges) - 1, (edges[0], edges[-1]), weights=weights.masses)[0]


def of_ordered(ordered: Ordered, edges: Array) -> Array:
    """As shares of all. The last bin has no upper end."""
    return np.diff(ordered.below(np.append(ordered.place(edges[:-1]), len(ordered))).mass) / ordered.weights.mass


def density(x: Array, y: Array, weights: Weights, spans: tuple[Span, Span], cells: int) -> Array:
    """The mass on a grid, one row of the result for each step of y."""

    def cell(values: Array, span: Span) -> Array:
        scaled = np.subtract(values, span[0], dtype=float)
        scaled *= cells * (1 - 1e-12) / (span[1] - span[0])
        scaled += 1
        return np.clip(scaled, 0, cells + 1, out=scaled).astype(np.int32)

    masses = weights.by_code(cell(y, spans[1]) * (cells + 2) + cell(x, spans[0]), (cells + 2) ** 2).mass
    return np.reshape(masses, (cells + 2, cells + 2))[1:-1, 1:-1]
