import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics import export
from scipy.special import expit
from sklearn import metrics as sk

from tests import support
from tests.export.test_formats import squeezed, text_of

START = np.datetime64("2026-01-01")


def year(fall=lambda day: 0 * day, weak=0.0, rows=12_000, seed=0):
    """Recall is 65% at 0.5, until it falls or the region is South."""
    random = np.random.default_rng(seed)
    day, region, actual = (
        random.integers(0, 365, rows),
        random.choice(["North", "South"], rows),
        random.random(rows) < 0.2,
    )
    margin = np.where(actual, 0.4 - fall(day) - weak * (region == "South"), -1.5)
    score = expit(margin + random.normal(size=rows))
    return pd.DataFrame(
        {
            "date": START + day,
            "plan": random.choice(["a", "b"], rows),
            "region": region,
            "actual": actual,
            "score": score,
        }
    )


def kinds(frame, **options):
    return [risk["kind"] for risk in metrics.evaluate(frame, **options).to_dict()["risks"]]


@pytest.mark.parametrize(
    ("fall", "since"),
    [
        (lambda day: 1.5 * (day >= 334), "2026-12"),
        (lambda day: 1.5 * (day >= 304), "2026-11"),
        (lambda day: 0.6 * (day >= 212), "2026-08"),
        (lambda day: 0.8 * (day >= 31), "2026-02"),
        (lambda day: day / 365, None),
    ],
)
def test_a_decline_of_any_length_is_found_and_is_not_taken_for_dependence(fall, since):
    found = metrics.evaluate(year(fall, weak=0.6), by="region").to_dict()
    assert [risk["kind"] for risk in found["risks"]] == ["decline", "weak_segment"]
    assert found["trend"]["worse"] and since in (None, found["trend"]["recent"]["start"])
    assert [segment["value"] for segment in found["segments"] if segment["weak"]] == ["South"]
    assert found["metrics"]["recall"]["high"] - found["metrics"]["recall"]["low"] < 0.06


def test_nothing_planted_no_risk():
    assert kinds(year(), targets=["recall>=0.5", "precision>=0.5"], by="plan") == []
    assert kinds(year(lambda day: -day / 365)) == []


def test_after_a_decline_the_recent_stretch_must_hold():
    frame = year(lambda day: 1.5 * (day >= 304))
    found = metrics.evaluate(frame, targets=["recall>=0.5"]).to_dict()
    [check], late = found["verdict"]["targets"], frame[frame["date"] >= "2026-11-01"]
    assert found["metrics"]["recall"]["low"] > 0.5
    assert (found["verdict"]["status"], check["since"], check["more_rows"]) == ("not_ready", "2026-11", None)
    assert check["value"] == pytest.approx(sk.recall_score(late["actual"], late["score"] >= 0.5))
    assert metrics.evaluate(frame, targets=["recall>=0.05"]).verdict == "ready"
    assert metrics.evaluate(frame, targets=["recall>=0.5"], goal="targets").evaluation.at < 0.3


def test_week_numbers_are_time_in_a_file_that_runs_in_their_order():
    frame = year(lambda day: 1.5 * (day >= 308)).sort_values("date")
    frame = frame.assign(week=(frame.pop("date") - START).dt.days // 7 + 1)
    assert "since week 45" in metrics.evaluate(frame).to_dict()["risks"][0]["text"]
    shuffled = frame.sample(frac=1, random_state=0)
    assert metrics.evaluate(shuffled, targets=["recall>=0.53"]).verdict == "not_proven"
    assert metrics.evaluate(shuffled, targets=["recall>=0.53"], time="week").verdict == "not_ready"


def test_segments_leads_with_the_worst_finding_of_any_column():
    for options in ({}, {"by": ["plan", "region"]}):
        [section] = [s for s in metrics.evaluate(year(weak=0.6), **options).report.sections if s.key == "segments"]
        assert "region is South" in section.finding


@pytest.mark.parametrize("kind", export.FORMATS)
def test_nobody_sees_ready_without_its_risks(kind):
    result = metrics.evaluate(year(weak=0.6), targets=["recall>=0.4"], cost_miss=1, cost_false_alarm=50)
    risks, text = result.to_dict()["risks"], squeezed(text_of(kind, export.render(result.report, kind)))
    assert (result.verdict, [risk["kind"] for risk in risks]) == ("ready", ["loses_money", "weak_segment"])
    assert result.report.key_figure.endswith("2 risks")
    first = text if kind == "md" else text[: text.index("Whatwasmeasured" if kind == "pptx" else "Theevidence")]
    for place, risk in enumerate(risks):
        assert squeezed(risk["text"] if kind == "md" else result.report.panel.text(f"risk{place}.short")) in first
        assert squeezed(risk["text"]) in squeezed(str(result))


def test_a_model_no_better_than_guessing_and_a_class_never_found():
    assert kinds(support.binary(gap=0), targets=["recall>=0.3"]) == ["no_better_than_guessing"]
    assert kinds(support.binary(), threshold=1) == ["missed_class"]
    frame = pd.DataFrame({"actual": list("abc") * 100, "predicted": list("abb") * 100})
    [risk] = metrics.evaluate(frame).to_dict()["risks"]
    assert (risk["kind"], risk["class"], risk["value"]) == ("missed_class", "c", 0)


@pytest.mark.parametrize("column", ["surname", "full_name", "MRN", "customerid", "patient", "성명"])
def test_a_risk_that_nobody_asked_for_names_no_person(column):
    frame = year(weak=0.6).drop(columns="plan")
    frame[column] = frame.pop("region").map({"North": "Smith", "South": "Jones"})
    assert b"Jones" not in metrics.evaluate(frame).report.to_json()


def test_nor_a_small_group():
    frame = support.regression(2000, noise=1).assign(town=["tiny"] * 25 + ["a", "b", "c", "d", "e"] * 395)
    frame.loc[:24, "predicted"] += 50
    assert b"tiny" not in metrics.evaluate(frame).report.to_json()


def test_models_are_compared_on_the_metric_that_is_named():
    random, frame = np.random.default_rng(0), support.regression(3000)[["actual"]]
    spiky = random.normal(0, 1, 3000) * np.where(random.random(3000) < 0.05, 40, 1)
    frame = frame.assign(pred_spiky=frame["actual"] + spiky, pred_steady=frame["actual"] + random.normal(-1, 4, 3000))
    named = ({}, {"targets": ["rmse<=6"]}, {"metric": "mse"}, {"targets": ["mean_error<=1"]})
    best = [metrics.evaluate(frame, **options).to_dict()["best_model"] for options in named]
    assert best == ["pred_spiky", "pred_steady", "pred_steady", "pred_spiky"]


@pytest.mark.parametrize(
    "fall",
    [
        lambda day: 1.5 * ((day >= 334) | (day // 30 == 4)),
        lambda day: 1.5 * ((day >= 304) | (day < 59)),
        lambda day: 2.5 * (day >= 357),
    ],
    ids=["after a bad month", "after a bad start", "in the last week"],
)
def test_a_late_collapse_is_neither_hidden_nor_diluted(fall):
    found = metrics.evaluate(year(fall), targets=["recall>=40%"]).to_dict()
    assert (found["verdict"]["status"], found["risks"][0]["kind"]) == ("not_ready", "decline")


def test_months_written_as_numbers_are_time():
    frame = year(lambda day: 1.5 * (day >= 304))
    assert kinds(frame.assign(year_month=frame.pop("date").dt.strftime("%Y%m").astype(int))) == ["decline"]


def test_full_names_stay_out_of_a_report_under_any_heading():
    frame = year(lambda day: 0, weak=1.0)
    frame["source"] = frame.pop("region").map({"North": "Bo Lindqvist", "South": "Ada Okoro"})
    report = metrics.evaluate(frame).report
    assert report.panel.risks and "Okoro" not in str(report)


def test_over_time_never_denies_a_listed_decline_and_no_week_is_less_sure_than_the_whole_allows():
    targets = ["within_tolerance>=75%", "mae<=4"]
    result = metrics.evaluate(support.SAMPLES / "delivery.csv", tolerance=9.1, targets=targets)
    found = result.to_dict()
    [decline] = (risk for risk in found["risks"] if risk["kind"] == "decline")
    assert not found["trend"]["worse"] and decline["text"] in (section.finding for section in result.report.sections)
    assert min(period["low"] for period in found["trend"]["periods"]) > 0.75
