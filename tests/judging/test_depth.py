import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics.stats import paired
from modelready.metrics.tasks.binary import curves
from modelready.metrics.tasks.binary.sample import BinarySample, Cut
from modelready.metrics.tasks.catalogue import TASKS
from scipy import stats
from sklearn import metrics as sk
from sklearn.isotonic import IsotonicRegression

from tests import support


def compared(result, metric):
    return next(item for item in result.to_dict()["comparisons"] if item["metric"] == metric)


@settings(max_examples=20)
@given(
    st.integers(0, 999),
    st.sampled_from(
        [(support.binary, {"threshold": 0.4}), (support.regression, {"tolerance": 300}), (support.multiclass, {})]
    ),
)
def test_each_segment_equals_evaluating_its_rows_alone(seed, kind):
    make, options = kind
    frame = make(240, seed=seed).assign(region=np.random.default_rng(seed + 1).choice(["EU", "NA", "APAC"], 240))
    segments = metrics.evaluate(frame, by="region", **options).to_dict()["segments"]
    assert sorted(segment["value"] for segment in segments) == ["APAC", "EU", "NA"]
    for segment in segments:
        assert (
            segment["metrics"]
            == metrics.evaluate(frame[frame["region"] == segment["value"]], **options).to_dict()["metrics"]
        )


def test_numbers_are_binned_and_rare_values_pooled():
    frame = support.binary().assign(age=np.arange(400) / 5, shop=["a"] * 200 + ["b"] * 190 + [""] * 6 + list("wxyz"))
    found = metrics.evaluate(frame, by=["age", "shop"]).to_dict()["segments"]
    assert {s["value"]: s["rows"] for s in found if s["column"] == "shop"} == {
        "a": 200,
        "b": 190,
        "(blank)": 6,
        "(other)": 4,
    }
    ranges = [s["rows"] for s in found if s["column"] == "age"]
    assert (len(ranges), sum(ranges)) == (5, 400)


def test_a_planted_weakness_is_found_asked_or_not_and_noise_is_not():
    frame = support.regression(3000).assign(shop=list("abcdef") * 500, size=np.random.default_rng(5).random(3000))
    sound = metrics.evaluate(frame, by="shop").to_dict()
    assert not sound["weak_spots"] and not any(segment["weak"] for segment in sound["segments"])
    for rows, rule in ((frame["shop"] == "c", "shop is c"), (frame["size"] > 0.8, "size > 0.8")):
        found = metrics.evaluate(frame.assign(predicted=frame["predicted"] + 900 * rows), by="shop").to_dict()
        assert found["weak_spots"][0]["rule"].startswith(rule)
        assert [s["value"] for s in found["segments"] if s["weak"]] == ["c"] * (rule == "shop is c")


@pytest.mark.parametrize(("late", "early", "worse"), [(900, 0, True), (0, 0, False), (0, 900, False)])
def test_a_decline_is_called_and_nothing_else(late, early, worse):
    frame = support.regression(3650).assign(date=np.repeat(pd.date_range("2026-01-01", periods=365), 10))
    frame["predicted"] += np.where(frame["date"] >= "2026-10-01", late, early)
    trend = metrics.evaluate(frame, time="date").to_dict()["trend"]
    assert (trend["worse"], trend["period"], trend["recent"]["start"]) == (worse, "month", "2026-10")
    assert trend["periods"][1]["value"] == pytest.approx(
        sk.mean_absolute_error(*frame[310:590][["actual", "predicted"]].T.values)
    )


def test_weeks_start_on_monday():
    frame = support.regression(14).assign(date=pd.date_range("2026-01-01", periods=14))
    periods = metrics.evaluate(frame, period="week").to_dict()["trend"]["periods"]
    assert [(p["start"], p["rows"]) for p in periods] == [("2025-12-29", 4), ("2026-01-05", 7), ("2026-01-12", 3)]


def brute_force_delong(y, a, b):
    wins = [(s[y][:, None] > s[~y]) + 0.5 * (s[y][:, None] == s[~y]) for s in (a, b)]
    gap = wins[0] - wins[1]
    return gap.mean(), np.sqrt(gap.mean(1).var(ddof=1) / y.sum() + gap.mean(0).var(ddof=1) / (~y).sum())


@given(st.integers(0, 10**6), st.sampled_from([1, 6]))
def test_delong_agrees_with_brute_force(seed, digits):
    frame = support.binary(120, seed=seed).round(digits)
    frame["b"] = (frame["score"] + np.random.default_rng(seed + 1).normal(0, 0.3, 120)).round(digits)
    difference, error = brute_force_delong(
        frame["actual"].to_numpy() == 1, frame["score"].to_numpy(), frame["b"].to_numpy()
    )
    found = compared(metrics.evaluate(frame, predicted=["score", "b"]), "roc_auc")
    expected = difference, difference - stats.norm.ppf(0.975) * error, 2 * stats.norm.sf(abs(difference) / error)
    assert (found["difference"], found["low"], found["p"]) == pytest.approx(expected)


def test_delong_stays_right_at_ten_million_rows():
    """Repeating each row r times keeps the placements, so the variance is known from the small file."""
    random, r = np.random.default_rng(0), 50_000
    y = np.arange(200) < 100
    a, b = (random.normal(gap * y).round(1) for gap in (1.5, 1.0))
    difference, error = brute_force_delong(y, a, b)
    area, samples = TASKS["binary"].metrics["roc_auc"], [BinarySample(np.tile(y, r), np.tile(s, r)) for s in (a, b)]
    first, second = (area.figure(sample, Cut()).value for sample in samples)
    found = paired.difference(first - second, *(area.contribution(s, Cut()) for s in samples), samples[0].weights, ())
    assert found.difference == pytest.approx(difference, rel=1e-10)
    assert found.high - found.difference == pytest.approx(
        stats.norm.ppf(0.975) * error * np.sqrt(99 / (100 * r - 1)), rel=1e-7
    )


def test_mcnemar_and_paired_losses_agree_with_scipy():
    frame = support.binary().assign(b=support.binary(gap=1.2)["score"])
    right = [(frame[name] >= 0.5) == frame["actual"] for name in ("score", "b")]
    wins, losses = int((right[0] & ~right[1]).sum()), int((right[1] & ~right[0]).sum())
    assert compared(metrics.evaluate(frame, predicted=["score", "b"]), "accuracy")["p"] == pytest.approx(
        stats.binomtest(wins, wins + losses).pvalue
    )
    frame = support.regression()
    frame["b"] = frame["actual"] + np.random.default_rng(9).normal(0, 450, 400)
    test = stats.ttest_rel(*((frame[name] - frame["actual"]).abs() for name in ("predicted", "b")))
    found = compared(metrics.evaluate(frame, predicted=["predicted", "b"]), "mae")
    assert (found["p"], found["low"], found["high"]) == pytest.approx((test.pvalue, *test.confidence_interval()))


@pytest.mark.parametrize(("frame", "column"), [(support.binary(8), "score"), (support.regression(), "predicted")])
def test_identical_models(frame, column):
    found = metrics.evaluate(frame.assign(copy=frame[column]), predicted=[column, "copy"]).to_dict()
    assert {(item["difference"], item["p"]) for item in found["comparisons"]} == {(0, 1)}
    assert found["best_model"] is None


def test_three_models_are_adjusted_by_holm():
    frame = support.binary().assign(b=support.binary(gap=1.8)["score"], c=support.binary(gap=0.5)["score"])
    found = metrics.evaluate(frame, predicted=["c", "score", "b"]).to_dict()
    family = sorted((item["p"], item["p_adjusted"]) for item in found["comparisons"] if item["metric"] == "roc_auc")
    assert [adjusted for _, adjusted in family] == pytest.approx(
        np.maximum.accumulate(np.multiply([p for p, _ in family], [3, 2, 1]))
    )
    assert found["best_model"] == "score"


def test_each_model_has_its_own_threshold_or_an_equal_workload():
    frame = support.binary()
    frame["points"] = 300 + 500 * frame["score"]
    options = {"predicted": ["score", "points"], "threshold": 0.7}

    def rival(**more):
        return metrics.evaluate(frame, **options, **more).to_dict()["models"][1]

    assert rival()["threshold"] == frame["points"].median()
    assert rival(model_thresholds={"points": 700})["threshold"] == 700
    assert rival(equal_workload=True)["metrics"]["flagged"]["value"] == pytest.approx((frame["score"] >= 0.7).mean())


def test_several_outputs_agree_with_sklearn():
    a, b = support.regression(), support.regression(noise=1500, seed=1) / 3
    frame = pd.DataFrame(
        {
            "Sales": a["actual"],
            "Units": b["actual"],
            "Predicted_Units": b["predicted"],
            "Predicted_Sales": a["predicted"],
        }
    )
    found = metrics.evaluate(frame).to_dict()
    y, p = frame[["Sales", "Units"]], frame[["Predicted_Sales", "Predicted_Units"]]
    assert list(found["r2_across_outputs"].values()) == pytest.approx(
        [sk.r2_score(y, p, multioutput=m) for m in ("uniform_average", "variance_weighted")]
    )
    assert found["comparisons"] == []


def test_reliability_and_gains():
    frame = support.binary(600)
    fit = curves.reliability(BinarySample(frame["actual"].to_numpy() == 1, frame["score"].to_numpy()), Cut())
    assert fit.observed == pytest.approx(
        np.unique(IsotonicRegression().fit_transform(frame["score"], frame["actual"]).round(12))
    )
    top = frame.nlargest(60, "score")["actual"].sum() / frame["actual"].sum()
    assert metrics.evaluate(frame).to_dict()["calibration"]["gains"]["0.1"] == pytest.approx(top)


def test_worst_rows():
    frame = pd.DataFrame({"actual": [1, 0, 1, 0, 1], "score": [0.4, 0.99, 0.05, 0.1, 0.9], "who": list("abcde")})
    assert metrics.evaluate(frame).worst_rows()["who"].tolist() == ["b", "c", "a"]


def test_any_class_against_the_rest():
    frame = support.multiclass()
    assert metrics.evaluate(frame, positive="cat").metrics["roc_auc"].value == pytest.approx(
        sk.roc_auc_score(frame["actual"] == "cat", frame["prob_cat"])
    )


def test_a_thousand_classes():
    random = np.random.default_rng(0)
    actual = random.integers(0, 1000, 30_000)
    predicted = np.where(random.random(30_000) < 0.8, actual, random.integers(0, 1000, 30_000))
    result = metrics.evaluate(pd.DataFrame({"actual": actual, "predicted": predicted}), targets=["f1>=0.7"])
    assert result.metrics["f1"].value == pytest.approx(sk.f1_score(actual, predicted, average="macro"))
    assert result.verdict == "ready"
    assert len(result.report.to_json()) < 1_000_000


def test_of_many_models_the_best_meets_each_other_one_and_all_pairs_are_allowed_for():
    frame, random = support.regression(500), np.random.default_rng(0)
    noisier = {f"model{at}_pred": frame["predicted"] + random.normal(0, 300, 500) for at in range(11)}
    found = metrics.evaluate(frame[["actual"]].assign(**noisier, best_pred=frame["predicted"])).to_dict()
    pairs = [item for item in found["comparisons"] if item["metric"] == "mae"]
    assert len(pairs) == 11 and all("best_pred" in (item["a"], item["b"]) for item in pairs)
    surest = min(pairs, key=lambda item: item["p"])
    assert surest["p_adjusted"] == pytest.approx(66 * surest["p"]) and found["best_model"] == "best_pred"
