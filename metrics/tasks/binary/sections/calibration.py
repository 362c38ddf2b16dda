"""Whether probabilities can be taken at their word, and how much the top of the list holds."""

from ....judging.evaluation import Evaluation
from ....language import gettext
from ....report import charts
from ....report.model import Axis, Block, Chart, Series, TableBlock, Text
from ....report.numerals import DASH, fixed, percent
from ....report.wording import Wording
from ....stats.estimate import pick
from .. import curves
from ..sample import BinarySample, Cut

_TOP_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)


def applies(sample: BinarySample) -> bool:
    return sample.is_ranked and sample.is_probability


def gains(sample: BinarySample, cut: Cut) -> dict[float, float]:
    return {top: curves.top_share_catches(sample, cut, top) for top in _TOP_SHARES}


def stated_and_observed(sample: BinarySample, cut: Cut) -> tuple[float, float]:
    """The mean probability, and the rate of positives that it should equal."""
    rate = sample.rate(cut)
    positives, negatives = (side.weights.mean(side.values) for side in (sample.positives, sample.negatives))
    return rate * positives + (1 - rate) * negatives, rate


def blocks(evaluation: Evaluation[BinarySample, Cut], words: Wording) -> list[Block]:
    sample, cut = evaluation.sample, evaluation.conditions
    caught, (stated, observed) = gains(sample, cut), stated_and_observed(sample, cut)
    lead = gettext(
        "The top 10% of scores holds {caught} of the {positive} cases. Probabilities average {stated}, against a true"
        " rate of {observed}.",
        caught=percent(caught[0.1]),
        positive=words.positive,
        stated=percent(stated),
        observed=percent(observed),
    )
    rows = [
        [gettext("Top {share:.0%}", share=top), percent(share), f"{fixed(share / top, 1)}×"]
        for top, share in caught.items()
    ]
    columns = [gettext("Scores"), gettext("Share of positives"), gettext("Lift")]
    return [
        Text(lead, "lead"),
        _reliability(sample, cut),
        _cumulative_gains(sample, cut),
        TableBlock("gains", gettext("Gains"), columns, rows),
        _quality(evaluation, words),
    ]


def _reliability(sample: BinarySample, cut: Cut) -> Chart:
    fit = curves.reliability(sample, cut)
    top = min(1.0, 1.05 * float(max(fit.stated.max(), fit.observed.max(), 1e-9)))
    steps = charts.line(gettext("Isotonic fit"), fit.stated, fit.observed)
    series = [steps, Series("dots", "", steps.x, steps.y), charts.reference(gettext("Perfect"), [0, 1], [0, 1])]
    x, y = (Axis(title, 0.0, top, True) for title in (gettext("Stated probability"), gettext("Observed rate")))
    return Chart("reliability", "curve", gettext("Reliability"), x, y, series)


def _cumulative_gains(sample: BinarySample, cut: Cut) -> Chart:
    traced = curves.trace(sample, cut)
    return Chart(
        "gains",
        "curve",
        gettext("Cumulative gains"),
        charts.share_axis(gettext("Share of cases, highest scores first")),
        charts.share_axis(gettext("Share of positives")),
        [
            charts.line(gettext("Model"), traced.flagged, traced.recall),
            charts.reference(gettext("Chance"), [0, 1], [0, 1]),
        ],
    )


def _quality(evaluation: Evaluation[BinarySample, Cut], words: Wording) -> TableBlock:
    rows = []
    for metric in (evaluation.metrics["brier"], evaluation.metrics["log_loss"]):
        assert metric.no_model is not None
        figure, without = (
            evaluation.figures[metric.key],
            metric.no_model.value(evaluation.sample, evaluation.conditions),
        )
        measured = words.value(metric, figure.value), words.interval(metric, figure) or DASH
        rows.append([gettext(metric.name), *measured, words.value(metric, pick(without, 0))])
    columns = [gettext("Metric"), gettext("Value"), gettext("95% range"), gettext("Always the base rate")]
    return TableBlock("probability_quality", gettext("Quality of the probabilities (lower is better)"), columns, rows)
