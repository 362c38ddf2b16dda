"""Models set against each other on the same rows."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..language import N_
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
    if len(models) < 2 or None in values:
        return []
    # A lean is the better for being nearer zero, whichever its side.
    signs = [math.copysign(1, value or 0) if metric.better == "zero" else 1 for value in values]
    each = [metric.contribution(model.sample, model.conditions) for model in models]
    sample, pairs, tests = models[0].sample, list(itertools.combinations(range(len(models)), 2)), []
    for a, b in pairs:
        gap, first, second = signs[a] * (values[a] or 0) - signs[b] * (values[b] or 0), each[a], each[b]
        if first is None or second is None:
            tests.append(paired.Paired(N_("None"), gap))
            continue
        if metric.better == "zero":
            first, second = first.scaled(signs[a]), second.scaled(signs[b])
        links = {
            link.column: replace(link, least_correlation=0) for at in (a, b) for link in models[at].sample.suspects
        }
        tests.append(paired.difference(gap, first, second, sample.weights, list(links.values()), sample.copies))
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
