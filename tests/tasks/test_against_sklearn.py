"""Every metric that scikit-learn defines agrees with it, with ties and extreme imbalance."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics.tasks.binary import curves
from modelready.metrics.tasks.binary.sample import BinarySample, Cut
from modelready.metrics.tasks.catalogue import TASKS
from scipy import stats
from sklearn import metrics as sk

from tests import support

seeds = st.integers(0, 10**6)
weightings = st.sampled_from([None, "whole", "spread"])
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def assert_agree(result, expected):
    assert set(expected) == set(TASKS[result.to_dict()["task"]].metrics), "every metric needs a reference value"
    for key, wanted in expected.items():
        assert result.metrics[key].value == (None if np.isnan(wanted) else pytest.approx(wanted, abs=1e-9)), key
    for key, figure in result.metrics.items():
        assert figure.reason if figure.low is None else figure.low <= figure.value <= figure.high, key


def weighted(frame, seed, kind):
    """The frame with a column of weights, if any, and those weights."""
    random = np.random.default_rng(seed + 1)
    if kind is None:
        return frame, np.ones(len(frame))
    weights = random.integers(1, 4, len(frame)) if kind == "whole" else random.lognormal(0, 2, len(frame))
    weights[0] += 1  # weights that add up to less are scaled to the number of rows
    return frame.assign(sample_weight=weights), weights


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
    weightings,
)
def test_binary(seed, rows, rate, digits, threshold, strict, production, weighting):
    y, s = scored(seed, rows, rate, digits)
    flags = s > threshold if strict else s >= threshold
    frame, given = weighted(pd.DataFrame({"actual": y, "score": s}), seed, weighting)
    weights = given
    if production is not None:
        weights = given * np.where(y, production / (given @ y), (1 - production) / (given @ (1 - y)))
    w, undefined = {"sample_weight": weights}, {"zero_division": np.nan}
    options = {"threshold": threshold, "rule": "above" if strict else None, "rate": production}
    result = metrics.evaluate(frame, cost_miss=9, cost_review=2, **options)
    fpr, recall, _ = sk.roc_curve(y, s, **w)
    ks = max(recall - fpr) if weighting else stats.ks_2samp(s[y == 0], s[y == 1], "greater", "asymp").statistic

    def cost(flagged):
        return given.sum() * np.average(9 * y * (1 - flagged) + 2 * flagged, weights=weights)

    assert_agree(
        result,
        {
            "accuracy": sk.accuracy_score(y, flags, **w),
            "precision": sk.precision_score(y, flags, **w, **undefined),
            "recall": sk.recall_score(y, flags, **w),
            "specificity": sk.recall_score(y, flags, pos_label=0, **w),
            "fpr": 1 - sk.recall_score(y, flags, pos_label=0, **w),
            "npv": sk.precision_score(y, flags, pos_label=0, **w, **undefined),
            "f1": sk.f1_score(y, flags, **w),
            "balanced_accuracy": sk.balanced_accuracy_score(y, flags, **w),
            "mcc": sk.matthews_corrcoef(y, flags, **w) if 0 < flags.sum() < len(y) else np.nan,
            "flagged": np.average(flags, weights=weights),
            "roc_auc": sk.roc_auc_score(y, s, **w),
            "average_precision": sk.average_precision_score(y, s, **w),
            "ks": ks,
            "gini": 2 * sk.roc_auc_score(y, s, **w) - 1,
            "log_loss": sk.log_loss(y, s, **w),
            "brier": sk.brier_score_loss(y, s, **w),
            "saving": min(cost(0), cost(1)) - cost(flags),
        },
    )
    tn, fp, fn, tp = sk.confusion_matrix(y, flags, sample_weight=given).ravel()
    assert result.to_dict()["confusion"] == pytest.approx({"tp": tp, "fp": fp, "fn": fn, "tn": tn})


@given(seeds, st.integers(5, 500), st.sampled_from([0, 2, 9]), weightings)
def test_regression(seed, rows, digits, weighting):
    random = np.random.default_rng(seed)
    y = np.append([1.0, 900.0], random.lognormal(3, 1, rows).round(digits) + 1)
    p = (y + random.laplace(0, 5, len(y))).round(digits)
    frame, weights = weighted(pd.DataFrame({"actual": y, "predicted": p, "p05": p - 4, "p80": p + 7}), seed, weighting)
    w, mean = {"sample_weight": weights}, partial(np.average, weights=weights)
    assert_agree(
        metrics.evaluate(frame, features=2, tolerance=3.0000000005, cost_low=1),
        {
            "r2": sk.r2_score(y, p, **w),
            "adjusted_r2": 1 - (1 - sk.r2_score(y, p, **w)) * (len(y) - 1) / (len(y) - 3),
            "mae": sk.mean_absolute_error(y, p, **w),
            "mse": sk.mean_squared_error(y, p, **w),
            "rmse": sk.root_mean_squared_error(y, p, **w),
            "mape": sk.mean_absolute_percentage_error(y, p, **w),
            "median_ae": sk.median_absolute_error(y, p, **w),
            "max_error": sk.max_error(y, p),
            "mpe": mean((y - p) / y),
            "smape": mean(abs(p - y) / (abs(y) + abs(p))),
            "mean_error": mean(p - y),
            "wape": mean(abs(p - y)) / mean(y),
            "volume_bias": mean(p - y) / mean(y),
            "coverage": mean((p - 4 <= y) & (y <= p + 7)),
            "interval_width": 11,
            "pinball": np.mean([sk.mean_pinball_loss(y, p + d, alpha=q, **w) for d, q in ((-4, 0.05), (7, 0.8))]),
            "within_tolerance": mean(abs(y - p) <= 3.0000000005),
            "saving": weights @ (np.maximum(y - mean(y), 0) - np.maximum(y - p, 0)),
        },
    )


@given(seeds, st.integers(3, 7), weightings)
def test_multiclass(seed, k, weighting):
    names = [f"kind{letter}" for letter in "abcdefg"[:k]]
    frame = support.multiclass(150, names, seed)
    y, chances = frame["actual"], frame.iloc[:, 1:].to_numpy()
    p, sure = np.array(names)[chances.argmax(axis=1)], chances.max(axis=1) >= 0.5
    frame, weights = weighted(frame, seed, weighting)
    result, w = metrics.evaluate(frame), {"sample_weight": weights}
    assert_agree(
        result,
        {
            "accuracy": sk.accuracy_score(y, p, **w),
            "balanced_accuracy": sk.balanced_accuracy_score(y, p, **w),
            "precision": sk.precision_score(y, p, average="macro", **w),
            "recall": sk.recall_score(y, p, average="macro", **w),
            "f1": sk.f1_score(y, p, average="macro", **w),
            "mcc": sk.matthews_corrcoef(y, p, **w),
            "kappa": sk.cohen_kappa_score(y, p, **w),
            "log_loss": sk.log_loss(y, chances, **w),
            "roc_auc": sk.roc_auc_score(y, chances, multi_class="ovr", **w),
            "average_precision": sk.average_precision_score(y, chances, **w),
            "automated": np.average(sure, weights=weights),
            "automated_accuracy": sk.accuracy_score(y[sure], p[sure], sample_weight=weights[sure]),
        },
    )
    for kind, found in result.to_dict()["averages"].items():
        assert list(found.values()) == pytest.approx(sk.precision_recall_fscore_support(y, p, average=kind, **w)[:3])


@given(seeds, st.integers(2, 6), st.sampled_from([0.3, 0.5, 0.8]), st.booleans(), weightings)
def test_multilabel(seed, k, threshold, strict, weighting):
    frame = support.multilabel(150, "abcdef"[:k], seed).round(1)
    y, s = frame.iloc[:, :k].to_numpy(), frame.iloc[:, k:].to_numpy()
    p = s > threshold if strict else s >= threshold
    frame, weights = weighted(frame, seed, weighting)
    result, w = (
        metrics.evaluate(frame, threshold=threshold, rule="above" if strict else None),
        {"sample_weight": weights},
    )
    macro, micro, each = (sk.precision_recall_fscore_support(y, p, average=a, **w) for a in ("macro", "micro", None))
    keys = "precision", "recall", "f1"
    assert_agree(
        result,
        dict(zip(keys, macro, strict=False))
        | {f"micro_{key}": value for key, value in zip(keys, micro, strict=False)}
        | {
            "accuracy": sk.accuracy_score(y, p, **w),
            "roc_auc": sk.roc_auc_score(y, s, **w),
            "average_precision": sk.average_precision_score(y, s, **w),
        },
    )
    assert [label["recall"] for label in result.to_dict()["classes"]] == pytest.approx(each[1].tolist())


def test_classes_that_are_never_predicted_or_never_occur():
    y, p = list("aabbccaa"), list("aabbbdaa")
    found = metrics.measure(y, p)
    with warnings.catch_warnings(action="ignore"):
        precision, _, f1, _ = sk.precision_recall_fscore_support(y, p, average="macro")
        recall = sk.recall_score(y, p, average="macro", labels=list("abc"))  # "d" has no case to find
    assert [found[key].value for key in ("precision", "recall", "f1")] == pytest.approx([precision, recall, f1])
    assert "count as 0" in str(found["precision"].note)


@given(seeds, st.sampled_from([50, 20_000]), st.sampled_from([2, 9]))
def test_thinned_curves_keep_their_shape_and_ends(seed, rows, digits):
    y, s = scored(seed, rows, 0.1, digits)
    traced = curves.trace(BinarySample(y == 1, s), Cut())
    fpr, recall, _ = sk.roc_curve(y, s, drop_intermediate=False)

    def in_rows(false_alarms, caught):
        return set(zip((false_alarms * (1 - y).sum()).round(6), (caught * y.sum()).round(6), strict=True))

    assert in_rows(traced.fpr, traced.recall) <= in_rows(fpr, recall)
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
