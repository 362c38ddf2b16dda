"""What a row contributes is what the metric gains when the row weighs a little more."""

from dataclasses import replace

import numpy as np
import pytest
from modelready import metrics
from modelready.metrics.stats import paired
from modelready.metrics.tasks.catalogue import TASKS

from tests import support

COSTS = {"cost_miss": 9, "cost_false_alarm": 2, "cost_review": 1, "amount": "amount", "monthly_cases": 100}
WORLDS = {
    "binary": (support.binary(200).round(2).assign(amount=np.arange(200)), COSTS),
    "binary at a production rate": (support.binary(200).round(2).assign(amount=np.arange(200)), COSTS | {"rate": 0.05}),
    "multiclass": (support.multiclass(200), {"threshold": 0.6}),
    "multilabel": (support.multilabel(200), {}),
    "regression": (
        support.regression(200).eval("p10 = predicted - 500").eval("p90 = predicted * 1.1"),
        {"tolerance": 300, "features": 3, "cost_high": 1, "cost_low": 1},
    ),
}
STEPPED = {"median_ae", "max_error"}
CASES = [(world, key) for world in WORLDS for key in TASKS[world.split()[0]].metrics if key not in STEPPED]


@pytest.mark.parametrize(("world", "key"), CASES)
def test_influence_is_the_slope_along_a_rows_weight(world, key):
    frame, options = WORLDS[world]
    weights = np.random.default_rng(1).lognormal(size=len(frame))
    evaluation = metrics.evaluate(frame.assign(sample_weight=weights), **options).evaluation
    metric, sample, conditions = evaluation.metrics[key], evaluation.sample, evaluation.conditions
    influence = metric.contribution(sample, conditions).influence(sample.weights)

    def value(row, step):
        moved = replace(sample, weight=weights + step * (np.arange(len(frame)) == row))
        return float(metric.estimate(moved, moved.conditions_like(sample, conditions)).value)

    slopes = [(value(row, 1e-5) - value(row, -1e-5)) / 2e-5 * weights.sum() for row in range(0, 200, 17)]
    assert slopes == pytest.approx(influence[::17].tolist(), abs=1e-5 * influence.std())


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(
    ("make", "key"),
    [
        (support.binary, "precision"),
        (support.binary, "recall"),
        (support.binary, "roc_auc"),
        (support.binary, "average_precision"),
        (support.regression, "wape"),
        (support.multiclass, "f1"),
        (support.regression, "rmse"),
        (support.regression, "median_ae"),
    ],
)
def test_a_paired_range_agrees_with_a_bootstrap(make, key, is_weighted):
    frame, random = make(1500), np.random.default_rng(2)
    other = frame.copy()
    other.iloc[:, 1:] *= random.lognormal(0, 0.1 if make is support.regression else 0.4, other.iloc[:, 1:].shape)
    extra = {"sample_weight": random.uniform(1, 5, 1500)} if is_weighted else {}
    a, b = (
        metrics.evaluate(
            data.assign(**extra), threshold=None if key in ("rmse", "median_ae", "wape") else 0.5
        ).evaluation
        for data in (frame, other)
    )
    metric = a.metrics[key]

    def gap(rows):
        first, second = (float(metric.estimate(e.sample.take(rows), e.conditions).value) for e in (a, b))
        return first - second

    each = (metric.contribution(e.sample, e.conditions) for e in (a, b))
    found = paired.difference(gap(slice(None)), *each, a.sample.weights, ())
    spread = np.std([gap(random.integers(0, 1500, 1500)) for _ in range(300)])
    assert (found.high - found.low) / 2 == pytest.approx(1.96 * spread, rel=0.2)
