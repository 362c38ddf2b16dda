"""The model against today's, in words and as data."""

from typing import Any

from ..judging.evaluation import Evaluation
from ..language import N_, gettext
from ..stats.estimate import Figure
from ..tasks.metric import Metric
from .wording import Wording


def card_line(metric: Metric, figure: Figure, words: Wording) -> str:
    if figure.value is None:
        return ""
    template = N_("{change} against today") if figure.low is None else N_("{change} against today ({range})")
    change = words.change(metric, figure.value)
    change = gettext("{change} in size", change=change) if metric.better == "zero" else change
    return gettext(template, change=change, range=words.change_range(metric, figure))


def as_dict(evaluation: Evaluation) -> dict[str, Any] | None:
    if (today := evaluation.lead.today) is None:
        return None
    model, figures = evaluation.models[today.name], {}
    for key, metric in evaluation.metrics.items():
        gap, value = today.difference(metric, evaluation.conditions).figure(), model.figure(metric).value
        figures[key] = {"value": value, "difference": gap.value, "low": gap.low, "high": gap.high}
    return {"name": today.name, "threshold": model.threshold, "metrics": figures}
