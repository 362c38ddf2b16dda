"""Gaps and ratios between groups."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics

from tests import support


def groups(**counts):
    return pd.concat([support.from_counts(*cells).assign(sex=name) for name, cells in counts.items()]).sample(
        frac=1, random_state=0
    )


# Recall is level. Men are wrongly flagged 14.7% of the time, and women 11.6%.
FRAME = groups(men=(800, 200, 1470, 8530), women=(800, 200, 1160, 8840))


def test_a_clear_gap_in_false_alarms_is_a_risk_and_the_headline():
    result = metrics.evaluate(FRAME, by="sex")
    [risk] = result.to_dict()["risks"]
    assert [risk[key] for key in ("kind", "metric", "segment", "value", "against")] == [
        "group_gap",
        "fpr",
        "men",
        0.147,
        0.116,
    ]
    assert next(s for s in result.report.sections if s.key == "segments").blocks[0].text == risk["text"]
    gap = next(gap for gap in result.to_dict()["gaps"] if gap["metric"] == "fpr")
    assert (gap["gap"], gap["ratio"]["value"]) == pytest.approx((0.031, 116 / 147))
    assert (gap["low"], gap["high"]) == pytest.approx((0.031 - 0.0105, 0.031 + 0.0094), abs=0.0005)


def test_only_columns_that_the_analyst_chose_are_checked():
    assert metrics.evaluate(FRAME).to_dict()["risks"] == []


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        ("fpr gap<=5% across sex", "ready"),
        ("fpr gap<=3.3% across sex", "not_proven"),
        ("fpr gap<=1% across sex", "not_ready"),
        ("flagged ratio>=0.8 across sex", "ready"),
        ("flagged ratio>=95% across sex", "not_ready"),
    ],
)
def test_targets_across_groups(target, verdict):
    assert metrics.evaluate(FRAME, targets=[target]).verdict == verdict


@pytest.mark.parametrize("count", [2, 25])
def test_equal_groups_seldom_show_a_gap_however_many_they_are(count):
    claims = []
    for seed in range(40):
        frame = support.binary(2000, seed=seed).assign(region=[f"r{row % count}" for row in range(2000)])
        found = metrics.evaluate(frame, by="region").to_dict()
        claims.append([any(r["kind"] == "group_gap" for r in found["risks"]), found["gaps"][0]["low"] > 0])
    assert np.mean(claims, axis=0).max() <= 0.1


@pytest.mark.parametrize("target", ["fpr gap>=5% across sex", "fpr<=5% across sex", "flagged ratio>=80 across sex"])
def test_a_target_that_makes_no_sense_is_refused(target):
    with pytest.raises(metrics.InputError) as raised:
        metrics.evaluate(FRAME, targets=[target])
    assert raised.value.code == "bad_target"


def test_a_group_without_positives_is_named_as_the_cause():
    frame = support.binary(3000).assign(g=np.array(list("abc"))[np.arange(3000) % 3])
    frame.loc[frame["g"] == "c", "actual"] = 0
    reason = metrics.evaluate(frame, targets="recall gap<=40% across g").to_dict()["verdict"]["reason"]
    assert "cannot be measured at all" in reason and "more rows" not in reason
