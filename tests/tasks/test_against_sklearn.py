"""Every metric that scikit-learn defines agrees with it, with ties and extreme imbalance."""

import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics.tasks.binary import curves
from modelready.metrics.tasks.binary.sample import BinarySample, Cut
from modelready.metrics.tasks.catalogue import TASKS
from sklearn import metrics as sk

from tests import support

seeds = st.integers(0, 10**6)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def assert_agree(result, expected):
    assert set(expected) == set(TASKS[result.to_dict()["task"]].metrics), "every metric needs a reference value"
    for key, wanted in expected.items():
        assert result.metrics[key].value == (None if np.isnan(wanted) else pytest.approx(wanted, abs=1e-10)), key
    for key, figure in result.metrics.items():
        assert figure.reason if figure.low is None else figure.low <= figure.value <= figure.high, key


def scored(seed, rows, rate, digits):
    random = np.random.default_rng(seed)
    y = np.append([1, 0], random.random(rows) < rate).astype(int)
    return y, np.clip(random.normal(0.4 + 0.2 * y, 0.25), 0, 1).round(digits)


@given(
    seeds,
    st.integers(1, 800),
    st.sampled_from([0.001, 0.1, 0.5, 0.999]),
    st.sampled_from([1, 2, 9]),
    st.sampled_from([0, 0.3, 0.5, 1]),
    st.booleans(),
    st.sampled_from([None, 0.02]),
)
def test_binary(seed, rows, rate, digits, threshold, strict, production):
    y, s = scored(seed, rows, rate, digits)
    flags = s > threshold if strict else s >= threshold
    weights = None if production is None else np.where(y, production / y.sum(), (1 - production) / (1 - y).sum())
    w, undefined = {"sample_weight": weights}, {"zero_division": np.nan}
    options = {"threshold": threshold, "rule": "above" if strict else None, "rate": production}
    result = metrics.evaluate(pd.DataFrame({"actual": y, "score": s}), cost_miss=9, cost_review=2, **options)

    def cost(flagged):
        return len(y) * np.average(9 * y * (1 - flagged) + 2 * flagged, weights=weights)

    assert_agree(
        result,
        {
            "accuracy": sk.accuracy_score(y, flags, **w),
            "precision": sk.precision_score(y, flags, **w, **undefined),
            "recall": sk.recall_score(y, flags),
            "specificity": sk.recall_score(y, flags, pos_label=0),
            "fpr": 1 - sk.recall_score(y, flags, pos_label=0),
            "npv": sk.precision_score(y, flags, pos_label=0, **w, **undefined),
            "f1": sk.f1_score(y, flags, **w),
            "balanced_accuracy": sk.balanced_accuracy_score(y, flags),
            "mcc": sk.matthews_corrcoef(y, flags, **w) if 0 < flags.sum() < len(y) else np.nan,
            "flagged": np.average(flags, weights=weights),
            "roc_auc": sk.roc_auc_score(y, s),
            "average_precision": sk.average_precision_score(y, s, **w),
            "log_loss": sk.log_loss(y, s, **w),
            "brier": sk.brier_score_loss(y, s, **w),
            "saving": min(cost(0), cost(1)) - cost(flags),
        },
    )
    tn, fp, fn, tp = sk.confusion_matrix(y, flags).ravel()
    assert result.to_dict()["confusion"] == {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


@given(seeds, st.integers(5, 500), st.sampled_from([0, 2, 9]))
def test_regression(seed, rows, digits):
    random = np.random.default_rng(seed)
    y = np.append([1.0, 900.0], random.lognormal(3, 1, rows).round(digits) + 1)
    p = (y + random.laplace(0, 5, len(y))).round(digits)
    assert_agree(
        metrics.evaluate(pd.DataFrame({"actual": y, "predicted": p}), features=2, tolerance=3.0000000005, cost_low=1),
        {
            "r2": sk.r2_score(y, p),
            "adjusted_r2": 1 - (1 - sk.r2_score(y, p)) * (len(y) - 1) / (len(y) - 3),
            "mae": sk.mean_absolute_error(y, p),
            "mse": sk.mean_squared_error(y, p),
            "rmse": sk.root_mean_squared_error(y, p),
            "mape": sk.mean_absolute_percentage_error(y, p),
            "median_ae": sk.median_absolute_error(y, p),
            "max_error": sk.max_error(y, p),
            "mpe": np.mean((y - p) / y),
            "smape": np.mean(abs(p - y) / (abs(y) + abs(p))),
            "mean_error": np.mean(p - y),
            "within_tolerance": np.mean(abs(y - p) <= 3.0000000005),
            "saving": np.maximum(y - y.mean(), 0).sum() - np.maximum(y - p, 0).sum(),
        },
    )


@given(seeds, st.integers(3, 7))
def test_multiclass(seed, k):
    names = [f"kind{letter}" for letter in "abcdefg"[:k]]
    frame = support.multiclass(150, names, seed)
    y, chances = frame["actual"], frame.iloc[:, 1:].to_numpy()
    p, sure = np.array(names)[chances.argmax(axis=1)], chances.max(axis=1) >= 0.5
    result = metrics.evaluate(frame)
    assert_agree(
        result,
        {
            "accuracy": sk.accuracy_score(y, p),
            "balanced_accuracy": sk.balanced_accuracy_score(y, p),
            "precision": sk.precision_score(y, p, average="macro"),
            "recall": sk.recall_score(y, p, average="macro"),
            "f1": sk.f1_score(y, p, average="macro"),
            "mcc": sk.matthews_corrcoef(y, p),
            "kappa": sk.cohen_kappa_score(y, p),
            "log_loss": sk.log_loss(y, chances),
            "roc_auc": sk.roc_auc_score(y, chances, multi_class="ovr"),
            "average_precision": sk.average_precision_score(y, chances),
            "automated": sure.mean(),
            "automated_accuracy": sk.accuracy_score(y[sure], p[sure]),
        },
    )
    for kind, found in result.to_dict()["averages"].items():
        assert list(found.values()) == pytest.approx(sk.precision_recall_fscore_support(y, p, average=kind)[:3])


def test_classes_that_are_never_predicted_or_never_occur_count_as_in_sklearn():
    y, p = list("aabbccaa"), list("aabbbdaa")
    found = metrics.measure(y, p)
    with warnings.catch_warnings(action="ignore"):
        assert [found[key].value for key in ("precision", "recall", "f1")] == pytest.approx(
            sk.precision_recall_fscore_support(y, p, average="macro")[:3]
        )
    assert "count as 0" in str(found["precision"].note)


@given(seeds, st.sampled_from([50, 20_000]), st.sampled_from([2, 9]))
def test_thinned_curves_keep_their_shape_and_ends(seed, rows, digits):
    y, s = scored(seed, rows, 0.1, digits)
    traced = curves.trace(BinarySample(y == 1, s), Cut())
    fpr, recall, _ = sk.roc_curve(y, s, drop_intermediate=False)
    assert set(zip(traced.fpr.round(9), traced.recall.round(9), strict=True)) <= set(
        zip(fpr.round(9), recall.round(9), strict=True)
    )
    assert (traced.fpr[0], traced.recall[0], traced.fpr[-1], traced.recall[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(traced.recall, traced.fpr) == pytest.approx(sk.roc_auc_score(y, s), abs=0.002)
    assert len(traced.fpr) < 700


@pytest.mark.parametrize("task", TASKS)
def test_declarations_are_complete(task):
    for metric in TASKS[task].metrics.values():
        assert all((metric.name, metric.formula, metric.method, metric.sentence, metric.use, metric.misleads)), (
            metric.key
        )
        assert callable(getattr(metrics, metric.key))
