import numpy as np
import pytest
from modelready import metrics
from modelready.metrics.judging.evaluation import Evaluation
from scipy import stats
from sklearn import metrics as sk

from tests import support

FRAME = support.binary(1500).assign(amount=np.random.default_rng(1).lognormal(3, 1, 1500).round(2))
Y, S = FRAME["actual"].to_numpy() == 1, FRAME["score"].to_numpy()
COSTS = {"amount": "amount", "cost_miss": 2, "cost_false_alarm": 7, "cost_review": 1}


def cost(flags):
    return (FRAME["amount"] + 2)[Y & ~flags].sum() + 7 * (flags & ~Y).sum() + flags.sum()


@pytest.mark.parametrize("rule", ["at-or-above", "above"])
def test_best_f1_is_the_best_and_is_shown_beside_a_cross_validated_figure(rule):
    precision, recall, _ = sk.precision_recall_curve(Y, S)
    found = metrics.evaluate(FRAME, goal="best-f1", rule=rule).to_dict()
    assert found["metrics"]["f1"]["value"] == pytest.approx(np.max(2 * precision * recall / (precision + recall)))
    assert 0.6 < found["suggestion"]["cross_validated"] < found["suggestion"]["measured"]


def test_lowest_cost_equals_a_brute_force_search():
    blanket = min(cost(S > 9), cost(S > -9))
    found = metrics.evaluate(FRAME, goal="lowest-cost", **COSTS)
    assert found.metrics["saving"].value == pytest.approx(blanket - min(cost(cut <= S) for cut in np.unique(S)))


@pytest.mark.parametrize("threshold", [0, 0.2, 0.6, 1])
def test_saving_is_against_the_better_blanket_rule_and_scales_to_a_month(threshold):
    expected = (min(cost(S > 9), cost(S > -9)) - cost(threshold <= S)) * 10
    found = metrics.evaluate(FRAME, threshold=threshold, monthly_cases=15_000, **COSTS).metrics["saving"]
    assert found.value == pytest.approx(expected, abs=1e-6)


def test_money_at_a_production_rate():
    # Per 1,000 cases: 10 positives, of which 8 are caught, and 99 false alarms. 8 × 100 − 99 × 2 = 602.
    found = metrics.evaluate(
        support.from_counts(80, 20, 10, 90), rate="1%", cost_miss=100, cost_false_alarm=2, monthly_cases=1000
    )
    assert found.metrics["saving"].value == pytest.approx(602)
    assert found.metrics["precision"].value == pytest.approx(8 / 107)


def test_targets_are_judged_at_the_production_rate():
    frame, target = support.from_counts(800, 200, 100, 900), ["precision>=0.5"]
    assert [metrics.evaluate(frame, targets=target, rate=rate).verdict for rate in (None, 0.01)] == [
        "ready",
        "not_ready",
    ]


def test_at_least_goals_use_the_lower_bound_and_no_more():
    caught = metrics.evaluate(FRAME, goal="recall>=80%").to_dict()["confusion"]["tp"]
    lows = [stats.binomtest(hits, Y.sum()).proportion_ci(method="wilson").low for hits in (caught - 2, caught)]
    assert lows[0] < 0.8 <= lows[1]
    assert metrics.evaluate(FRAME, goal="precision>=80%", targets=["precision>=80%"]).verdict == "ready"


@pytest.mark.parametrize(("goal", "flags"), [("flags<=100", 100), ("flags<=10%", 150), ("flags<=0", 0)])
def test_a_limit_on_flags(goal, flags):
    assert flags - 1 <= (metrics.evaluate(FRAME, goal=goal).evaluation.at <= S).sum() <= flags


def test_meeting_my_targets_or_saying_that_nothing_does():
    assert metrics.evaluate(FRAME, goal="targets", targets=["recall>=0.85", "precision>=0.5"]).verdict == "ready"
    with pytest.raises(metrics.InputError, match="No threshold"):
        metrics.evaluate(FRAME, goal="targets", targets=["recall>=0.95", "precision>=0.95"])


def test_a_goal_that_is_pinned_keeps_each_models_own_threshold():
    first = metrics.evaluate(FRAME.assign(b=S / 10), predicted=["score", "b"], goal="best-f1").evaluation
    pinned = Evaluation(first.study, first.settings_without_goal(), first.lead.suggestion)
    assert [model.at for model in pinned.models.values()] == [model.at for model in first.models.values()]
    assert "cross-validated" in metrics.Result(pinned).report.panel.cautions[0]


def test_the_margin_for_a_share_holds_it():
    frame = support.regression()
    margin = metrics.evaluate(frame).to_dict()["margins"]["0.9"]
    errors = (frame["predicted"] - frame["actual"]).abs()
    assert (errors <= margin).mean() >= 0.9 > (errors <= margin - 1).mean()
