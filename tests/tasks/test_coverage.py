"""Every declared metric's 95% interval holds the truth about that often. Half the width does so 70% of the time."""

import numpy as np
import pytest
from modelready import metrics
from modelready.metrics.tasks.catalogue import TASKS
from scipy.special import expit, softmax

RUNS, ROWS, POPULATION = 200, 500, 400_000


def binary(random, rows):
    actual = random.random(rows) < 0.3
    return actual * 1, expit(random.normal(size=rows) + 1.5 * actual - 1)


def multiclass(random, rows):
    actual = random.choice(3, rows, p=[0.5, 0.3, 0.2])
    return actual, softmax(random.normal(size=(rows, 3)) + 1.5 * np.eye(3)[actual], axis=1)


def multilabel(random, rows):
    actual = random.random((rows, 3)) < [0.4, 0.25, 0.15]
    return actual * 1, expit(random.normal(size=(rows, 3)) + random.uniform(0, 4, (rows, 1)) * (actual - 0.5))


def measure(actual, predicted, **options):
    """A regression's predictions have ranges, wider for larger ones."""
    ranges = {"lower": 0.85 * predicted, "upper": 1.1 * predicted, "level": 0.8} if "tolerance" in options else {}
    return metrics.measure(actual, predicted, **ranges, **options)


def regression(random, rows):
    signal = random.uniform(60, 140, rows)
    return signal + random.normal(0, 12, rows), signal + 2


MONEY = {"cost_miss": 10, "cost_false_alarm": 3, "monthly_cases": 1000}
WORLDS = {
    "binary": (binary, MONEY),
    "binary at a production rate": (binary, MONEY | {"rate": 0.1}),
    "multiclass": (multiclass, {"threshold": 0.6}),
    "multilabel": (multilabel, {}),
    "regression": (regression, {"tolerance": 10, "features": 1, "cost_high": 1, "cost_low": 3, "monthly_cases": 1000}),
}


def test_every_task_has_a_world():
    assert set(TASKS) <= set(WORLDS)


def thinned(draw, random):
    """Rows with a low last prediction are drawn a fifth as often, and weigh five times as much."""
    actual, predicted = draw(random, 2 * ROWS)
    last = predicted.reshape(len(actual), -1)[:, -1]
    weight = np.where(last < (0.4 if last.max() <= 1 else 100), 5, 1)
    kept = random.random(len(actual)) * weight < 1
    return {"actual": actual[kept], "predicted": predicted[kept], "weight": weight[kept]}


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("world", WORLDS)
def test_intervals_hold_the_truth(world, is_weighted):
    (draw, options), random = WORLDS[world], np.random.default_rng(0)
    truths = measure(*draw(random, POPULATION), **options)
    assert set(truths) == set(TASKS[world.split()[0]].metrics)
    truths.pop("max_error", None)  # it claims no interval
    if is_weighted:
        samples = [measure(**thinned(draw, random), **options) for _ in range(RUNS)]
    else:
        samples = [measure(*draw(random, ROWS), **options) for _ in range(RUNS)]
    held = {key: np.mean([s[key].low <= truth.value <= s[key].high for s in samples]) for key, truth in truths.items()}
    assert {key: share for key, share in held.items() if share < 0.9} == {}
