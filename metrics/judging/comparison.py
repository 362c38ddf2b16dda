"""Models set against each other on the same rows."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..stats import paired
from ..tasks.metric import Metric
from .model import Model

RISK = 0.04
"""Of naming a winner among equals. Under 5%, because the tests are approximate in small samples."""


@dataclass(frozen=True)
class Difference:
    """a − b. `p` is unadjusted; `p_adjusted` allows for the other pairs on the same metric (Holm)."""

    a: str
    b: str
    metric: str
    test: str
    difference: float
    low: float | None
    high: float | None
    p: float | None
    p_adjusted: float | None

    @property
    def is_real(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < RISK


@dataclass(frozen=True)
class Ranking:
    metric: Metric
    order: list[str]
    """From best to worst."""
    contender: str | None
    """The best model that the leader does not really beat."""


def compare(models: Sequence[Model[Any, Any]], metric: Metric) -> list[Difference]:
    """Every pair; none unless the metric is defined for every model."""
    values = [model.figure(metric).value for model in models]
    if len(models) < 2 or None in values or metric.measure.contribution is None:
        return []
    sample, pairs = models[0].sample, list(itertools.combinations(range(len(models)), 2))
    each: list[Any] = [metric.contribution(model.sample, model.conditions) for model in models]
    tests = [
        paired.difference((values[a] or 0) - (values[b] or 0), each[a], each[b], sample.weights, sample.links)
        for a, b in pairs
    ]
    return [
        Difference(models[a].name, models[b].name, metric.key, **vars(test), p_adjusted=adjusted)
        for (a, b), test, adjusted in zip(pairs, tests, paired.holm(tests), strict=True)
    ]


def rank(models: Sequence[Model[Any, Any]], metric: Metric, differences: Sequence[Difference]) -> Ranking:
    def badness(model: Model[Any, Any]) -> float:
        value = model.figure(metric).value
        return math.inf if value is None else float(metric.badness(value))

    order = [model.name for model in sorted(models, key=badness)]
    settled = [{item.a, item.b} for item in differences if item.metric == metric.key and item.is_real]
    return Ranking(metric, order, next((name for name in order[1:] if {order[0], name} not in settled), None))
