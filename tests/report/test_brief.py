"""What the brief says, against hand arithmetic."""

import re

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics import language, samples
from modelready.metrics.report.model import Marks

from tests import support

# The model catches 150 of 200 with 50 false alarms; today's rule catches 100 with 150.
FRAME = pd.DataFrame(
    {
        "is_fraud": np.repeat([1, 0], [200, 800]),
        "score": np.repeat([0.9, 0.1, 0.9, 0.1], [150, 50, 50, 750]),
        "rule": np.repeat([1, 0, 1, 0], [100, 100, 150, 650]),
    }
).sample(frac=1, random_state=0)


def brief(frame=FRAME, **options):
    columns = {"actual": "is_fraud", "predicted": "score"} if frame is FRAME else {}
    return metrics.evaluate(frame, **columns | options).report.panel


def figures(panel):
    return [(part["label"], part["value"], part["detail"]) for part in map(panel.parts, panel.figure_slots)]


def test_money_and_cases_are_for_one_month_and_against_today():
    panel = brief(baseline="rule", cost_miss=100, cost_false_alarm=10, monthly_cases=10_000, targets=["recall>=60%"])
    assert panel.text("brief.headline") == "Catches 75 of every 100 “fraud” cases, up from 50 today."
    money, caught, alarms = figures(panel)
    assert money[:2] == ("Money saved a month, against today", f"${10 * (50 * 100 + 100 * 10):,}")
    assert (caught, alarms) == (
        ("Caught a month", "1,500", "▲ from 1,000 today"),
        ("False alarms a month", "500", "▼ from 1,500 today"),
    )
    assert [panel.text(f"figure{place}.tone") for place in (1, 2)] == ["better", "better"]


def test_a_production_rate_restates_the_cases():
    assert [value for _, value, _ in figures(brief(rate="2%", monthly_cases=10_000))] == ["150", "50", "612"]
    assert [value for _, value, _ in figures(brief())] == ["150", "50", "50"]


@pytest.mark.parametrize(
    ("column", "labels", "options", "name"),
    [
        ("y_true", (0, 1), {}, "positive"),
        ("Churned_actual", ("no", "yes"), {}, "“Churned”"),
        ("label", ("ok", "scrap"), {"positive": "scrap"}, "“scrap”"),
        ("label", (0, 1), {"positive_name": "default"}, "default"),
        ("survived", (1, 0), {"positive": 0}, "“survived = 0”"),
    ],
)
def test_cases_are_called_by_their_name(column, labels, options, name):
    frame = pd.DataFrame({column: np.array(labels)[FRAME["is_fraud"]], "score": FRAME["score"].to_numpy()})
    assert f"100 {name} cases" in brief(frame, actual=column, predicted="score", **options).text("brief.headline")


def test_under_a_miss_the_headline_is_about_the_miss_and_unmet_targets_lead():
    panel = brief(targets=["recall>=50%", "accuracy>=89%", "precision>=90%"])
    assert panel.text("brief.headline") == "75 of every 100 alerts are right."
    assert (panel.target_slots, panel.text("brief.standing")) == (
        ["target2", "target1", "target0"],
        "It misses 1 of 3 targets.",
    )


@pytest.mark.parametrize(
    "targets", [["precision>=60%", "recall>=70% in every site"], ["fpr<=20%", "recall>=baseline+2%"], ["f1>=0.7"]]
)
def test_the_range_drawn_is_the_range_that_decides(targets):
    frame = support.binary(900).assign(site=list("abc") * 300, old=support.binary(900, gap=1.5)["score"])
    panel = brief(frame, baseline="old", targets=targets)
    for slot in panel.target_slots:
        for marks, standing, doubt in zip(
            *(
                np.broadcast_to(panel.slots.get(f"{slot}.{p}", ""), len(panel.slider.stops))
                for p in ("marks", "standing", "doubt")
            ),
            strict=True,
        ):
            drawn = Marks.of_slot(marks)
            if not doubt and min(abs(end - 50) for end in (drawn.low, drawn.high)) > 0.1:
                is_inside = drawn.passes_from <= drawn.low and drawn.high <= drawn.passes_to
                is_outside = drawn.high < drawn.passes_from or drawn.low > drawn.passes_to
                assert standing == ("met" if is_inside else "missed" if is_outside else "unproven")


def test_marks_are_to_scale():
    drawn = Marks.of_slot(brief(baseline="rule", targets=["recall>=60%"]).text("target0.marks"))
    assert (drawn.value - 50) / (drawn.today - 50) == pytest.approx((75 - 60) / (50 - 60), rel=0.01)


def test_it_says_what_would_change_the_verdict():
    frame = support.binary(900)
    step = brief(frame, threshold=0.8, targets=["recall>=80%"]).text("brief.next")
    threshold = re.fullmatch(r"It would pass at a threshold of (\S+)\. False alarms in this test would be \d+\.", step)[
        1
    ]
    assert metrics.evaluate(frame, threshold=threshold, targets=["recall>=80%"]).verdict == "ready"
    assert "more test cases" in brief(targets=["precision>=74%"]).text("brief.next")
    assert "better model" in brief(targets=["precision>=95%"]).text("brief.next")
    assert brief(targets=["recall>=50%"]).text("brief.next") == ""


def test_a_regression_leads_with_its_share_and_its_accuracy_unless_that_misleads():
    frame = pd.DataFrame(
        {"actual": np.arange(100.0, 300), "predicted": np.arange(100.0, 300) * np.tile([1.02, 1.1], 100)}
    )
    assert [value for _, value, _ in figures(brief(frame, tolerance="5%"))[:2]] == ["50%", "94%"]
    frame.loc[0] = [0.0001, 5]  # which makes MAPE 25,000%, and leaves WAPE at 6%
    assert figures(brief(frame, tolerance="5%"))[1][1] == "94%"
    assert not any("Accuracy" in label for label, _, _ in figures(brief(frame.assign(predicted=frame["actual"] * 2.5))))


def test_an_accuracy_never_leaves_0_to_100_percent():
    frame = pd.DataFrame({"actual": np.arange(100.0, 300), "predicted": np.arange(100.0, 300) * 1.021})
    assert brief(frame).text("mpe.note") == "As accuracy: 97.9%"
    assert (
        brief(frame.assign(predicted=frame["actual"] * 3), task="regression").text("mape.note") == "As accuracy: 0.0%"
    )


def test_many_classes_lead_with_the_worst_five():
    actual = np.arange(2000) % 20
    predicted = np.where(np.arange(2000) // 20 < 4 * actual, (actual + 1) % 20, actual)
    panel = brief(pd.DataFrame({"actual": actual, "predicted": predicted}).map("c{}".format))
    assert [(bar.name, bar.value) for bar in panel.bars] == [
        (f"“c{code}”", f"{100 - 4 * code}%") for code in range(19, 14, -1)
    ]
    assert [chart.kind for chart in panel.charts] == ["ranges"]
    assert [chart.key for chart in brief(support.multiclass()).charts][2:] == ["roc", "precision_recall"]


@pytest.mark.parametrize("sample", samples.available(), ids=lambda sample: sample.file)
def test_each_sample_is_a_finished_story(sample):
    report = sample.report(kinds=())
    assert report.status != "no_targets" and report.has_baseline and report.recommendation
    assert ("saving" in report.result["metrics"]) == (report.task != "multiclass")


def test_today_is_set_against_the_same_rows():
    """The model is good only where today's has no prediction."""
    frame, is_shared = support.regression(2000), np.arange(2000) % 2 == 0
    errors = frame["predicted"] - frame["actual"]
    frame = frame.assign(
        predicted=frame["actual"] + errors * np.where(is_shared, 1.3, 0.01), planner=frame["predicted"].where(is_shared)
    )
    panel = metrics.evaluate(frame, baseline="planner", tolerance=errors.abs().median()).report.panel
    assert "covers too: 39%, against 51%" in panel.text("brief.headline") and "up from" not in panel.text(
        "brief.headline"
    )
    assert not any("today" in panel.parts(slot)["detail"] for slot in panel.figure_slots)


def test_a_target_shows_how_many_cases_are_in_no_group():
    frame = support.binary(4000).assign(race=np.array(["a", "b", "c", None])[np.arange(4000) % 4])
    assert "(25% of cases have no race)" in str(metrics.evaluate(frame, targets="fpr gap<=20% across race"))


def sample_report(file):
    return next(sample for sample in samples.available() if sample.file == file).report(kinds=())


def test_a_saving_that_could_be_a_loss_says_so_and_so_does_flagging_everything():
    panel = sample_report("breast_cancer.csv").panel
    assert panel.text("figure0.label").startswith("Perhaps saved") and panel.text("figure0.tone") == "worse"
    assert "Flags almost every case." in [texts[0] for name, texts in panel.slots.items() if name.endswith(".short")]


def test_a_slider_that_moves_nothing_on_the_brief_is_with_the_evidence():
    assert sample_report("delivery.csv").panel.brief_moves and not sample_report("demand.csv").panel.brief_moves


def test_a_met_target_shows_no_second_date_of_decline():
    panel = sample_report("delivery.csv").panel
    assert (panel.text("target1.standing"), panel.text("target1.segment")) == ("met", "")
    assert len(panel.slider.passing_stops) == 1  # a wider margin loses no pass


def test_a_miss_points_to_a_setting_that_may_pass():
    frame = support.binary(400)
    there = metrics.evaluate(frame, threshold=0.3).metrics
    targets = [f"{key}>={there[key].value - 0.01:.3f}" for key in ("recall", "precision")]
    result = metrics.evaluate(frame, threshold=0.9, targets=targets)
    assert result.verdict == "not_ready" and "it may pass" in result.report.panel.text("brief.next")


def test_a_sample_names_its_groups_in_the_readers_language():
    with language.using("ko"):
        assert "전화" in sample_report("fraud.csv").panel.risks[0]
