"""A model against the one in use today."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics import export
from modelready.metrics.reading.tables.source import Source
from modelready.metrics.settings import Settings
from scipy.special import expit, logit
from sklearn import metrics as sk

from tests import support

RANDOM = np.random.default_rng(11)
NEW = support.binary(1500, gap=2.4)
BINARY = NEW.assign(
    xq=expit(logit(NEW["score"]) + RANDOM.normal(0, 1.2, 1500)).round(4),
    plan=RANDOM.choice(["a", "b"], 1500),
    amount=RANDOM.lognormal(3, 0.5, 1500),
)
AMOUNTS = support.regression(1500).assign(planner=lambda f: f["predicted"] + RANDOM.normal(60, 300, 1500))
MANY = support.multiclass(900)
LABELS = pd.DataFrame({"actual": MANY["actual"], "predicted": MANY.iloc[:, 1:].idxmax(axis=1).str[5:]})
LABELS["rule"] = LABELS["predicted"].where(RANDOM.random(900) < 0.7, "cat")
CASES = {
    "binary": (BINARY, {"baseline": "xq", "threshold": 0.4, "cost_false_alarm": 9, "amount": "amount"}),
    "weighted": (
        BINARY.assign(sample_weight=RANDOM.integers(1, 6, 1500)),
        {"baseline": "xq", "model_thresholds": {"xq": 0.6}},
    ),
    "regression": (AMOUNTS, {"baseline": "planner", "tolerance": 400}),
    "multiclass": (LABELS, {"baseline": "rule"}),
}


@pytest.mark.parametrize("kind", CASES)
def test_paired_ranges_agree_with_a_bootstrap(kind):
    frame, options = CASES[kind]
    result = metrics.evaluate(frame, **options)
    found, (new, old) = result.to_dict()["baseline"]["metrics"], result.evaluation.models.values()
    keys = [key for key, item in found.items() if item["low"] is not None and new.metrics[key].better != "zero"]
    draws = []
    for rows in np.random.default_rng(0).integers(0, len(frame), (250, len(frame))):
        samples = [(model.sample.take(rows), model.conditions) for model in (new, old)]
        draws.append(
            [np.subtract(*(new.metrics[key].estimate(*each, inflation=1.0).value for each in samples)) for key in keys]
        )
    widths = np.array([found[key]["high"] - found[key]["low"] for key in keys]) / (2 * 1.96 * np.std(draws, axis=0))
    assert (
        len(keys) > 5 and {key: width for key, width in zip(keys, widths, strict=True) if not 0.85 < width < 1.45} == {}
    )


def test_differences_and_switches_are_those_of_scikit_learn_and_of_counting():
    result, y = (
        metrics.evaluate(BINARY, baseline="xq", threshold=0.4, cost_miss=10, cost_false_alarm=1),
        BINARY["actual"],
    )
    new, old, found = BINARY["score"] >= 0.4, BINARY["xq"] >= 0.4, result.to_dict()["baseline"]["metrics"]
    assert found["precision"]["difference"] == pytest.approx(sk.precision_score(y, new) - sk.precision_score(y, old))
    costs = [10 * (y & ~flags).sum() + (flags & ~(y == 1)).sum() for flags in (old, new)]
    assert found["saving"]["difference"] == pytest.approx(costs[0] - costs[1])
    assert (
        f"{(y & new & ~old).sum()} positive cases newly caught and {(y & old & ~new).sum()} newly missed"
        in result.report.panel.text("switch")
    )
    assert "against today" in result.report.panel.text("money")
    assert all(export.render(result.report, kind) for kind in export.FORMATS)


@pytest.mark.parametrize(
    ("frame", "options", "option"),
    [
        (
            BINARY,
            {
                "baseline": "xq",
                "model_thresholds": {"xq": 0.5},
                "targets": ["recall>=baseline-2% in every plan", "precision>=baseline in every class"],
            },
            "threshold",
        ),
        (AMOUNTS, {"baseline": "planner", "tolerance": 400, "targets": ["within_tolerance>=baseline+5%"]}, "tolerance"),
    ],
)
def test_every_frame_equals_a_fresh_evaluation(frame, options, option):
    panel = metrics.evaluate(frame, **options).report.panel
    assert any(panel.slider.ready) and not all(panel.slider.ready)
    for stop in range(3, len(panel.slider.stops), 37):
        fresh = metrics.evaluate(frame, **options | {option: panel.slider.stops[stop]}).report.panel
        assert {slot: texts[min(stop, len(texts) - 1)] for slot, texts in panel.slots.items()} == {
            slot: fresh.text(slot) for slot in panel.slots
        }


@pytest.mark.parametrize(
    ("target", "status"),
    [
        ("mae<=baseline", "ready"),
        ("mae<=0.9*baseline", "ready"),
        ("mae<=0.5*baseline", "not_ready"),
        ("mae<=baseline-500", "not_ready"),
        ("mean_error<=baseline+50", "ready"),
    ],
)
def test_relative_targets(target, status):
    assert metrics.evaluate(AMOUNTS, baseline="planner", targets=[target]).verdict == status


def test_a_relative_target_needs_a_baseline_and_the_baseline_is_never_judged():
    with pytest.raises(metrics.InputError, match="baseline"):
        metrics.evaluate(AMOUNTS, targets=["mae<=baseline"])
    assert (
        metrics.evaluate(AMOUNTS.rename(columns={"planner": "b_pred"}), baseline="predicted").evaluation.name
        == "b_pred"
    )


def test_a_column_a_file_and_a_model_of_a_long_file_agree(tmp_path):
    new, old = (
        BINARY[["actual", name]].set_axis(["actual", "score"], axis=1).assign(id=range(1500))
        for name in ("score", "xq")
    )
    old[::-1].to_csv(tmp_path / "old.csv", index=False)
    long = pd.concat([old.assign(model="old"), new.assign(model="new")])
    results = [
        metrics.evaluate(BINARY, baseline="xq"),
        metrics.evaluate(new, baseline=tmp_path / "old.csv"),
        metrics.evaluate(long, model_column="model", baseline="old"),
    ]
    first, *others = (result.to_dict()["baseline"]["metrics"]["roc_auc"] for result in results)
    assert others == [pytest.approx(first)] * 2


def test_the_last_period_is_each_items_own():
    frame = support.regression(60).assign(
        item=["a", "b", "c"] * 20, date=np.repeat(pd.date_range("2026-01-01", periods=20), 3)
    )
    found = metrics.evaluate(frame.sample(frac=1, random_state=0), baseline="last-period").to_dict()
    assert found["rows"] == {"used": 57, "skipped": 0}
    assert found["baseline"]["metrics"]["mae"]["value"] == pytest.approx(frame["actual"].diff(3).abs().mean())


def worse(frame, **options):
    return [
        risk for risk in metrics.evaluate(frame, **options).to_dict()["risks"] if risk["kind"] == "worse_than_baseline"
    ]


def test_worse_than_today_is_a_risk_overall_in_a_segment_or_in_a_class():
    assert worse(BINARY, baseline="xq") == []
    assert worse(BINARY, baseline="score", predicted="xq")[0]["metric"] in ("roc_auc", "recall")
    area = np.where(np.arange(1500) < 100, "north", "south")
    frame = AMOUNTS.assign(area=area, predicted=AMOUNTS["predicted"] + 500 * (area == "north"))
    assert [risk["segment"] for risk in worse(frame, baseline="planner")] == ["north"]
    assert [risk["class"] for risk in worse(LABELS, baseline="rule")] == ["cat"]


@pytest.mark.parametrize("predicted", [None, "score", ["score", "rule"]])
def test_a_rules_labels_are_a_baseline_and_not_the_models_own_decisions(predicted):
    frame = NEW.assign(rule=(BINARY["xq"] >= 0.7) * 1)
    found = metrics.evaluate(frame, predicted=predicted, baseline="rule").to_dict()
    assert found["threshold"] == 0.5
    assert found["baseline"]["metrics"]["recall"]["value"] == pytest.approx(
        sk.recall_score(NEW["actual"], frame["rule"])
    )


def test_todays_threshold_is_stated_and_flagged_if_it_was_assumed():
    assumed, given = (
        " ".join(str(metrics.evaluate(BINARY, baseline="xq", threshold=0.8, model_thresholds=own)).split())
        for own in (None, {"xq": 0.5})
    )
    assert "today: xq at 0.8" in assumed and "is taken to run at a threshold of 0.8" in assumed
    assert "today: xq at 0.5" in given and "is taken to run" not in given


def test_a_relative_target_states_both_figures():
    report = metrics.evaluate(AMOUNTS, baseline="planner", targets=["mae<=0.8*baseline"]).report
    own, theirs = (sk.mean_absolute_error(AMOUNTS["actual"], AMOUNTS[name]) for name in ("predicted", "planner"))
    assert report.key_figure.startswith(f"Average error {own:.0f} (today {theirs:.0f})")
    assert f"MAE is {own:.0f}, and today's is {theirs:.0f}" in report.panel.text("verdict.reason")


@pytest.mark.parametrize(
    ("old", "cause"),
    [(850 - 550 * BINARY["xq"], "runs the other way"), (np.where(BINARY["xq"] > 0.5, "yes", None), "and blanks")],
)
def test_a_baseline_that_would_be_misread_is_refused(old, cause):
    with pytest.raises(metrics.InputError, match=cause):
        metrics.evaluate(NEW.assign(old=old), baseline="old")


def _with_gaps(form, frame, old, lacking):
    """The baseline without some rows: as a column, a file of its own, or a model of a long file."""
    frame = frame.assign(id=[f"c{row}" for row in range(len(frame))])
    new = frame.drop(columns=old)
    theirs = new.assign(**{new.columns[1]: frame[old]})[~lacking]
    if form == "column":
        return frame.assign(old=frame[old].mask(lacking)).drop(columns=old), {}
    if form == "file":
        return [Source(f"{n}.csv", f.to_csv(index=False).encode()) for n, f in (("old", theirs), ("new", new))], {}
    return pd.concat([theirs.assign(model="old"), new.assign(model="new")]), {"model_column": "model"}


@pytest.mark.parametrize("form", ["column", "file", "long"])
def test_gaps_in_the_baseline_change_none_of_the_models_own_figures(form):
    errors = (AMOUNTS["predicted"] - AMOUNTS["actual"]).abs()
    data, options = _with_gaps(form, AMOUNTS, "planner", lacking := errors > 400)
    result = metrics.evaluate(data, baseline="old", targets=["mae<=250", "mae<=0.7*baseline"], **options)
    found, shared = result.to_dict(), AMOUNTS[~lacking]
    assert found["metrics"]["mae"]["value"] == pytest.approx(errors.mean())
    assert found["rows"] == {"used": 1500, "skipped": 0}
    assert [target["cause"] for target in found["verdict"]["targets"]] == ["missed", "skipped_rows"]
    new, old = (sk.mean_absolute_error(shared["actual"], shared[name]) for name in ("predicted", "planner"))
    assert found["baseline"]["metrics"]["mae"]["difference"] == pytest.approx(new - old)
    assert found["comparisons"][0]["difference"] == pytest.approx(new - old)
    assert f"no prediction for {lacking.sum()} rows" in " ".join(result.report.panel.cautions)


@pytest.mark.parametrize("form", ["column", "file", "long"])
@pytest.mark.parametrize("kind", ["binary", "multiclass"])
def test_gaps_in_the_baseline_at_random_block_nothing(form, kind):
    frame, old, target = (BINARY, "xq", "recall") if kind == "binary" else (LABELS, "rule", "accuracy")
    frame = frame.assign(plan=RANDOM.choice(["a", "b"], len(frame)))
    data, options = _with_gaps(form, frame, old, np.arange(len(frame)) % 4 == 0)
    targets = [f"{target}>=60%", f"{target}>=baseline-5% in every plan", "recall>=baseline-45% in every class"]
    result = metrics.evaluate(data, baseline="old", targets=targets, **options)
    assert support.values(result) == support.values(metrics.evaluate(frame.drop(columns=old)))
    assert result.report.status == "ready"


def test_a_segment_or_class_that_the_baseline_lacks_is_unproven():
    frame = AMOUNTS.assign(site=["a", "b", "c"] * 500, planner=AMOUNTS["planner"] + 900)
    frame.loc[frame["site"] == "c", "planner"] = np.nan
    labels = LABELS.assign(predicted=LABELS["actual"], rule=LABELS["rule"].mask(LABELS["actual"] == "dog"))
    for data, old, target, part in (
        (frame, "planner", "mae<=baseline in every site", "c"),
        (labels, "rule", "recall>=baseline-20% in every class", "dog"),
    ):
        [check] = metrics.evaluate(data, baseline=old, targets=[target]).report.result["verdict"]["targets"]
        assert (check["cause"], check["segment"]) == ("undefined", part)


def test_a_file_of_todays_predictions_may_name_its_column_like_itself():
    frame = AMOUNTS.assign(id=[f"c{row}" for row in range(1500)])
    files = {
        "new": frame.drop(columns="planner"),
        "rf": frame.drop(columns="predicted").rename(columns={"planner": "rf"}),
    }
    found = metrics.evaluate(
        [Source(f"{n}.csv", f.to_csv(index=False).encode()) for n, f in files.items()], baseline="rf"
    )
    today = found.to_dict()["baseline"]["metrics"]["mae"]["value"]
    assert today == pytest.approx(sk.mean_absolute_error(frame["actual"], frame["planner"]))


def test_labels_can_be_the_baseline_of_probabilities():
    report = metrics.evaluate(MANY.assign(rule=LABELS["rule"]), baseline="rule", targets=["automated>=50%"]).report
    assert report.result["baseline"]["metrics"]["automated"]["difference"] is None and report.status == "ready"


def test_a_difference_of_shares_stays_within_what_is_possible():
    frame = support.binary(40, rate=0.1).assign(old=support.binary(40, rate=0.1, gap=1)["score"] ** 2)
    found = metrics.evaluate(pd.concat([frame] * 5), baseline="old").to_dict()["baseline"]["metrics"]
    assert all(-1 <= found[key]["low"] <= found[key]["high"] <= 1 for key in ("average_precision", "recall", "roc_auc"))


def test_todays_threshold_is_kept_for_the_next_file():
    settings = Settings().changed(baseline="old", model_thresholds={"old": 0.8, "rival": 0.3}, threshold=0.37)
    assert settings.for_another_file().to_builtins()["model_thresholds"] == ["old=0.8"]


def test_a_baseline_file_needs_no_weights_of_its_own(tmp_path):
    new = support.binary(600).assign(id=np.arange(600), w=1 + np.arange(600) % 4)
    old = new[["id", "actual"]].assign(score=new["score"] ** 2)
    old.to_csv(tmp_path / "old.csv", index=False)
    found = metrics.evaluate(new, baseline=tmp_path / "old.csv", weight="w").to_dict()["baseline"]["metrics"]
    positives = new["actual"] == 1
    expected = np.average(old["score"][positives] >= 0.5, weights=new["w"][positives])
    assert found["recall"]["value"] == pytest.approx(expected)
