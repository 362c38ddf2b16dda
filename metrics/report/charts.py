"""Arrays as chart parts, with no more digits than a screen can show."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..language import gettext
from ..stats import histograms
from ..stats.estimate import Array, Figure
from ..stats.weights import Weights
from ..tasks.metric import Metric
from .model import Axis, Chart, Colour, Coordinates, Marker, Series

PALETTE: tuple[Colour, ...] = ("main", "second", "third", "fourth", "fifth", "sixth")
_MOST_DOTS = 3000
_CELLS = 70


def coordinates(values: Iterable[Any]) -> Coordinates:
    array = np.array(values if isinstance(values, np.ndarray) else list(values), dtype=float)
    finite = array[np.isfinite(array)]
    spread = (float(np.ptp(finite)) or float(np.abs(finite).max())) if len(finite) else 0.0
    places = min(7 - math.floor(math.log10(spread)), 300) if spread > 0 else 0
    return [round(value, places) if math.isfinite(value) else None for value in array.tolist()]


def line(name: str, x: Iterable[Any], y: Iterable[Any], colour: Colour = "main", *, dashed: bool = False) -> Series:
    return Series("line", name, coordinates(x), coordinates(y), colour, dashed)


def reference(name: str, x: Iterable[Any], y: Iterable[Any]) -> Series:
    return line(name, x, y, "muted", dashed=True)


def bars(name: str, edges: Array, heights: Array, colour: Colour = "main") -> Series:
    return Series("area", name, coordinates(np.repeat(edges, 2)), coordinates([0, *np.repeat(heights, 2), 0]), colour)


def share_axis(title: str) -> Axis:
    return Axis(title, 0.0, 1.0, percent=True)


def axis(title: str, values: Iterable[float | None], *, percent: bool = False, from_zero: bool = False) -> Axis:
    known = [float(value) for value in values if value is not None and math.isfinite(value)] + (
        [0.0] if from_zero else []
    )
    low, high = (min(known), max(known)) if known else (0.0, 1.0)
    room = (high - low) * 0.05 or abs(high) * 0.05 or 1.0
    return Axis(title, low if from_zero and low == 0 else low - room, high + room, percent)


def metric_axis(metric: Metric, values: Iterable[float | None]) -> Axis:
    found = axis(gettext(metric.name), values, percent=metric.unit == "share")
    found.low, found.high = max(found.low, metric.span[0]), min(found.high, metric.span[1])
    return found


def marker(kind: Any, *parts: Any) -> Marker:
    """From x, y, x, y…, each a constant or an array over the stops. A frame with a gap is not drawn."""
    columns = [coordinates(column) for column in np.broadcast_arrays(*map(np.atleast_1d, parts))]
    return Marker(kind, [[] if None in frame else list(frame) for frame in zip(*columns, strict=True)])


def cloud(x: Array, y: Array, weights: Weights, x_axis: Axis, y_axis: Axis) -> Series:
    """Every row as a dot while they can be told apart, and then as density."""
    if weights.cases <= _MOST_DOTS:
        order = np.lexsort((y, x))  # the file's order would let a reader match dots to rows
        return Series("dots", "", coordinates(x[order]), coordinates(y[order]))
    counts = histograms.density(x, y, weights, ((x_axis.low, x_axis.high), (y_axis.low, y_axis.high)), _CELLS)
    shades = np.where(counts > 0, 0.12 + 0.88 * np.sqrt(counts / (counts.max() or 1)), np.nan).round(2)
    centres = (np.linspace(a.low, a.high, 2 * _CELLS + 1)[1::2] for a in (x_axis, y_axis))
    return Series("heat", "", *map(coordinates, centres), cells=[coordinates(row) for row in shades])  # type: ignore[misc, arg-type]


def timeline(
    key: str,
    title: str,
    metric: Metric,
    across: str,
    labels: list[str],
    figures: Sequence[Figure],
    target: float | None = None,
) -> Chart:
    """Values in a row, with their intervals as a band."""
    places, x = coordinates(range(len(labels))), Axis(across, -0.5, len(labels) - 0.5, labels=labels)
    values, lows, highs = (coordinates(getattr(figure, end) for figure in figures) for end in ("value", "low", "high"))
    series = [
        Series("band", gettext("95% range"), places, values, low=lows, high=highs),
        Series("line", gettext(metric.name), places, values),
        Series("dots", "", places, values),
    ]
    if target is not None:
        series.append(line(gettext("Target"), [x.low, x.high], [target] * 2, "good", dashed=True))
    return Chart(key, "timeline", title, x, metric_axis(metric, [*values, *lows, *highs, target]), series)


def ranges(
    key: str,
    title: str,
    metric: Metric,
    rows: Sequence[tuple[str, Figure, bool]],
    *,
    overall: float | None = None,
    target: float | None = None,
) -> Chart:
    """Values with their intervals, one a line from the top. Flagged rows stand out."""
    series = []
    groups: tuple[tuple[bool, Colour], ...] = ((False, "main"), (True, "bad"))
    for flagged, colour in groups:
        picked = [(len(rows) - 1 - at, figure) for at, (_, figure, flag) in enumerate(rows) if flag == flagged]
        if picked:
            places, values, lows, highs = zip(*((y, f.value, f.low, f.high) for y, f in picked), strict=True)
            name = gettext("Really worse") if flagged else ""
            series.append(
                Series(
                    "ranges",
                    name,
                    coordinates(values),
                    coordinates(places),
                    colour,
                    low=coordinates(lows),
                    high=coordinates(highs),
                )
            )
    guides: tuple[tuple[str, float | None, Colour], ...] = (
        (gettext("Overall"), overall, "muted"),
        (gettext("Target"), target, "good"),
    )
    for name, value, colour in guides:
        if value is not None:
            series.append(line(name, [value] * 2, [-0.6, len(rows) - 0.4], colour, dashed=True))
    ends = [end for _, figure, _ in rows for end in (figure.value, figure.low, figure.high)]
    names = Axis("", -0.6, len(rows) - 0.4, labels=[name for name, _, _ in reversed(rows)])
    return Chart(key, "ranges", title, metric_axis(metric, [*ends, overall, target]), names, series, wide=True)
