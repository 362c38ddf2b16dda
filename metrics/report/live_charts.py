"""The charts of the live panel, with the markers that follow the slider."""

import numpy as np

from ..core import curves, stops
from ..core.binary import BinarySample
from ..core.estimate import Array, Estimate, Numbers, ratio
from ..core.multiclass import MulticlassSample
from ..core.regression import RegressionSample
from ..core.sample import Conditions
from ..evaluation import Evaluation
from . import charts
from .model import Axis, Chart, Series
from .wording import count, percent

_MOST_CLASSES_DRAWN = 40
_MOST_CLASSES_NUMBERED = 12


def build(evaluation: Evaluation, conditions: Conditions, estimates: dict[str, Estimate]) -> list[Chart]:
    sample, values = evaluation.sample, {key: estimate.value for key, estimate in estimates.items()}
    if isinstance(sample, RegressionSample):
        unit = evaluation.settings.unit
        return [
            _scatter(sample, conditions, unit),
            _errors(sample, conditions, unit),
            _within(conditions, values, unit),
        ]
    if isinstance(sample, MulticlassSample):
        found = [confusion(sample, as_shares=False, most=_MOST_CLASSES_NUMBERED)]
        if sample.decisions is not None:
            x, y = values["automated"], values["automated_accuracy"]
            accuracy = charts.metric_axis(evaluation.metrics["automated_accuracy"], [*np.atleast_1d(y), 1.0])
            curve = charts.line("", np.atleast_1d(x), np.atleast_1d(y))
            found.append(
                Chart(
                    "Accuracy against automation",
                    charts.share_axis("Decided automatically"),
                    accuracy,
                    [curve],
                    [charts.marker("dot", x, y)],
                )
            )
        return found
    assert isinstance(sample, BinarySample)
    if not (sample.has_scores and sample.has_both_classes):
        return []
    roc, pr = ranking_curves({"": sample}, conditions)
    roc.markers = [charts.marker("dot", values["fpr"], values["recall"])]
    pr.markers = [charts.marker("dot", values["recall"], values["precision"])]
    return [roc, pr]


def ranking_curves(
    samples: dict[str, BinarySample], conditions: Conditions, *, same_rate: bool = True
) -> tuple[Chart, Chart]:
    """ROC and precision–recall curves, overlaid."""
    roc, pr = [], []
    for (name, sample), colour in zip(samples.items(), charts.PALETTE, strict=False):
        traced = curves.trace(sample, conditions)
        roc.append(charts.line(name, traced.fpr, traced.recall, colour))
        recall, precision = traced.recall[1:], traced.precision[1:]
        # Steps, as average precision sums them: a straight line between two points would flatter the model.
        pr.append(charts.line(name, np.append(0, np.repeat(recall, 2)[:-1]), np.repeat(precision, 2), colour))
    roc.append(charts.reference("Chance", [0, 1], [0, 1]))
    if same_rate:
        pr.append(charts.reference("Base rate", [0, 1], [next(iter(samples.values())).rate(conditions)] * 2))
    return (
        Chart("ROC curve", charts.share_axis("False-positive rate"), charts.share_axis("Recall"), roc),
        Chart("Precision–recall curve", charts.share_axis("Recall"), charts.share_axis("Precision"), pr),
    )


def titled(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def _scatter(sample: RegressionSample, conditions: Conditions, unit: str) -> Chart:
    span = charts.axis("", curves.central_range(sample.actual, sample.predicted))
    x, y = (Axis(titled(name, unit), span.low, span.high) for name in ("Actual", "Predicted"))
    below, above = conditions.below, conditions.at
    corners = [x.low, *([0.0] if conditions.relative and x.low < 0 < x.high else []), x.high]
    scale = [abs(corner) if conditions.relative else 1.0 for corner in corners]
    upper = [(corner, corner + above * size) for corner, size in zip(corners, scale, strict=True)]
    lower = [(corner, corner - below * size) for corner, size in zip(corners, scale, strict=True)]
    band = charts.marker("area", *(part for point in upper + lower[::-1] for part in point))
    series = [charts.cloud(sample.actual, sample.predicted, x, y), charts.reference("", corners, corners)]
    return Chart("Actual against predicted", x, y, series, [band])


def _errors(sample: RegressionSample, conditions: Conditions, unit: str) -> Chart:
    errors: Array = sample.errors
    if conditions.relative:
        errors = ratio(errors, np.abs(sample.actual))
        errors = errors[np.isfinite(errors)] if np.isfinite(errors).any() else np.zeros(1)
    low, high = curves.central_range(errors)
    edges = stops.even_grid(min(low, 0), max(high, 0), int(np.clip(2 * np.sqrt(len(errors)), 12, 70)))
    heights = curves.histogram(errors, edges)
    title = "Predicted − actual, of the actual" if conditions.relative else titled("Predicted − actual", unit)
    x, y = (
        Axis(title, float(edges[0]), float(edges[-1]), conditions.relative),
        charts.axis("Rows", heights, from_zero=True),
    )
    below, above = conditions.below, conditions.at
    band = charts.marker("area", -below, 0, above, 0, above, y.high, -below, y.high)
    beyond = len(errors) - int(heights.sum())
    return Chart(
        f"Errors ({beyond:,} beyond the edges)" if beyond else "Errors", x, y, [charts.bars("", edges, heights)], [band]
    )


def _within(conditions: Conditions, values: dict[str, Numbers], unit: str) -> Chart:
    margins, shares = np.asarray(conditions.at), np.asarray(values["within_tolerance"])
    last = max(int(np.argmax(shares >= 0.995 * shares[-1])), 1)
    x = Axis(
        titled("Margin", "" if conditions.relative else unit), 0.0, float(margins[last]) * 1.1, conditions.relative
    )
    dot = charts.marker("dot", np.minimum(margins, x.high), shares)
    return Chart(
        "Share within each margin", x, charts.share_axis("Within tolerance"), [charts.line("", margins, shares)], [dot]
    )


def confusion(sample: MulticlassSample, *, as_shares: bool, most: int = _MOST_CLASSES_DRAWN) -> Chart:
    """Shaded within each actual class. Of many classes, those in the most mistakes are drawn."""
    right, actual, predicted = sample.margins
    drawn = np.sort(np.argsort(2 * right - actual - predicted, kind="stable")[:most])
    counts = sample.matrix[np.ix_(drawn, drawn)][::-1]
    shares = np.nan_to_num(ratio(counts, actual[drawn][::-1, None]))
    names, places = [sample.classes[code] for code in drawn], charts.numbers(range(len(drawn)))
    texts = [
        [percent(s) if as_shares else count(c) for c, s in zip(*row, strict=True)]
        for row in zip(counts.tolist(), shares.tolist(), strict=True)
    ]
    heat = Series(
        "heat",
        "",
        places,
        places,
        cells=[charts.numbers((0.75 * np.sqrt(row)).round(2)) for row in shares],
        texts=texts,
    )
    title = "Confusion matrix" + (", as shares of each actual class" if as_shares else "")
    if len(drawn) < len(sample.classes):
        title += f": the {len(drawn)} most confused of {len(sample.classes):,} classes"
    axes = (
        Axis(name, -0.5, len(drawn) - 0.5, labels=labels)
        for name, labels in (("Predicted", names), ("Actual", names[::-1]))
    )
    return Chart(title, next(axes), next(axes), [heat], wide=as_shares)
