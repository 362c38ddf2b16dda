"""Arrays as chart parts, with no more digits than a screen can show."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..core import curves
from ..core.estimate import Array, Figure
from ..core.metric import Metric
from .model import Axis, Chart, Colour, Marker, Numbers, Series

PALETTE: tuple[Colour, ...] = ("main", "second", "third", "fourth", "fifth", "sixth")
_MOST_DOTS = 3000
_CELLS = 70


def numbers(values: Iterable[Any]) -> Numbers:
    array = np.array(values if isinstance(values, np.ndarray) else list(values), dtype=float)
    finite = array[np.isfinite(array)]
    spread = (float(np.ptp(finite)) or float(np.abs(finite).max())) if len(finite) else 0.0
    places = min(7 - math.floor(math.log10(spread)), 300) if spread > 0 else 0
    return [round(value, places) if math.isfinite(value) else None for value in array.tolist()]


def line(name: str, x: Iterable[Any], y: Iterable[Any], colour: Colour = "main", *, dashed: bool = False) -> Series:
    return Series("line", name, numbers(x), numbers(y), colour, dashed)


def reference(name: str, x: Iterable[Any], y: Iterable[Any]) -> Series:
    return line(name, x, y, "muted", dashed=True)


def bars(name: str, edges: Array, heights: Array, colour: Colour = "main") -> Series:
    return Series("area", name, numbers(np.repeat(edges, 2)), numbers([0, *np.repeat(heights, 2), 0]), colour)


def share_axis(title: str) -> Axis:
    return Axis(title, 0.0, 1.0, percent=True)


def axis(title: str, values: Iterable[float | None], *, percent: bool = False, from_zero: bool = False) -> Axis:
    known = [float(value) for value in values if value is not None and math.isfinite(value)] + [0.0] * from_zero
    low, high = (min(known), max(known)) if known else (0.0, 1.0)
    room = (high - low) * 0.05 or abs(high) * 0.05 or 1.0
    return Axis(title, low if from_zero and low == 0 else low - room, high + room, percent)


def metric_axis(metric: Metric, values: Iterable[float | None]) -> Axis:
    found = axis(metric.name, values, percent=metric.unit == "share")
    found.low, found.high = max(found.low, metric.span[0]), min(found.high, metric.span[1])
    return found


def marker(kind: Any, *coordinates: Any) -> Marker:
    """From x, y, x, y…, each a constant or an array over the stops. A frame with a gap is not drawn."""
    columns = [numbers(column) for column in np.broadcast_arrays(*map(np.atleast_1d, coordinates))]
    return Marker(kind, [[] if None in frame else list(frame) for frame in zip(*columns, strict=True)])


def cloud(x: Array, y: Array, x_axis: Axis, y_axis: Axis) -> Series:
    """Every row as a dot while they can be told apart, and then as density."""
    if len(x) <= _MOST_DOTS:
        order = np.lexsort((y, x))  # the file's order would let a reader match dots to rows
        return Series("dots", "", numbers(x[order]), numbers(y[order]))
    counts = curves.density(x, y, (x_axis.low, x_axis.high), (y_axis.low, y_axis.high), _CELLS)
    shades = np.where(counts > 0, 0.12 + 0.88 * np.sqrt(counts / max(counts.max(), 1)), np.nan).round(2)
    centres = (np.linspace(a.low, a.high, 2 * _CELLS + 1)[1::2] for a in (x_axis, y_axis))
    return Series("heat", "", *map(numbers, centres), cells=[numbers(row) for row in shades])  # type: ignore[misc, arg-type]


def ranges(
    title: str, metric: Metric, rows: Sequence[tuple[str, Figure, bool]], guides: dict[str, float | None]
) -> Chart:
    """Values with their intervals, one a line from the top. Flagged rows stand out."""
    series = []
    groups: tuple[tuple[bool, Colour], ...] = ((False, "main"), (True, "bad"))
    for flagged, colour in groups:
        picked = [(len(rows) - 1 - at, figure) for at, (_, figure, flag) in enumerate(rows) if flag == flagged]
        if picked:
            places, values, lows, highs = zip(*((y, f.value, f.low, f.high) for y, f in picked), strict=True)
            name = "Really worse" if flagged else ""
            series.append(
                Series("ranges", name, numbers(values), numbers(places), colour, low=numbers(lows), high=numbers(highs))
            )
    for name, value in guides.items():
        if value is not None:
            series.append(
                line(name, [value] * 2, [-0.6, len(rows) - 0.4], "good" if name == "Target" else "muted", dashed=True)
            )
    ends = [end for _, figure, _ in rows for end in (figure.value, figure.low, figure.high)]
    names = Axis("", -0.6, len(rows) - 0.4, labels=[name for name, _, _ in reversed(rows)])
    return Chart(title, metric_axis(metric, [*ends, *guides.values()]), names, series, wide=True)
