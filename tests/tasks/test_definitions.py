"""Conventions, checked by hand arithmetic."""

import numpy as np
import pytest
from modelready import metrics
from modelready.metrics.stats import intervals
from modelready.metrics.stats.intervals import Level
from modelready.metrics.stats.moments import Moments
from modelready.metrics.stats.weights import Tally, Weights
from modelready.metrics.tasks.binary import curves
from modelready.metrics.tasks.binary.sample import BinarySample
from scipy import stats

from tests import support


@pytest.mark.parametrize(
    ("key", "actual", "predicted", "options", "expected"),
    [
        ("within_tolerance", [1.0, 0.3, 72.4, 5.0], [1.1, 0.4, 72.3, 5.1001], {"tolerance": 0.1}, 0.75),
        ("within_tolerance", [1.0, 0.7, 0, 0, -10], [1.1, 0.77, 0, 1, -11], {"tolerance": "10%"}, 0.8),
        ("within_tolerance", [10, 10, 10, 10], [15, 16, 8, 7], {"tolerance": 5, "tolerance_low": 2}, 0.5),
        ("within_tolerance", np.float32([1.0, 2.0]), np.float32([1.1, 2.2]), {"tolerance": 0.1}, 0.5),
        ("mape", [0, 10, 20], [1, 12, 15], {}, 0.225),
        ("mape", [0, 0], [1, 2], {}, None),
        ("mpe", [10, 20], [12, 20], {}, -0.1),
        ("smape", [0, 30], [0, 10], {}, 0.25),
        ("mean_error", [1, 2], [2, 5], {}, 2),
        ("r2", [0.1, 0.1, 0.1], [0.2, 0.1, 0.1], {}, None),
        ("adjusted_r2", [1, 2, 4], [1, 2, 3], {"features": 2}, None),
        ("precision", [1, 0], [0.2, 0.1], {}, None),
        ("roc_auc", [1, 1], [0.2, 0.7], {}, None),
        ("roc_auc", [0, 1, 1], [[0.8, 0.2], [0.3, 0.7], [0.9, 0.1]], {}, 0.5),
        ("recall", [1, 1, 0], np.float32([0.7, 0.6, 0.1]), {"threshold": 0.7}, 0.5),
        ("recall", ["spam", "spam", "ham"], ["spam", "ham", "ham"], {"positive": "spam"}, 0.5),
        ("log_loss", [1, 0], [2.5, -1.0], {}, None),
        ("accuracy", [0, 1, 2, 2], [0, 1, 2, 1], {}, 0.75),
        ("saving", [10, 20], [12, 19], {"task": "regression", "cost_high": 1, "cost_low": 3}, (5 + 15) - (2 + 3)),
    ],
)
def test_value(key, actual, predicted, options, expected):
    assert getattr(metrics, key)(actual, predicted, **options) == (expected and pytest.approx(expected))


def test_a_bare_number_never_drops_rows():
    with pytest.raises(metrics.InputError, match="Position 1"):
        metrics.mae([1.5, np.nan], [1.0, 2.0])


@pytest.mark.parametrize(("scores", "start"), [([0.001, 0.002, 0.004], 0.5), ([-2, 1, 9], 0), ([300, 620, 850], 620)])
def test_starting_threshold(scores, start):
    assert BinarySample(np.array([False, True, True]), np.array(scores, dtype=float)).starting_threshold == start


@pytest.mark.parametrize(("hits", "cases"), [(127, 190), (0, 12), (12, 12), (3, 1000)])
def test_shares_use_wilson_and_further_out_clopper_pearson(hits, cases):
    for z, method, level in ((intervals.Z95, "wilson", 0.95), (stats.norm.ppf(0.995), "exact", 0.99)):
        found = intervals.share(Tally(hits), Tally(cases - hits), Level(z))
        assert (found.low, found.high) == pytest.approx(
            tuple(stats.binomtest(hits, cases).proportion_ci(level, method))
        )


def test_the_interval_of_a_mean_nears_students_and_leans_with_the_skew():
    values = np.random.default_rng(0).normal(size=5000)
    found = intervals.mean(Moments.of(values, Weights(5000)), Level())
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()), abs=1e-4)
    skewed = intervals.mean(Moments.of(np.exp(values[:60]), Weights(60)), Level())
    assert skewed.high - skewed.value > 1.2 * (skewed.value - skewed.low)


def test_stops_cover_the_range_and_tiny_scores():
    frame = support.binary(5000)
    found = curves.thresholds(BinarySample(frame["actual"].to_numpy() == 1, frame["score"].to_numpy() / 100))
    assert (found[0], found[-1]) == (0, 1)
    assert (found < 0.01).sum() > 40
    assert {0.07, 0.29, 0.5} <= set(found)
