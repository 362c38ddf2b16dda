"""The model's decisions in money."""

import numpy as np

from ...core import money, stops
from ...core.binary import BinarySample
from ...core.regression import RegressionSample
from ...evaluation import Evaluation
from .. import charts, sentences
from ..model import Block, Chart, Table, Text
from ..wording import Wording
from .tradeoff import threshold_axis


def blocks(evaluation: Evaluation) -> list[Block]:
    if evaluation.conditions.costs is None:
        return [Text("Enter what mistakes cost to see the model in money.", "lead")]
    sample, words, precision = evaluation.sample, Wording.of(evaluation), evaluation.figures.get("precision")
    lead = sentences.saving(
        evaluation.figures["saving"],
        words,
        sentences.blanket_rule(evaluation),
        float(money.total_cost(sample, evaluation.conditions)),
        precision.value if precision else None,
    )
    if isinstance(sample, RegressionSample):
        return [Text(lead, "lead"), _error_table(evaluation, sample, words)]
    assert isinstance(sample, BinarySample)
    nothing, everything = money.blanket_costs(sample, evaluation.conditions)
    found: list[Block] = [Text(lead, "lead")]
    if sample.has_scores:
        found.append(_cost_curve(evaluation, sample, words, min(nothing, everything)))
    cells = money.outcome_costs(sample, evaluation.conditions)
    tp, fp, fn, tn = (words.money(float(cost)) for cost in cells)
    predictions = evaluation.predictions
    matrix = [[f"Actual {predictions.negative}", tn, fp], [f"Actual {predictions.positive}", fn, tp]]
    totals = {"With the model": float(sum(cells)), "Flagging nothing": nothing, "Checking every case": everything}
    return [
        *found,
        Text(_unit_costs(evaluation, words), "note"),
        Table(f"Cost of each outcome, {words.per}", ["", "Not flagged", "Flagged"], matrix),
        Table(
            f"Total cost, {words.per}",
            ["Policy", "Cost"],
            [[name, words.money(cost)] for name, cost in totals.items()],
            marked=[0],
        ),
    ]


def _unit_costs(evaluation: Evaluation, words: Wording) -> str:
    settings = evaluation.settings
    miss = [words.money(settings.cost_miss)] * bool(settings.cost_miss or not settings.amount)
    miss += [f"its “{settings.amount}”"] * bool(settings.amount)
    return (
        f"A miss costs {' plus '.join(miss)}, a false alarm {words.money(settings.cost_false_alarm)}, "
        f"and reviewing any flag {words.money(settings.cost_review)}."
    )


def _cost_curve(evaluation: Evaluation, sample: BinarySample, words: Wording, blanket: float) -> Chart:
    at, cuts = evaluation.at, np.union1d(stops.thresholds(sample), evaluation.at)
    costs = money.total_cost(sample, evaluation.conditions.moved(cuts))
    here, x = costs[np.searchsorted(cuts, at)], threshold_axis(sample, at)
    # Flagging everything can cost a hundred times more, which would flatten the part that matters.
    y = charts.axis(
        f"Cost {words.per} ({words.currency})", [min(costs.max(), 4 * blanket), blanket, here], from_zero=True
    )
    rule = sentences.blanket_rule(evaluation).capitalize()
    series = [charts.line("With the model", cuts, costs), charts.reference(rule, [x.low, x.high], [blanket] * 2)]
    return Chart("Cost at each threshold", x, y, series, [charts.marker("dot", at, here)], wide=True)


def _error_table(evaluation: Evaluation, sample: RegressionSample, words: Wording) -> Table:
    rows = []
    for name, model in (("With the model", sample), ("Always predicting the mean", sample.mean_model)):
        costs = money.error_costs(model, evaluation.conditions) * (evaluation.conditions.volume / len(model))
        high, low = costs.sum(where=model.errors > 0), costs.sum(where=model.errors < 0)
        rows.append([name, *(words.money(float(cost)) for cost in (high, low, high + low))])
    return Table(f"Cost of errors, {words.per}", ["Policy", "Too high", "Too low", "Total"], rows, marked=[0])
