"""The sections that only numeric predictions have: the errors, their cost, and several outputs."""

import math

import numpy as np

from ...judging.evaluation import Evaluation
from ...language import gettext
from ...report import charts
from ...report.model import Block, Chart, TableBlock, Text
from ...report.numerals import DASH, fixed, significant
from ...report.sections import compare
from ...report.wording import Wording
from ...stats import histograms
from ...stats.weights import quantiles
from . import forecasts, margins, measures, panel
from .sample import RegressionSample, Tolerance

_Evaluation = Evaluation[RegressionSample, Tolerance]


def errors(evaluation: _Evaluation, words: Wording) -> list[Block]:
    sample = evaluation.sample

    def within(share: float, relative: bool) -> str:
        margin = margins.holding(sample, share, relative)
        return margins.described(Tolerance(margin, relative), words) if math.isfinite(margin) else DASH

    relative = evaluation.conditions.relative and math.isfinite(sample.margin_holding(0.9, relative=True))
    lead = gettext(
        "90% of predictions land within {most}, and half within {half}.",
        most=within(0.9, relative),
        half=within(0.5, relative),
    )
    ends = quantiles(sample.errors, (1 + np.outer(margins.SHARES, [-1, 1])) / 2, sample.weights).tolist()
    rows = [
        [
            f"{share:.0%}",
            within(share, relative=False),
            within(share, relative=True),
            gettext("{low} to {high}", low=significant(low), high=significant(high)),
        ]
        for share, (low, high) in zip(margins.SHARES, ends, strict=True)
    ]
    columns = [
        gettext("Share of predictions"),
        gettext("Within"),
        gettext("Within, of the actual value"),
        words.titled(gettext("Middle range of errors")),
    ]
    horizons = forecasts.horizon_blocks(evaluation, words)
    table = TableBlock("margins", gettext("The margin that holds each share"), columns, rows)
    return [Text(lead, "lead"), *horizons, _residuals(sample, evaluation.conditions, words), table]


def _residuals(sample: RegressionSample, tolerance: Tolerance, words: Wording) -> Chart:
    x = charts.axis(words.titled(gettext("Predicted")), histograms.central_range(sample.predicted))
    y = charts.axis(words.titled(gettext("Predicted − actual")), [*histograms.central_range(sample.errors), 0])
    dots = charts.cloud(sample.predicted, sample.errors, sample.weights, x, y)
    series, below, above = [dots, charts.reference("", [x.low, x.high], [0, 0])], tolerance.below, tolerance.at
    band = charts.marker("area", x.low, -below, x.high, -below, x.high, above, x.low, above)
    title = gettext("Residuals against prediction")
    return Chart("residuals", "scatter", title, x, y, series, [] if tolerance.relative else [band], wide=True)


def costs(evaluation: _Evaluation, words: Wording) -> list[Block]:
    sample, tolerance, rows = evaluation.sample, evaluation.conditions, []
    for name, model in (
        (gettext("With the model"), sample),
        (gettext("Always predicting the mean"), sample.mean_model),
        *([(gettext("Today"), evaluation.models[today.name].sample)] if (today := evaluation.lead.today) else []),
    ):
        each = model.error_costs(tolerance) * tolerance.volume
        high, low = (model.weights.mean(each * side) for side in (model.errors > 0, model.errors < 0))
        rows.append([name, *map(words.money, (high, low, high + low))])
    columns = [gettext("Policy"), gettext("Too high"), gettext("Too low"), gettext("Total")]
    return [
        Text(panel.saving(evaluation, words), "lead"),
        TableBlock("total_costs", gettext("Cost of errors, {per}", per=words.per), columns, rows, marked=[0]),
    ]


def r2_across_outputs(evaluation: _Evaluation) -> dict[str, float | None]:
    models = evaluation.models.values()
    values = np.array([model.figures["r2"].value for model in models], dtype=float)
    if np.isnan(values).any():
        return {"uniform": None, "variance_weighted": None}
    variances = [measures.mean_square(model.sample.mean_model) for model in models]
    return {"uniform": float(values.mean()), "variance_weighted": float(np.average(values, weights=variances))}


def outputs(evaluation: _Evaluation, words: Wording) -> list[Block]:
    metric, models = evaluation.metrics["r2"], evaluation.models
    uniform, weighted = r2_across_outputs(evaluation).values()
    if uniform is None or weighted is None:
        lead = gettext("R² across the outputs is undefined, because the actual values of one are all the same.")
    else:
        lead = gettext(
            "Across {count} outputs, R² is {uniform} counting each equally, and {weighted} weighted by variance.",
            count=len(models),
            uniform=fixed(uniform, 3, [1]),
            weighted=fixed(weighted, 3, [1]),
        )
    table = compare.model_table(evaluation, words, list(models), metric)
    table.title, table.columns[0] = gettext("Each output alone"), gettext("Output")
    ranges = [(name, model.figures["r2"], False) for name, model in models.items()]
    note = gettext(
        "Every output must meet the targets. The cards and charts above show “{name}”.", name=evaluation.name
    )
    return [
        Text(lead, "lead"),
        charts.ranges("outputs", gettext("R² by output"), metric, ranges),
        table,
        Text(note, "note"),
    ]
