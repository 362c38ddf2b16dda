"""Score bands, and scores of which the low end is the positive one."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics

from tests import support

FRAME = support.binary(1000)
POINTS = pd.DataFrame({"default": FRAME["actual"], "points": (800 - 400 * FRAME["score"]).round()})
COLUMNS = {"actual": "default", "predicted": "points"}


def test_ten_bands_agree_with_a_grouping_by_rank():
    frame = FRAME.assign(score=np.argsort(np.argsort(FRAME["score"])) / 1000).sort_values("score", ascending=False)
    positives = frame["actual"].to_numpy().reshape(10, 100).sum(axis=1)
    bands = pd.DataFrame(metrics.evaluate(frame).to_dict()["bands"])
    assert bands["cases"].tolist() == [100] * 10 and bands["positives"].tolist() == positives.tolist()
    assert bands["lift"].tolist() == pytest.approx(positives / positives.mean())
    assert bands["cumulative_capture"].tolist() == pytest.approx(positives.cumsum() / positives.sum())


def test_tied_scores_stay_in_one_band():
    bands = metrics.evaluate(support.from_counts(tp=30, fn=10, fp=20, tn=140)).to_dict()["bands"]
    assert [(b["to_score"], b["cases"], b["event_rate"]) for b in bands] == [
        (0.9, 50, 0.6),
        (0.1, 150, pytest.approx(1 / 15)),
    ]


@pytest.mark.parametrize("options", [{"threshold": 600}, {"threshold": 600, "rule": "above"}, {"goal": "recall>=80%"}])
def test_a_low_score_flags_as_its_mirror_image_does(options):
    found = metrics.evaluate(POINTS, **COLUMNS, direction="lower", **options).to_dict()
    mirrored = options | ({"threshold": -600} if "threshold" in options else {})
    other = metrics.evaluate(POINTS.eval("points = -points"), **COLUMNS, **mirrored).to_dict()
    assert (found["metrics"], found["threshold"]) == (other["metrics"], -other["threshold"])
    flags = POINTS["points"] < 600 if "rule" in options else POINTS["points"] <= found["threshold"]
    assert found["metrics"]["flagged"]["value"] == pytest.approx(flags.mean())
    assert metrics.gini(POINTS["default"], POINTS["points"], direction="lower") == found["metrics"]["gini"]["value"]


def test_scores_are_never_turned_round_unasked():
    found = metrics.evaluate(POINTS, **COLUMNS).to_dict()
    assert found["metrics"]["gini"]["value"] < -0.7 and "wrong_way" in found["caution_codes"]


def test_a_scorecard_can_be_todays_model_beside_a_probability():
    options = {"predicted": "score", "baseline": "points", "model_thresholds": {"points": 600}}
    found = metrics.evaluate(FRAME.assign(points=POINTS["points"]), baseline_direction="lower", **options).to_dict()
    caught = (POINTS["points"] <= 600)[FRAME["actual"] == 1].mean()
    assert found["baseline"]["threshold"] == 600
    assert found["baseline"]["metrics"]["recall"]["value"] == pytest.approx(caught)


def test_a_decile_is_offered_first_where_no_column_is_plainly_the_score():
    frame = pd.DataFrame(
        {"sex": list("fm") * 500, "decile_score": np.ceil(10 * FRAME["score"]), "default": FRAME["actual"]}
    )
    with pytest.raises(metrics.Question) as raised:
        metrics.evaluate(frame, actual="default")
    assert list(raised.value.answers) == ["decile_score", "sex"]


def test_groups_that_include_other_are_all_that_there_will_be():
    def widened(last):
        homes = np.array(["owner", "rent", "parents", "private", "council", last])[np.arange(1000) % 6]
        frame = FRAME.assign(home=homes, score=FRAME["score"] ** (1 + np.arange(1000) % 6))
        return metrics.evaluate(frame).to_dict()["dependence"]

    assert widened("boat") and not widened("Other")


def test_a_grade_cut_from_the_score_is_no_weak_spot():
    frame = support.binary(6000)
    frame["grade"] = pd.qcut(frame["score"], 5, labels=list("ABCDE"))
    assert metrics.evaluate(frame, targets=["gini>=0.3", "tpr>=10%"]).to_dict()["risks"] == []


def test_a_placeholder_among_the_scores_is_named():
    frame = support.binary(1000)
    points = frame.assign(score=(300 + 500 * frame["score"]).round())
    assert "placeholder" not in metrics.evaluate(points).to_dict()["caution_codes"]
    points.loc[:29, "score"] = -999
    assert "“score” is -999 in 30 rows" in metrics.evaluate(points).to_dict()["cautions"][0]
