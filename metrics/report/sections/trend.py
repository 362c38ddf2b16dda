"""Whether the model is slipping."""

import numpy as np

from ...core.trend import Trend
from ...evaluation import Evaluation
from .. import charts
from ..model import Axis, Block, Chart, Series, Table, Text
from ..wording import DASH, Wording, count, counted, lowered
from .segments import target_of


def finding(evaluation: Evaluation, trend: Trend) -> str:
    metric, words = evaluation.focus, Wording.of(evaluation)
    if trend.recent is None or trend.earlier is None:
        return f"All rows fall in one {trend.step}, so there is no trend to see."
    if trend.recent.figure.value is None or trend.earlier.figure.value is None:
        return f"There are too few cases to compare {lowered(metric.name)} between recent and earlier rows."
    recent, earlier = (words.with_unit(metric, period.figure.value) for period in (trend.recent, trend.earlier))
    answer = "The model is getting worse" if trend.worse else "No clear sign of slipping"
    return f"{answer}: {lowered(metric.name)} is {recent} since {trend.recent.start}, against {earlier} before."


def blocks(evaluation: Evaluation) -> list[Block]:
    trend, metric, words = evaluation.trend or evaluation.timed(), evaluation.focus, Wording.of(evaluation)
    periods, target = trend.periods, target_of(evaluation)
    places = charts.numbers(range(len(periods)))
    values, lows, highs = (charts.numbers(getattr(p.figure, end) for p in periods) for end in ("value", "low", "high"))
    x = Axis("", -0.5, len(periods) - 0.5, labels=[period.start for period in periods])
    series = [
        Series("band", "95% range", places, values, low=lows, high=highs),
        Series("line", metric.name, places, values),
        Series("dots", "", places, values),
    ]
    if target is not None:
        series.append(charts.line("Target", [x.low, x.high], [target] * 2, "good", dashed=True))
    sizes = np.array([period.rows for period in periods])
    volume = charts.bars("", np.arange(len(periods) + 1) - 0.5, sizes, "muted")
    rows = [
        [p.start, count(p.rows), words.value(metric, p.figure.value), words.interval(metric, p.figure) or DASH]
        for p in periods
    ]
    return [
        Text(finding(evaluation, trend), "lead"),
        Chart(
            f"{metric.name} by {trend.step}", x, charts.metric_axis(metric, [*values, *lows, *highs, target]), series
        ),
        Chart(f"Rows by {trend.step}", x, charts.axis("Rows", sizes, from_zero=True), [volume]),
        Table(f"{metric.name} by {trend.step}", [trend.step.capitalize(), "Rows", metric.name, "95% range"], rows),
        *([Text(f"Left out here: {counted(trend.undated, 'row')} without a date.", "note")] if trend.undated else []),
    ]
