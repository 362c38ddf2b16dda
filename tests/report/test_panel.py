import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from modelready import metrics
from modelready.metrics.report import numerals, panel
from modelready.metrics.report.model import Report

from tests import support
from tests.judging.test_risks import year


@pytest.mark.parametrize(
    ("frame", "setting", "options"),
    [
        (
            support.binary(),
            "threshold",
            {"targets": ["recall>=0.7", "precision>=0.15"], "cost_miss": 5, "cost_false_alarm": 1, "rate": 0.1},
        ),
        (support.binary().assign(sample_weight=np.arange(400) % 7 + 0.5), "threshold", {"targets": ["f1>=0.5"]}),
        (
            year(lambda day: 1.0 * (day > 270), weak=0.6, rows=4000),
            "threshold",
            {"targets": ["recall>=0.5"], "by": "plan"},
        ),
        (support.multiclass(), "threshold", {"targets": ["automated_accuracy>=0.9"]}),
        (support.regression(), "tolerance", {"tolerance": "7%", "targets": ["within_tolerance>=0.6"]}),
    ],
)
def test_each_frame_is_what_evaluating_at_the_value_shown_gives(frame, setting, options):
    live = panel.build(metrics.evaluate(frame, **options).evaluation, with_brief=True)
    assert any(live.slider.ready) and not all(live.slider.ready)
    for stop in range(0, len(live.slider.stops), 11):
        result = metrics.evaluate(frame, **options | {setting: live.slider.shown[stop] + live.slider.unit})
        alone = panel.build(result.evaluation, with_brief=True)
        assert {name: texts[min(stop, len(texts) - 1)] for name, texts in live.slots.items()} == {
            name: alone.text(name) for name in live.slots
        }
        assert live.slider.ready[stop] == (result.verdict == "ready")


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"actual": [0, 1, 0, 0], "score": [0.1, 0.2, 0.3, 0.3]}, {}),
        ({"actual": [0, 0], "predicted": [1.5, 2]}, {"tolerance": "10%"}),
        ({"actual": [1e-300, 2], "predicted": [-3.5, 1e50]}, {"tolerance": "10%"}),
    ],
)
def test_degenerate_data_still_makes_a_report(columns, options):
    report = metrics.evaluate(pd.DataFrame(columns), **options).report
    assert Report.from_json(report.to_json()).panel == report.panel


def test_labels_alone_have_no_slider_and_say_why():
    live = panel.build(metrics.evaluate(pd.DataFrame({"actual": [1, 0, 1], "predicted": [1, 0, 0]})).evaluation)
    assert (live.slider, live.charts, live.text("recall.value"), live.text("roc_auc.value")) == (None, [], "50.0%", "—")
    assert "no scores" in live.text("no_slider")


def test_rows_on_the_threshold_are_mentioned():
    result = metrics.evaluate(pd.DataFrame({"actual": [1, 1, 0], "score": [0.8, 0.5, 0.5]}), rule="above")
    assert "2 rows exactly on the threshold are not flagged" in panel.build(result.evaluation).text("summary")


@given(st.floats(0, 1), st.sampled_from([0.6, 0.8, 0.995]), st.sampled_from([1, 1e-3, 1e-6]))
def test_rounding_never_turns_a_miss_into_a_pass(share, target, closeness):
    value = target * (1 - closeness * share) - 1e-9
    assert float(numerals.percent(value, [target])[:-1].replace("−", "-")) < 100 * target
    for text in (numerals.of_every(value, [target]), numerals.rounded_percent(value, [target])):
        assert float(text.split()[0].rstrip("%").replace("−", "-")) < 100 * target


def test_only_all_is_a_hundred_percent():
    assert [numerals.percent(share) for share in (0.99996, 1, 0.00004, 0, 0.668)] == [
        "99.996%",
        "100.0%",
        "0.004%",
        "0.0%",
        "66.8%",
    ]


Y = np.linspace(50, 150, 200)
NOISE = np.random.default_rng(0).normal(size=200)


@pytest.mark.parametrize(
    ("actual", "predicted", "said"),
    [
        (Y, Y + NOISE, []),
        (Y + 1e5, np.full(200, 1e5 + 100.0), ["narrow range"]),
        (np.append(Y[1:], 0.001), np.append(Y[1:], 0) + NOISE + 3, []),
        (Y**3, Y**3 * np.tile([1.3, 0.7], 100), ["cancel"]),
        (Y, Y + NOISE + 200 * (Y == 50), ["1 outlier"]),
        (Y, Y + 40, ["R² is negative"]),
        (support.binary()["actual"], support.binary()["score"], []),
        (support.binary(rate=0.03)["actual"], support.binary(rate=0.03)["score"], ["majority class"]),
    ],
)
def test_cautions_speak_up_when_they_apply_and_only_then(actual, predicted, said):
    found = metrics.evaluate(pd.DataFrame({"actual": actual, "predicted": predicted})).to_dict()["cautions"]
    assert len(found) == len(said) and all(part in text for part, text in zip(said, found, strict=True)), found


@pytest.mark.parametrize(("column", "options"), [("email", {}), ("account_number", {}), ("who", {"id": "who"})])
def test_ids_under_other_names_stay_out_of_a_report(column, options):
    frame = support.binary().assign(**{column: [f"SECRET-{at % 20}" for at in range(400)]})
    assert b"SECRET" not in metrics.evaluate(frame, by=column, where=f"{column}!=SECRET-3", **options).report.to_json()


def test_a_report_says_which_rows_and_which_model_it_covers():
    frame = support.binary().assign(site=list("abcd") * 100, new_score=0.5)
    assert (
        "model: new_score · where site=a or site=b"
        in metrics.evaluate(frame, model="new_score", where=["site=a", "site=b"]).report.byline
    )


def test_metrics_that_a_production_rate_changes_are_declared_so():
    plain, restated = (
        metrics.evaluate(support.binary(), rate=rate, cost_miss=3, cost_review=1) for rate in (None, 0.01)
    )
    for key, metric in plain.evaluation.metrics.items():
        assert (plain.metrics[key].value != pytest.approx(restated.metrics[key].value)) == metric.follows_rate, key


def test_a_report_names_a_weak_spot_but_no_ids_or_other_feature_values():
    frame = support.binary(600).assign(
        customer_id=[f"ID-SECRET-{at % 20}" for at in range(600)], town=["Leeds", "SECRET-B"] * 300, pay=777123.25
    )
    frame.loc[frame["town"] == "Leeds", "score"] /= 3
    result = metrics.evaluate(frame, targets=["recall>=0.5 in every customer_id"], where=["customer_id!=ID-SECRET-3"])
    assert "town is Leeds" in result.report.panel.risks[0]
    assert b"SECRET" not in result.report.to_json() and b"777123" not in result.report.to_json()
