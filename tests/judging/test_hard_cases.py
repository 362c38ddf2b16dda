"""Files that gave a wrong Ready, a false risk or a leak."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from sklearn import metrics as sk

from metrics.reading.dataset import Dataset
from metrics.reading.tables.source import Source
from metrics.settings import Settings
from pages.work.workspace import Workspace
from tests import support

STAFF = ["Alice Kimura", "Bob Lee", "Carl Diaz", "Dana Fox", "Eve Ng"]


def labels(accuracy, rows=3000, seed=0):
    """Half a year in order. `accuracy` is given each row's share of the way through it, and its class."""
    random = np.random.default_rng(seed)
    actual = (random.random(rows) < 0.4).astype(int)
    is_right = random.random(rows) < accuracy(np.arange(rows) / rows, actual)
    dates = (np.datetime64("2026-01-01") + np.sort(random.integers(0, 180, rows))).astype(str).astype(object)
    return pd.DataFrame({"date": dates, "actual": actual, "predicted": np.where(is_right, actual, 1 - actual)})


def collapse(share, actual):
    return np.where(share > 0.85, 0.55, 0.95)


def one_bad_group(column, values):
    random = np.random.default_rng(0)
    group, actual = random.choice(values, 2000), random.normal(50, 10, 2000)
    error = random.normal(size=2000) * np.where(group == values[0], 6, 1)
    return pd.DataFrame({"actual": actual, "predicted": actual + error, column: group, "seq": range(2000)})


def saved(result):
    return result.report.to_json().decode()


@pytest.mark.parametrize(("cell", "every"), [("2026-02-30", 3000), ("0000-00-00", 3000), ("unknown", 15)])
def test_stray_cells_among_the_dates_do_not_hide_a_decline(cell, every):
    frame = labels(collapse)
    frame.loc[5::every, "date"] = cell
    assert metrics.evaluate(frame, targets=["accuracy>=80%"]).verdict == "not_ready"


def test_dates_that_cannot_be_read_are_disclosed():
    frame = labels(collapse)
    frame.loc[2700:, "date"] = "2026-31-06"
    assert "“date” could not be read" in " ".join(metrics.evaluate(frame).to_dict()["cautions"])


@pytest.mark.parametrize("seed", range(6))
def test_a_collapse_is_found_in_precision_at_a_production_rate(seed):
    found = metrics.evaluate(labels(collapse, seed=seed), targets=["precision>=8%"], rate="2%")
    assert found.verdict == "not_ready" and found.to_dict()["trend"]["worse"]


def test_a_decline_of_one_class_counts_against_a_target_in_every_class():
    frame = labels(lambda share, actual: np.where((share > 0.85) & (actual == 0), 0.3, 0.97))
    found = metrics.evaluate(frame, targets=["recall>=60% in every class"])
    assert found.verdict == "not_ready"
    assert [(risk["kind"], risk["class"]) for risk in found.to_dict()["risks"]] == [("decline", "0")]


def test_a_class_whose_predictions_are_all_blank_is_not_proven():
    actual = np.repeat(list("abcd"), [300, 300, 300, 100])
    frame = pd.DataFrame({"actual": actual, "predicted": np.where(actual == "d", None, actual)})
    assert metrics.evaluate(frame, targets=["recall>=90% in every class"]).verdict == "not_proven"


def test_many_rows_in_no_segment_that_fall_short_keep_a_target_unproven():
    predicted = np.r_[np.arange(200) % 4 > 0, np.ones(1800), np.zeros(500)].astype(int)
    frame = pd.DataFrame(
        {"actual": [1] * 2000 + [0] * 500, "predicted": predicted, "region": [None] * 200 + ["a", "b"] * 1150}
    )
    verdict = metrics.evaluate(frame, targets=["recall>=80% in every region"]).to_dict()["verdict"]
    assert verdict["status"] == "not_proven" and "in no segment" not in verdict["reason"]


def test_risks_cover_every_output():
    a, b, noise = np.random.default_rng(0).normal(50, 10, (3, 500))
    frame = pd.DataFrame({"actual_a": a, "actual_b": b, "pred_a": a + noise / 50, "pred_b": noise})
    found = metrics.evaluate(frame, actual=["actual_a", "actual_b"], predicted=["pred_a", "pred_b"]).to_dict()
    assert [(risk["kind"], risk["output"]) for risk in found["risks"]] == [("no_better_than_guessing", "pred_b")]


def test_one_large_error_does_not_make_an_excellent_model_a_guess():
    for seed in range(30):
        random = np.random.default_rng(seed)
        actual = random.lognormal(4, 1, 2000)
        frame = pd.DataFrame({"actual": actual, "predicted": actual * random.normal(1, 0.1, 2000)})
        found = metrics.evaluate(frame).to_dict()
        assert found["risks"] == [] and found["metrics"]["r2"]["low"] > -10


def test_copies_are_not_blamed_on_a_column():
    random = np.random.default_rng(0)
    actual = random.normal(50, 10, 400)
    frame = pd.DataFrame(
        {"actual": actual, "predicted": actual + random.normal(size=400), "age": random.integers(18, 85, 400)}
    )
    assert "copies of each other" in metrics.evaluate(pd.concat([frame] * 5)).to_dict()["cautions"][0]


@pytest.mark.parametrize("column", ["agent", "sales_rep", "team_lead", "담당자", "account_holder"])
def test_a_weak_spot_names_nobody_in_a_saved_report_even_if_its_column_was_chosen(column):
    frame = one_bad_group(column, STAFF)
    assert STAFF[0] not in saved(metrics.evaluate(frame)) and f"{column} is #" in saved(metrics.evaluate(frame))
    assert STAFF[0] not in saved(metrics.evaluate(frame, by=column))


def test_things_are_named_and_ids_and_full_names_never():
    assert "carrier is Acme" in saved(metrics.evaluate(one_bad_group("carrier", ["Acme", "Zed", "Quick"])))
    assert "P-881" not in saved(metrics.evaluate(one_bad_group("xq", ["P-881", "P-1", "P-2"]), id="xq,seq"))
    assert STAFF[0] not in saved(metrics.evaluate(one_bad_group("full_name", STAFF), by="full_name"))


def test_a_class_called_all_is_no_total_when_weights_balance_it():
    actual = np.repeat(["ALL", "AML"], [470, 250])
    predicted = np.where(np.arange(720) < 190, "AML", actual)
    weight = np.where(actual == "ALL", 720 / 940, 720 / 500)
    frame = pd.DataFrame({"actual": actual, "predicted": predicted, "sample_weight": weight})
    accuracy = metrics.evaluate(frame, positive="AML").to_dict()["metrics"]["accuracy"]["value"]
    assert accuracy == pytest.approx(sk.accuracy_score(actual, predicted, sample_weight=weight))


def test_segments_speak_of_the_metric_that_was_named():
    frame = labels(lambda share, actual: np.where((share < 0.5) & (actual == 1), 0.5, 0.95)).drop(columns="date")
    frame["region"] = np.repeat(["North", "South"], 1500)
    report = metrics.evaluate(frame, targets=["recall>=80%"], metric="specificity", by="region").report
    lead = next(section for section in report.sections if section.key == "segments").blocks[0].text
    assert "specificity" in lead and "recall" not in lead


def test_a_decline_of_one_class_among_many_is_found():
    random = np.random.default_rng(0)
    actual, day = random.integers(0, 6, 6000), random.integers(0, 180, 6000)
    is_right = random.random(6000) < np.where((actual == 4) & (day > 150), 0.3, 0.95)
    frame = pd.DataFrame({"date": np.datetime64("2026-01-01") + day, "actual": actual})
    frame["predicted"] = np.where(is_right, actual, (actual + 1) % 6)
    found = metrics.evaluate(frame, task="multiclass", targets=["recall>=70% in every class"])
    assert found.verdict == "not_ready" and "4" in [risk.get("class") for risk in found.to_dict()["risks"]]


def test_the_panel_and_the_verdict_agree_on_a_faint_decline():
    random, day = np.random.default_rng(33), np.repeat(np.arange(240), 25)
    actual = random.integers(0, 2, len(day))
    margin = 0.4 + random.normal(0, 0.07, 240)[day] - 0.07 * (day > 180)
    score = np.clip(0.3 + actual * margin + random.normal(0, 0.12, len(day)), 0, 1).round(3)
    frame = pd.DataFrame({"date": np.datetime64("2024-01-01") + day, "actual": actual, "score": score})
    report = metrics.evaluate(frame, targets=["recall>=70%"]).report
    assert report.panel.text("verdict.status") == report.status and not report.panel.risks


def test_a_threshold_is_not_said_to_suit_targets_added_after_it():
    space = Workspace()
    space.open(Dataset([Source.of(support.binary(1500))]), Settings().changed(targets=["recall>=70%"]))
    for changes in ({}, {"goal": "targets", "threshold": None}):
        space.request(**changes)
        space.settle()
    assert space.evaluation.lead.suggestion
    space.request(targets=["recall>=70%", "precision>=99%"])
    space.settle()
    assert space.evaluation.lead.suggestion is None


@pytest.mark.parametrize("values", [["김", "이", "박"], [417, 12, 88]])
def test_a_short_surname_or_a_staff_number_is_not_named_unasked(values):
    (risk,) = metrics.evaluate(one_bad_group("agent", values)).report.panel.risks
    assert "agent is #" in risk


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("handled_by", ["Okafor", "Lind", "Ng"]),
        ("agent", ["mokafor", "blind", "eng"]),
        ("xq", ["maria.okafor", "bo.lindqvist", "al.smith"]),
        ("xq", ["OKAFOR, MARIA", "LIND, ANNA", "NG, EVE"]),
    ],
)
def test_other_ways_of_writing_staff_are_numbered_too(column, names):
    assert "okafor" not in saved(metrics.evaluate(one_bad_group(column, names), by=column)).casefold()


def test_a_column_of_staff_is_still_searched_unasked():
    (risk,) = metrics.evaluate(one_bad_group("handled_by", ["Okafor", "Lind", "Ng"])).report.panel.risks
    assert "handled_by is #" in risk


def test_a_gap_in_one_output_does_not_hide_its_dependent_rows():
    random, store = np.random.default_rng(3), np.arange(1200) % 40
    frame = pd.DataFrame({"store": [f"s{code}" for code in store]})
    for name in ("sales", "profit"):
        frame[f"{name}_actual"] = random.normal(100, 30, 1200)
        frame[f"{name}_pred"] = frame[f"{name}_actual"] + random.normal(0, 4, 40)[store] + random.normal(0, 1, 1200)
    frame.loc[7, "sales_pred"] = np.nan
    assert metrics.evaluate(frame).to_dict()["dependence"]["column"] == "store"


def two_outputs():
    sales, cost = support.regression(600, noise=2), support.regression(600, noise=2, seed=1)
    return pd.DataFrame(
        dict(
            zip(("Sales", "Predicted_Sales", "Cost", "Predicted_Cost"), [*sales.T.values, *cost.T.values], strict=True)
        )
    )


def test_an_output_whose_actual_values_are_constant_or_blank_is_not_dropped():
    assert metrics.evaluate(two_outputs().assign(Cost=0), targets=["mae<=3"]).verdict == "not_ready"
    with pytest.raises(metrics.InputError, match='Every value in "Cost" is missing'):
        metrics.evaluate(two_outputs().assign(Cost=np.nan), targets=["mae<=3"])


def test_the_gaps_of_a_second_output_are_said():
    frame = two_outputs()
    frame.loc[100:, "Predicted_Cost"] = np.nan
    assert "For the output “Predicted_Cost”, 500 rows were skipped." in metrics.evaluate(frame).to_dict()["cautions"]
