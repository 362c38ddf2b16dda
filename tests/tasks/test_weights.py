"""Weights equal scikit-learn's `sample_weight` (see test_against_sklearn.py); counts equal repeated rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics.report import panel
from scipy import stats

from tests import support


def with_context(frame, random):
    rows = len(frame)
    return frame.assign(
        region=random.choice(list("abc"), rows),
        size=random.lognormal(size=rows).round(2),
        date=np.datetime64("2026-01-01") + random.integers(0, 30, rows),
    )


def binary(seed):
    frame = support.binary(150, seed=seed).round(2).assign(new_score=support.binary(150, gap=1, seed=seed)["score"])
    frame.loc[:1, "score"] = np.nan
    options = {"amount": "size", "cost_review": 0.3, "targets": ["recall>=0.5 in every region", "precision>=0.4"]}
    return frame, options | {"rate": [None, 0.1][seed % 2], "goal": [None, "recall>=0.4", "flags<=90"][seed % 3]}


def multiclass(seed):
    return support.multiclass(150, seed=seed), {"targets": ["f1>=0.6"], "threshold": 0.6}


def regression(seed):
    frame = support.regression(150, seed=seed).assign(
        new_pred=support.regression(150, noise=500, seed=seed)["predicted"]
    )
    frame.loc[:1, "actual"] = 0
    return frame, {"tolerance": [None, "8%"][seed % 2], "cost_low": 1, "features": 2, "targets": ["mae<=450"]}


KINDS = st.sampled_from([binary, multiclass, regression])


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


def assert_same(first, second, *apart):
    first, second = (
        {p: v for p, v in leaves(found) if not any(part in p for part in apart)} for found in (first, second)
    )
    assert first == {p: pytest.approx(v, rel=1e-7, abs=1e-9) if isinstance(v, float) else v for p, v in second.items()}


@settings(max_examples=25)
@given(st.integers(0, 9999), KINDS)
def test_counts_equal_repeated_rows_intervals_and_frames_included(seed, kind):
    (frame, options), random = kind(seed), np.random.default_rng(seed)
    frame, counts = with_context(frame, random), random.integers(0, 6, len(frame))
    if seed % 5 == 0:
        frame["sample_weight"] = random.uniform(1, 4, len(frame))
    try:
        counted = metrics.evaluate(frame.assign(n=counts), count="n", by=["region", "size"], **options)
    except metrics.InputError:
        with pytest.raises(metrics.InputError, match="No threshold proves"):
            metrics.evaluate(frame.loc[frame.index.repeat(counts)], **options)
        return
    repeated = metrics.evaluate(frame.loc[frame.index.repeat(counts)], by=["region", "size"], **options)
    assert_same(counted.to_dict(), repeated.to_dict(), "/rows/", "/reading/", "/worst_rows/")
    assert counted.to_dict()["rows"]["used"] + counted.to_dict()["rows"]["skipped"] == len(frame)
    first, second = (panel.build(result.evaluation) for result in (counted, repeated))
    assert first.slider == second.slider
    for slot in ("summary", "verdict.status", "tp.count"):
        assert first.slots.get(slot) == second.slots.get(slot)


@settings(max_examples=25)
@given(st.integers(0, 9999), KINDS, st.sampled_from([1e-9, 0.37, 1e9]))
def test_the_scale_of_the_weights_changes_no_share_and_no_interval(seed, kind, scale):
    (frame, options), random = kind(seed), np.random.default_rng(seed)
    frame, weights = with_context(frame, random), random.lognormal(0, 0.5, len(frame))
    options |= {"by": "region", "goal": None, "monthly_cases": 1000, "weight": "w"}
    first, second = (metrics.evaluate(frame.assign(w=weights * s), **options).to_dict() for s in (1, scale))
    assert_same(first, second, "/confus", "/matrix/", "/cases", "/positives", "/notes/")


@settings(max_examples=12)
@given(st.integers(0, 9999), KINDS)
def test_equal_weights_are_no_weights(seed, kind):
    frame, options = kind(seed)
    frame, options = with_context(frame, np.random.default_rng(seed)), options | {"monthly_cases": 1000}
    weighted = metrics.evaluate(frame.assign(w=1000), weight="w", **options).to_dict()
    assert_same(
        weighted,
        metrics.evaluate(frame, **options).to_dict(),
        "/confus",
        "/matrix/",
        "/cases",
        "/positives",
        "/reading/",
    )


def test_heavy_negatives_leave_recall_as_sure_as_it_was():
    frame = support.binary()
    recall = metrics.evaluate(frame.assign(sample_weight=np.where(frame["actual"], 1, 100))).metrics["recall"]
    caught = frame["score"][frame["actual"] == 1] >= 0.5
    wilson = stats.binomtest(caught.sum(), len(caught)).proportion_ci(method="wilson")
    assert (recall.low, recall.high) == pytest.approx(tuple(wilson))


def test_a_thinly_sampled_stratum_with_no_miss_in_it_proves_little():
    """One unseen miss there would stand for 100, so 200 caught of 200 / (200 + 1.96² × 100) is all that is shown."""
    frame = pd.DataFrame(
        {
            "actual": [1] * 200 + [0] * 300,
            "score": [0.9] * 400 + [0.1] * 100,
            "sample_weight": [1] * 400 + [100] * 100,
        }
    )
    result = metrics.evaluate(frame, targets=["recall>=0.9"])
    assert (result.metrics["recall"].low, result.verdict) == (pytest.approx(200 / (200 + 384), rel=0.02), "not_proven")


def test_a_heavy_skipped_row_can_overturn_a_pass():
    frame = pd.concat([support.from_counts(90, 10, 10, 90), pd.DataFrame({"actual": [1]})])
    verdicts = [
        metrics.evaluate(frame.assign(w=[1] * 200 + [last]), weight="w", targets=["recall>=0.7"]).verdict
        for last in (1, 50)
    ]
    assert verdicts == ["ready", "not_proven"]


def test_a_billion_cases_are_never_spelled_out():
    frame = pd.DataFrame(
        {"actual": [1, 1, 1, 0, 0, 0], "score": [0.9, 0.5, 0.1] * 2, "n": np.array([6, 3, 1, 1, 2, 7]) * 10**9}
    )
    result = metrics.evaluate(frame, goal="best-f1")
    assert (result.to_dict()["confusion"]["tp"], result.report.rows) == (9 * 10**9, 6)
    assert result.to_dict()["suggestion"]["cross_validated"] == pytest.approx(18 / 22)
