import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from scipy.signal import lfilter
from sklearn import metrics as sk

from tests import support

THIN = support.from_counts(tp=127, fn=63, fp=30, tn=780)


@pytest.mark.parametrize(
    ("targets", "status"),
    [
        ([], "no_targets"),
        (["recall>=55%"], "ready"),
        (["Recall ≥ 0.55", "fpr<=0.06"], "ready"),
        (["recall>=0.6"], "not_proven"),
        (["recall>=0.7"], "not_proven"),
        (["recall>=0.75"], "not_ready"),
        (["recall>=0.6", "precision>=0.95"], "not_ready"),
    ],
)
def test_status(targets, status):
    assert metrics.evaluate(THIN, targets=targets).verdict == status


def test_it_says_which_way_it_leans_and_how_many_rows_would_settle_it():
    [check] = metrics.evaluate(THIN, targets=["recall>=0.63"]).to_dict()["verdict"]["targets"]
    assert check["leans"] == "met"
    times = -(-check["more_rows"] // len(THIN)) + 1
    assert metrics.evaluate(pd.concat([THIN] * times), targets=["recall>=0.63"]).verdict == "ready"
    assert metrics.evaluate(pd.concat([THIN] * (times - 2)), targets=["recall>=0.63"]).verdict == "not_proven"


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (THIN, {"threshold": 0.95, "targets": ["precision>=0.01"]}),
        (support.from_counts(3, 0, 0, 3), {"targets": ["roc_auc>=0.3"]}),
        (support.from_counts(6, 0, 0, 300), {"targets": ["recall>=0.3"]}),
        (support.regression(12), {"targets": ["mae<=1e6"]}),
        (support.regression(), {"targets": ["max_error<=1e9"]}),
    ],
)
def test_undefined_or_thin_evidence_never_passes(frame, options):
    assert metrics.evaluate(frame, **options).verdict == "not_proven"


def test_a_largest_error_can_still_miss():
    assert metrics.evaluate(support.regression(), targets=["max_error<=5"]).verdict == "not_ready"


def test_a_limit_on_a_lean_holds_on_both_sides():
    frame = support.regression(noise=1)
    assert (
        metrics.evaluate(frame.assign(predicted=frame["predicted"] - 50), targets=["mean_error<=2"]).verdict
        == "not_ready"
    )


def test_a_tunable_threshold_needs_more_than_a_bare_pass():
    frame = support.binary(2000)
    barely = metrics.evaluate(frame).metrics["precision"].low - 1e-4
    [check] = metrics.evaluate(frame, targets=[f"precision>={barely}"]).to_dict()["verdict"]["targets"]
    assert (check["status"], check["cause"]) == ("unproven", "tuned")


@pytest.mark.parametrize(
    ("skipped", "label", "status"),
    [(5, 1, "ready"), (80, 1, "not_proven"), (80, 0, "ready"), (80, np.nan, "not_proven")],
)
def test_skipped_rows_block_a_pass_only_if_they_could_overturn_it(skipped, label, status):
    gaps = pd.DataFrame({"actual": [label] * skipped, "score": np.nan, "note": "x"})
    verdict = metrics.evaluate(pd.concat([THIN, gaps]), targets=["recall>=0.55"]).to_dict()["verdict"]
    assert verdict["status"] == status
    assert ("skipped" in verdict["reason"]) == (skipped == 80)


def test_skipped_rows_count_against_a_tolerance():
    frame = support.regression(noise=1)
    frame.loc[:100, "predicted"] = np.nan
    assert metrics.evaluate(frame, tolerance=500, targets=["within_tolerance>=90%"]).verdict == "not_proven"


def test_a_target_in_every_segment_names_the_one_that_fails():
    frame = pd.concat(
        [
            support.from_counts(900, 100, 50, 950).assign(site="big"),
            support.from_counts(20, 40, 5, 55).assign(site="small"),
        ]
    )
    assert metrics.evaluate(frame, targets=["recall>=0.8"]).verdict == "ready"
    verdict = metrics.evaluate(frame, targets=["recall>=0.8 in every site"]).to_dict()["verdict"]
    assert (verdict["status"], verdict["targets"][0]["segment"]) == ("not_ready", "small")
    assert "site is small" in verdict["reason"]


@pytest.mark.parametrize(
    ("target", "remedy"),
    [
        ("recal>=0.5", '"recall"'),
        ("recall>=80", "80%"),
        ("recall<=0.8", "recall>="),
        ("recall", "Write it like"),
        ("recall>=high", "not a number"),
        ("saving>=5", "costs"),
        ("mae<=3", "no binary metric"),
    ],
)
def test_bad_targets_name_the_remedy(target, remedy):
    with pytest.raises(metrics.InputError, match=remedy):
        metrics.evaluate(THIN, targets=[target])


@pytest.mark.parametrize(("column", "groups", "name"), [("site", 100, "site 99"), ("unit", 30, "29")])
def test_a_failing_segment_cannot_hide_in_a_pool_or_a_range(column, groups, name):
    frame, codes = support.regression(100 * groups, noise=1), np.arange(100 * groups) % groups
    frame["predicted"] += 9 * (codes == groups - 1)
    frame[column] = [f"site {code}" for code in codes] if column == "site" else codes
    verdict = metrics.evaluate(frame, targets=[f"mae<=4 in every {column}"]).to_dict()["verdict"]
    assert (verdict["status"], verdict["targets"][0]["segment"]) == ("not_ready", name)


def test_every_output_must_meet_the_targets_with_its_own_skipped_rows():
    a, b = support.regression(noise=50), support.regression(noise=50, seed=1) / 1000
    frame = pd.DataFrame({"a": a["actual"], "b": b["actual"], "a_pred": a["predicted"], "b_pred": b["predicted"]})
    assert metrics.evaluate(frame, targets=["r2>=0.99"]).verdict == "ready"
    found = metrics.evaluate(frame.assign(b_pred=5.0), targets=["r2>=0.99"]).to_dict()
    assert [part["verdict"]["status"] for part in (found, *found["models"])] == ["not_ready", "ready", "not_ready"]
    assert "output is b_pred" in found["verdict"]["reason"]
    with pytest.raises(metrics.InputError, match='Every value in "b_pred" is missing'):
        metrics.evaluate(frame.assign(b_pred=np.nan))
    frame.loc[:250, "b_pred"] = np.nan
    assert metrics.evaluate(frame, targets=["r2>=0.998"]).to_dict()["models"][1]["verdict"]["status"] == "not_proven"


@pytest.mark.parametrize(("target", "rate"), [("precision>=40%", 0.01), ("flagged<=8%", None)])
def test_skipped_positives_count_against_restated_precision_and_the_workload(target, rate):
    frame = support.from_counts(500, 0, 200, 19_800)
    assert metrics.evaluate(frame, rate=rate, targets=[target]).verdict == "ready"
    frame = pd.concat([frame, pd.DataFrame({"actual": [1] * 1500})])
    assert metrics.evaluate(frame, rate=rate, targets=[target]).verdict == "not_proven"


def test_rows_without_probabilities_are_not_automated():
    frame = support.multiclass()
    frame.loc[:200, "prob_cat"] = np.nan
    assert metrics.evaluate(frame, threshold=0.3, targets=["automated>=90%"]).verdict == "not_proven"


def test_a_money_target_needs_a_volume_and_a_mape_verdict_counts_its_zeros():
    with pytest.raises(metrics.InputError, match="`monthly_cases`"):
        metrics.evaluate(THIN, cost_miss=5, targets=["saving>=1"])
    frame = pd.concat([support.regression(), pd.DataFrame({"actual": [0] * 50, "predicted": 80})])
    assert "Leaves out 50 rows" in metrics.evaluate(frame, targets=["mape<=50%"]).to_dict()["verdict"]["reason"]


def test_a_tolerance_target_needs_the_users_margin():
    with pytest.raises(metrics.InputError, match="`tolerance`"):
        metrics.evaluate(support.regression(), targets=["within_tolerance>=0.5"])


def width(result, key):
    return result.metrics[key].high - result.metrics[key].low


def test_repeating_each_case_under_its_id_adds_no_evidence():
    once = support.binary(300).assign(customer_id=range(300))
    repeated = metrics.evaluate(pd.concat([once] * 9))
    assert 1 <= width(repeated, "recall") / width(metrics.evaluate(once), "recall") <= 1.2
    assert "customer_id" in repeated.to_dict()["cautions"][0]


def test_streaks_over_time_widen_the_interval_and_independent_errors_do_not():
    noise = np.random.default_rng(0).normal(size=1500)
    frame = support.regression(1500).assign(date=pd.date_range("2020-01-01", periods=1500))
    for errors, low, high in (
        (noise, 1, 1),
        (lfilter([1], [1, -0.8], noise), 2.3, 4.5),
    ):  # √((1 + 0.8) / (1 − 0.8)) = 3
        data = frame.assign(predicted=frame["actual"] + errors).sample(frac=1, random_state=0)
        assert (
            low
            <= width(metrics.evaluate(data), "mean_error")
            / width(metrics.evaluate(data.drop(columns="date")), "mean_error")
            <= high
        )


def test_one_failing_code_among_a_hundred_cannot_hide_in_a_range():
    frame, codes = support.regression(4000, noise=1), 100 + np.arange(4000) % 100
    frame = frame.assign(district=codes, predicted=frame["predicted"] + 8 * (codes == 157))
    found = metrics.evaluate(frame, targets=["mae<=2 in every district"]).to_dict()
    assert (found["verdict"]["status"], found["verdict"]["targets"][0]["segment"]) == ("not_ready", "157")
    assert "district is 157" in found["risks"][0]["text"]


@pytest.mark.parametrize(("zeros", "guess", "cause"), [(5, 80, "met"), (800, 80, "left_out"), (800, 0, "met")])
def test_mape_cannot_pass_on_the_few_rows_that_it_counts(zeros, guess, cause):
    frame = pd.concat([support.regression(), pd.DataFrame({"actual": [0] * zeros, "predicted": guess})])
    assert metrics.evaluate(frame, targets=["mape<=90%"]).to_dict()["verdict"]["targets"][0]["cause"] == cause


@pytest.mark.parametrize("name", ["class", "actual"])
@pytest.mark.parametrize("key", ["recall", "precision", "f1", "roc_auc"])
@pytest.mark.parametrize("make", [support.binary, support.multiclass])
def test_a_target_in_every_class_is_each_class_against_the_rest(make, key, name):
    frame = make(900)
    chances = (
        frame.iloc[:, 1:].to_numpy()
        if make is support.multiclass
        else np.column_stack([1 - frame["score"], frame["score"]])
    )
    classes = np.unique(frame["actual"])
    predicted = classes[chances.argmax(axis=1)]
    if key == "roc_auc":
        each = [sk.roc_auc_score(frame["actual"] == label, chances[:, at]) for at, label in enumerate(classes)]
    else:
        each = getattr(sk, f"{key}_score")(frame["actual"], predicted, average=None)
    result = metrics.evaluate(frame, targets=[f"{key}>=0.4 in every {name}"])
    assert result.to_dict()["verdict"]["targets"][0]["value"] == pytest.approx(min(each))
    assert result.verdict == result.report.status == "ready"
    assert metrics.evaluate(frame, targets=[f"{key}>=0.99 in every {name}"]).verdict == "not_ready"


def test_one_stray_predicted_label_does_not_fail_a_perfect_model():
    frame = pd.DataFrame({"actual": list("abc") * 200, "predicted": [*(list("abc") * 200)[:-1], "typo"]})
    assert metrics.evaluate(frame, targets=["recall>=90%", "precision>=90% in every class"]).verdict == "ready"


def test_blank_cells_are_counted_and_block_nothing_unless_they_clearly_fail():
    frame = support.regression(600, noise=1).assign(region=[None] + ["a"] * 299 + ["b"] * 300)
    verdict = metrics.evaluate(frame, targets=["mae<=2 in every region"]).to_dict()["verdict"]
    assert (verdict["status"], verdict["targets"][0]["blank_rows"]) == ("ready", 1)
    assert "1 row has no “region”" in verdict["reason"]
    frame.loc[:39, "region"] = None
    frame.loc[:39, "predicted"] += 9
    assert metrics.evaluate(frame, targets=["mae<=2 in every region"]).verdict == "not_ready"
