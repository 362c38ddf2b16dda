"""Models set against each other on the same rows."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ..language import N_
from ..stats import paired
from ..stats.contribution import Contribution
from ..tasks.metric import Metric
from .model import Model

MOST_FOR_ALL_PAIRS = 8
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
    """Empty unless the metric is defined for every model. Of many models, only the best is set against the rest."""
    values = [model.figure(metric).value for model in models]
    if len(models) < 2 or None in values:
        return []
    # A lean is the better for being nearer zero, whichever its side.
    signs = [math.copysign(1, value or 0) if metric.better == "zero" else 1 for value in values]
    pairs = list(itertools.combinations(range(len(models)), 2))
    looks, best = len(pairs), min(range(len(models)), key=lambda at: _badness(models[at], metric))
    if len(models) > MOST_FOR_ALL_PAIRS:
        pairs = [pair for pair in pairs if best in pair]

    @lru_cache(MOST_FOR_ALL_PAIRS)
    def contribution(at: int) -> Contribution | None:
        found = metric.contribution(models[at].sample, models[at].conditions)
        return found.scaled(signs[at]) if found and metric.better == "zero" else found

    def test(a: int, b: int) -> paired.Paired:
        gap = signs[a] * (values[a] or 0) - signs[b] * (values[b] or 0)
        if (first := contribution(a)) is None or (second := contribution(b)) is None:
            return paired.Paired(N_("None"), gap)
        links = {
            link.column: replace(link, least_correlation=0) for at in (a, b) for link in models[at].sample.suspects
        }
        copies = max(models[at].sample.copies for at in (a, b))  # a coarse score hides them
        return paired.difference(gap, first, second, models[0].sample.weights, list(links.values()), copies)

    tests = [test(*pair) for pair in pairs]
    contribution.cache_clear()
    return [
        Difference(models[a].name, models[b].name, metric.key, **vars(own), p_adjusted=adjusted)
        for (a, b), own, adjusted in zip(pairs, tests, paired.holm(tests, looks - len(pairs)), strict=True)
    ]


def _badness(model: Model[Any, Any], metric: Metric) -> float:
    value = model.figure(metric).value
    return math.inf if value is None else float(metric.badness(value))


def rank(models: Sequence[Model[Any, Any]], metric: Metric, differences: Sequence[Difference]) -> Ranking:
    order = [model.name for model in sorted(models, key=lambda model: _badness(model, metric))]
    settled = [{item.a, item.b} for item in differences if item.metric == metric.key and item.is_real]
    return Ranking(metric, order, next((name for name in order[1:] if {order[0], name} not in settled), None))
