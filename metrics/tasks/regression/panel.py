"""The summary and charts that follow the tolerance."""

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import gettext, ngettext
from ...report import charts, sentences
from ...report.model import Axis, Chart
from ...report.numerals import count, percent
from ...report.panel import Frames
from ...report.wording import Wording
from ...stats import grids, histograms
from ...stats.estimate import Numbers, pick, ratio
from .sample import RegressionSample, Tolerance


def fill(frames: Frames[RegressionSample, Tolerance]) -> None:
    words, tallies = frames.words, frames.sample.tallies(frames.conditions)

    def summary(stop: int) -> str:
        inside, too_high, too_low = (pick(tally.mass, stop) for tally in tallies)
        total = inside + too_high + too_low
        said = gettext(
            "{inside} of {predictions} ({share}) land within {margin}; {high} too high, {low} too low.",
            inside=count(inside),
            predictions=ngettext("{n} prediction", "{n} predictions", total, n=count(total)),
            share=percent(inside / total, words.landmarks.get("within_tolerance", ())),
            margin=words.setting(frames.stops[stop]),
            high=count(too_high),
            low=count(too_low),
        )
        return frames.counted(said)

    frames.fill("summary", summary)
    if frames.conditions.costs is not None:
        frames.set("money", [saving(frames.evaluation, words)])


def saving(evaluation: Evaluation[RegressionSample, Tolerance], words: Wording) -> str:
    rule = gettext("today") if evaluation.lead.today else gettext("always predicting the mean")
    return sentences.saving(evaluation.gain("saving"), words, rule, evaluation.sample.total_cost(evaluation.conditions))


def live_charts(frames: Frames[RegressionSample, Tolerance]) -> list[Chart]:
    sample, tolerance, words = frames.sample, frames.conditions, frames.words
    held = frames.estimates["within_tolerance"].value
    return [_scatter(sample, tolerance, words), _errors(sample, tolerance, words), _within(tolerance, held, words)]


def _scatter(sample: RegressionSample, tolerance: Tolerance, words: Wording) -> Chart:
    span = charts.axis("", histograms.central_range(sample.actual, sample.predicted))
    x, y = (Axis(words.titled(name), span.low, span.high) for name in (gettext("Actual"), gettext("Predicted")))
    corners = [x.low, *([0.0] if tolerance.relative and x.low < 0 < x.high else []), x.high]
    scale = [abs(corner) if tolerance.relative else 1.0 for corner in corners]
    upper = [(corner, corner + tolerance.at * size) for corner, size in zip(corners, scale, strict=True)]
    lower = [(corner, corner - tolerance.below * size) for corner, size in zip(corners, scale, strict=True)]
    band = charts.marker("area", *(part for point in upper + lower[::-1] for part in point))
    series = [
        charts.cloud(sample.actual, sample.predicted, sample.weights, x, y),
        charts.reference("", corners, corners),
    ]
    return Chart("actual_predicted", "scatter", gettext("Actual against predicted"), x, y, series, [band])


def _errors(sample: RegressionSample, tolerance: Tolerance, words: Wording) -> Chart:
    errors, weights, title = sample.errors, sample.weights, words.titled(gettext("Predicted − actual"))
    if tolerance.relative:
        errors, title = ratio(errors, np.abs(sample.actual)), gettext("Predicted − actual, of the actual")
        errors, weights = errors[np.isfinite(errors)], weights.take(np.isfinite(errors))
    low, high = histograms.central_range(errors if len(errors) else np.zeros(1))
    edges = grids.even_grid(min(low, 0), max(high, 0), int(np.clip(2 * np.sqrt(weights.cases), 12, 70)))
    heights = histograms.of_values(errors, weights, edges)
    x = Axis(title, float(edges[0]), float(edges[-1]), tolerance.relative)
    y = charts.axis(gettext("Rows") if sample.weight is None else gettext("Weight"), heights, from_zero=True)
    band = charts.marker("area", -tolerance.below, 0, tolerance.at, 0, tolerance.at, y.high, -tolerance.below, y.high)
    beyond = weights.take((errors < edges[0]) | (errors > edges[-1])).cases
    title = gettext("Errors ({count:,} beyond the edges)", count=beyond) if beyond else gettext("Errors")
    return Chart("errors", "histogram", title, x, y, [charts.bars("", edges, heights)], [band])


def _within(tolerance: Tolerance, held: Numbers, words: Wording) -> Chart:
    margins, shares = np.asarray(tolerance.at), np.asarray(held)
    last = max(int(np.argmax(shares >= 0.995 * shares[-1])), 1)
    title = gettext("Margin") if tolerance.relative else words.titled(gettext("Margin"))
    x, y = (
        Axis(title, 0.0, float(margins[last]) * 1.1, tolerance.relative),
        charts.share_axis(gettext("Within tolerance")),
    )
    series, dot = [charts.line("", margins, shares)], charts.marker("dot", np.minimum(margins, x.high), shares)
    return Chart("within_margin", "curve", gettext("Share within each margin"), x, y, series, [dot])
