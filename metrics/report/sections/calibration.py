"""Whether probabilities can be taken at their word, and how much the top of the list holds."""

from ...core import curves
from ...core.binary import BinarySample
from ...core.estimate import pick
from ...evaluation import Evaluation
from .. import charts
from ..model import Axis, Block, Chart, Series, Table, Text
from ..wording import DASH, Wording, fixed, percent

TOP_SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)


def gains(evaluation: Evaluation) -> dict[float, float]:
    assert isinstance(evaluation.sample, BinarySample)
    return {top: curves.top_share_catches(evaluation.sample, evaluation.conditions, top) for top in TOP_SHARES}


def stated_and_observed(evaluation: Evaluation) -> tuple[float, float]:
    """The mean probability, and the rate of positives that it should equal."""
    sample = evaluation.sample
    assert isinstance(sample, BinarySample)
    rate = sample.rate(evaluation.conditions)
    return float(rate * sample.positives.mean() + (1 - rate) * sample.negatives.mean()), rate


def blocks(evaluation: Evaluation) -> list[Block]:
    sample, conditions, words = evaluation.sample, evaluation.conditions, Wording.of(evaluation)
    assert isinstance(sample, BinarySample)
    caught, (stated, observed) = gains(evaluation), stated_and_observed(evaluation)
    lead = (
        f"The top 10% of scores holds {percent(caught[0.1])} of the {words.positive} cases. "
        f"Probabilities average {percent(stated)}, against a true rate of {percent(observed)}."
    )
    fit, traced = curves.reliability(sample, conditions), curves.trace(sample, conditions)
    top = min(1.0, 1.05 * float(max(fit.stated.max(), fit.observed.max(), 1e-9)))
    steps = charts.line("Isotonic fit", fit.stated, fit.observed)
    series = [steps, Series("dots", "", steps.x, steps.y), charts.reference("Perfect", [0, 1], [0, 1])]
    reliability = Chart(
        "Reliability", Axis("Stated probability", 0.0, top, True), Axis("Observed rate", 0.0, top, True), series
    )
    lift = Chart(
        "Cumulative gains",
        charts.share_axis("Share of cases, highest scores first"),
        charts.share_axis("Share of positives"),
        [charts.line("Model", traced.flagged, traced.recall), charts.reference("Chance", [0, 1], [0, 1])],
    )
    scores = []
    for metric in (evaluation.metrics["brier"], evaluation.metrics["log_loss"]):
        assert metric.baseline is not None
        figure, baseline = evaluation.figures[metric.key], pick(metric.baseline.value(sample, conditions), 0)
        scores.append(
            [
                metric.name,
                words.value(metric, figure.value),
                words.interval(metric, figure) or DASH,
                words.value(metric, baseline),
            ]
        )
    rows = [[f"Top {top:.0%}", percent(share), f"{fixed(share / top, 1)}×"] for top, share in caught.items()]
    return [
        Text(lead, "lead"),
        reliability,
        lift,
        Table("Gains", ["Cases", "Share of positives", "Lift"], rows),
        Table(
            "Quality of the probabilities (lower is better)",
            ["Metric", "Value", "95% range", "Always the base rate"],
            scores,
        ),
    ]
