"""What planners ask of a forecast: how it runs beside the actual values, and how it fares further ahead."""

from typing import Any

import numpy as np

from ...expressions import Filter
from ...judging.evaluation import Evaluation
from ...judging.segments import Part
from ...language import N_, gettext
from ...reading import forecasts, vocabulary
from ...report import charts
from ...report.model import Axis, Block, Chart, Series, TableBlock
from ...report.numerals import DASH, count
from ...report.wording import Wording
from ...stats.estimate import Array, ratio
from ...stats.groups import FEWEST_ROWS
from .sample import RegressionSample, Tolerance

_Evaluation = Evaluation[RegressionSample, Tolerance]
_MOST_POINTS = 400


def over_time(evaluation: _Evaluation, words: Wording, item: Filter | None) -> list[Block]:
    predictions, sample = evaluation.predictions, evaluation.sample
    periods, rows = predictions.periods(evaluation.settings.period), np.ones(len(sample), dtype=bool)
    if item:
        labels = predictions.table.categories(item.column)
        rows = predictions.of_used(labels.codes) == labels.names.index(item.value)
        if not evaluation.settings.period and len(predictions.periods("day").starts) <= _MOST_POINTS:
            periods = predictions.periods("day")
    codes = predictions.of_used(periods.codes) * rows - ~rows + 1
    cases, masses = sample.weights.cases_by_code(codes, 2)[1:], np.asarray(sample.weights.by_code(codes, 2).mass)[1:]
    if len(shown := np.flatnonzero(cases >= (1 if words.audience.sees_rows else FEWEST_ROWS))) < 2:
        return []
    is_total = _adds_up(evaluation, cases[shown])

    def by_period(values: Array) -> list[float | None]:
        sums = np.bincount(codes, sample.weights.weighted(values))[1:]
        return charts.coordinates((sums if is_total else ratio(sums, masses[: len(sums)]))[shown])

    places, series = charts.coordinates(range(len(shown))), []
    if sample.lower is not None and sample.upper is not None:
        name = gettext(N_("Predicted range") if cases.max() == 1 else N_("Each row's range, put together"))
        series.append(Series("band", name, places, places, low=by_period(sample.lower), high=by_period(sample.upper)))
    series.append(Series("line", gettext("Predicted"), places, by_period(sample.predicted)))
    series.append(Series("line", gettext("Actual"), places, by_period(sample.actual), "second"))
    if (today := evaluation.lead.today) and not evaluation.rows_today_lacks:
        theirs = by_period(evaluation.models[today.name].sample.predicted)
        series.append(Series("line", gettext("In use today"), places, theirs, "muted"))
    x = Axis("", -0.5, len(shown) - 0.5, labels=[periods.starts[code] for code in shown])
    y = charts.axis(words.unit, [v for s in series for v in ((*s.low, *s.high) if s.low else s.y)])
    title = N_("Actual and predicted, in total") if is_total else N_("Actual and predicted, on average")
    title = gettext("Actual and predicted: {item}", item=item.value) if item else gettext(title)
    return [Chart("actual_over_time", "timeline", title, x, y, series, wide=True)]


def _adds_up(evaluation: _Evaluation, cases: Array) -> bool:
    """Sales do. Delivery times, in weeks of more or fewer deliveries, do not."""
    predictions = evaluation.predictions
    names = predictions.actual_columns[evaluation.name], *predictions.predicted_columns[evaluation.name]
    is_named = any(vocabulary.has(name, "volume") for name in names)
    return is_named or bool(evaluation.settings.total_by) or cases.min() == cases.max()


def by_horizon(evaluation: _Evaluation) -> list[Part]:
    found = forecasts.horizons(evaluation.predictions)
    parts = [part for part in evaluation.lead.subject.cut(*found) if part.is_named] if found else []
    return parts if len(parts) > 1 else []


def _keys(evaluation: _Evaluation) -> list[str]:
    wanted = (evaluation.focus.key, "mae", "wape", "volume_bias", "coverage")
    return [key for key in dict.fromkeys(wanted) if key in evaluation.metrics]


def as_data(evaluation: _Evaluation, parts: list[Part]) -> list[dict[str, Any]]:
    metrics = [evaluation.metrics[key] for key in _keys(evaluation)]
    return [
        {"horizon": str(part.name), "rows": part.sample.cases}
        | {metric.key: metric.figure(part.sample, evaluation.conditions).value for metric in metrics}
        for part in parts
    ]


def horizon_blocks(evaluation: _Evaluation, words: Wording) -> list[Block]:
    if not (parts := by_horizon(evaluation)):
        return []
    first, *others = (evaluation.metrics[key] for key in _keys(evaluation))
    figures = [first.figure(part.sample, evaluation.conditions) for part in parts]
    rows = [
        [
            str(part.name),
            count(part.sample.cases),
            words.value(first, figure.value),
            words.interval(first, figure) or DASH,
        ]
        + [words.value(metric, metric.figure(part.sample, evaluation.conditions).value) for metric in others]
        for part, figure in zip(parts, figures, strict=True)
    ]
    columns = [gettext("Horizon"), gettext("Rows"), gettext(first.name), gettext("95% range")]
    title = gettext("{name} by horizon", name=gettext(first.name))
    return [
        charts.timeline("horizons", title, first, gettext("Steps ahead"), [row[0] for row in rows], figures),
        TableBlock("horizons", title, [*columns, *(gettext(metric.name) for metric in others)], rows, is_key=True),
    ]
