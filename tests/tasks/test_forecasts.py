"""What planners ask of a forecast, against hand arithmetic."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics.expressions import Filter
from modelready.metrics.report.wording import Wording

from tests import support


def demand(seed=0, items=60, weeks=20):
    """Half of the items are slow, and sell nothing in most weeks. Fast ones sell 50 times as much, more regularly."""
    random = np.random.default_rng(seed)
    item, week = np.divmod(np.arange(items * weeks), weeks)
    rate = np.where(item % 2, 20, 0.4)
    return pd.DataFrame(
        {
            "date": np.datetime64("2026-01-05") + 7 * week,
            "item": [f"part {number}" for number in item],
            "family": np.where(item % 2, "fast", "slow"),
            "actual": random.poisson(rate),
            "forecast": 1.14 * rate,
        }
    )


def block(result, key):
    return next(b for section in result.report.sections for b in section.blocks if getattr(b, "key", "") == key)


def test_with_zeros_volume_leads_and_segments_are_compared_free_of_scale():
    result = metrics.evaluate(demand(), by="family")
    leading = [card.key for card in result.report.panel.cards if card.headline]
    assert {"wape", "volume_bias"} <= set(leading) and not {"mape", "mean_error"} & set(leading)
    assert "too high" in result.report.panel.text("volume_bias.sentence")
    assert result.report.panel.text("mape.caution") and "As accuracy" not in result.report.panel.text("mape.note")
    assert [(s["value"], s["weak"]) for s in result.to_dict()["segments"]] == [("slow", True), ("fast", False)]


def test_always_zero_is_not_named_the_best_model():
    frame = demand().query("family == 'slow'").assign(zero_forecast=0.0)
    found = metrics.evaluate(frame, predicted=["forecast", "zero_forecast"]).to_dict()
    assert found["best_model"] == "forecast" and "wins_by_too_little" in found["caution_codes"]


@pytest.mark.parametrize("keys", [["month"], ["family", "month"], ["item"], ["date", "family"]])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_totals_equal_a_grouped_sum(keys, is_weighted):
    frame = demand().assign(old_forecast=lambda f: f["forecast"] * 1.2)
    weights = np.arange(len(frame)) % 3 + 1.0 if is_weighted else 1
    scaled = frame.assign(month=frame["date"].dt.month)
    scaled[["actual", "forecast", "old_forecast"]] = frame[["actual", "forecast", "old_forecast"]].mul(weights, axis=0)
    totals = scaled.groupby(keys)[["actual", "forecast", "old_forecast"]].sum()
    frame = frame.assign(sample_weight=weights) if is_weighted else frame
    found = metrics.evaluate(frame, total_by=keys, baseline="old_forecast").to_dict()
    own, today = ((totals[name] - totals["actual"]).abs().mean() for name in ("forecast", "old_forecast"))
    assert found["cases"] == len(totals) and found["metrics"]["mae"]["value"] == pytest.approx(own)
    assert found["baseline"]["metrics"]["mae"]["value"] == pytest.approx(today)


def test_over_time_draws_the_totals_or_one_item_with_its_range():
    frame = demand().eval("p10 = 0.7 * forecast").eval("p90 = 1.3 * forecast")
    result = metrics.evaluate(frame, period="week")
    band, predicted, actual = block(result, "actual_over_time").series
    sums = frame.groupby("date")[["actual", "forecast", "p90"]].sum()
    assert pytest.approx(sums.to_numpy(), rel=1e-4) == np.array([actual.y, predicted.y, band.high]).T
    evaluation = result.evaluation
    [chart] = evaluation.task.over_time(evaluation, Wording.of(evaluation), Filter.equal("item", "part 7"))
    assert chart.series[2].y == frame.query("item == 'part 7'")["actual"].tolist()


@pytest.mark.parametrize("column", ["horizon", "cutoff"])
def test_error_by_horizon(column):
    frame = demand().query("family == 'fast'").copy()
    steps = (frame["date"] - frame["date"].min()).dt.days // 7 % 4 + 1
    frame["forecast"] = frame["actual"] + 0.5 * steps
    frame[column] = steps if column == "horizon" else frame["date"] - pd.to_timedelta(7 * steps, "D")
    found = metrics.evaluate(frame).to_dict()["horizons"]
    assert [(row["horizon"], row["mae"]) for row in found] == [("1", 0.5), ("2", 1), ("3", 1.5), ("4", 2)]


@pytest.mark.parametrize(
    ("lower", "upper", "options", "promised"),
    [
        ("p10", "p90", {}, "80"),
        ("forecast-lo-95", "forecast-hi-95", {}, "95"),
        ("q0.05", "q0.95", {}, "90"),
        ("floor", "roof", {"lower": "floor", "upper": "roof", "level": "99%"}, "99"),
    ],
)
def test_ranges_are_found_and_held_to_their_promise(lower, upper, options, promised):
    actual = np.arange(400.0) + 100
    forecast = actual + np.tile([-1, 2, 5, -5], 100)
    frame = pd.DataFrame({"actual": actual, "forecast": forecast, lower: forecast - 2, upper: forecast + 2})
    found = metrics.evaluate(frame, **options).to_dict()
    assert [found["metrics"][key]["value"] for key in ("coverage", "interval_width")] == [0.5, 4]
    assert [(risk["kind"], risk["against"]) for risk in found["risks"]] == [("narrow_ranges", int(promised) / 100)]


def test_a_days_low_and_high_or_a_specification_is_no_range():
    frame = demand()
    for more in ({"low": frame["forecast"] - 1, "high": frame["forecast"] + 1}, {"lower_limit": 0, "upper_limit": 50}):
        assert "coverage" not in metrics.evaluate(frame.assign(**more)).metrics


def test_each_output_has_its_own_tolerance_and_targets():
    sales = np.arange(1000.0, 1400)
    frame = pd.DataFrame(
        {"Sales": sales, "Predicted_Sales": sales + 40, "Profit": sales / 9, "Predicted_Profit": sales / 9 + 3}
    )

    def verdict(*targets, **margins):
        return metrics.evaluate(frame, targets=targets, output_tolerances=margins).verdict

    assert verdict("within_tolerance>=90%", Sales="50", Profit="4") == "ready"
    assert verdict("within_tolerance>=90%", Sales="50", Profit="2") == "not_ready"
    assert verdict("mae<=50 for Sales", "mae<=4 for Profit") == "ready"
    assert verdict("mae<=50 for Profit", "mae<=4 for Sales") == "not_ready"
    with pytest.raises(metrics.InputError, match="no output"):
        verdict("mae<=1 for Tax")


def test_the_weak_spot_is_the_class_that_is_worst_for_its_size():
    assert metrics.evaluate(support.SAMPLES / "demand.csv").to_dict()["risks"][0]["rule"] == "family is sensors"


def test_a_weak_segment_is_set_against_all_other_rows_together():
    frame = pd.read_csv(support.SAMPLES / "demand.csv")
    others, [risk] = frame.query("family != 'sensors'"), metrics.evaluate(frame, by="family").to_dict()["risks"]
    assert risk["against"] == pytest.approx(
        (others["forecast"] - others["actual"]).abs().sum() / others["actual"].sum()
    )


def test_totals_with_large_gaps_are_skipped_and_can_hold_back_a_pass():
    frame = demand().query("family == 'fast'").reset_index(drop=True)
    frame.loc[frame.index < 400, "forecast"] = np.nan
    found = metrics.evaluate(
        frame, total_by=["item", "week"], tolerance=20, targets=["within_tolerance>=80%"]
    ).to_dict()
    assert (found["rows"], found["verdict"]["targets"][0]["cause"]) == ({"used": 200, "skipped": 400}, "skipped_rows")
    with pytest.raises(metrics.InputError, match='Every total of "planner"'):
        metrics.evaluate(demand().assign(planner=[np.nan, 1, 2, 3] * 300), total_by="item", baseline="planner")


def test_the_last_period_of_totals_is_the_total_before():
    totals = demand().assign(month=lambda f: f["date"].dt.month).groupby(["item", "month"])["actual"].sum()
    found = metrics.evaluate(demand(), total_by=["item", "month"], baseline="last-period").to_dict()
    assert found["baseline"]["metrics"]["mae"]["value"] == pytest.approx(totals.groupby("item").diff().abs().mean())


def test_a_gap_in_one_output_changes_no_total_of_another():
    sales = np.arange(1000.0, 1400)
    frame = pd.DataFrame(
        {"Sales": sales, "Predicted_Sales": sales + 2, "Units": sales / 9, "Predicted_Units": sales / 8}
    )
    frame = frame.assign(region=list("abcd") * 100, Units=frame["Units"].mask(frame.index % 41 == 0))
    assert metrics.evaluate(frame, total_by="region").metrics["mae"].value == 200


def test_runs_that_forecast_the_same_date_are_added_up_apart():
    runs = pd.concat(
        [demand().assign(cutoff=day, forecast=lambda f: f["actual"] + 0.5) for day in ("2025-11-03", "2025-12-01")]
    )
    assert metrics.evaluate(runs, total_by="date").metrics["mae"].value == 60 * 0.5


def test_the_range_of_wape_allows_for_an_unsure_volume():
    random, missed = np.random.default_rng(5), 0

    def demand(rows):
        level = random.lognormal(-1, 1, rows)
        return random.poisson(level) * 1.0, level

    truth = metrics.wape(*demand(1_000_000))
    for _ in range(500):
        missed += metrics.measure(*demand(100))["wape"].high < truth
    assert missed <= 17


@pytest.mark.parametrize("form", ["horizon", "days", "text", "cutoff"])
def test_the_last_period_is_one_that_was_known(form):
    """Sales rise by 10 a week, so the naive forecast is 10 too low for each week ahead."""
    item, week, ahead = np.indices((3, 20, 2)).reshape(3, -1)
    ahead, dates = 2 + 2 * ahead, np.datetime64("2026-01-05") + 7 * week
    run = {
        "horizon": {"horizon": ahead},
        "days": {"horizon_days": 7 * ahead},
        "text": {"horizon": [f"t+{steps}" for steps in ahead]},
        "cutoff": {"cutoff": dates - 7 * ahead},
    }[form]
    actual = 100.0 * item + 10 * week
    frame = pd.DataFrame({"sku": item, "date": dates, **run, "actual": actual, "forecast": actual + 0.5})
    found = metrics.evaluate(frame, baseline="last-period").to_dict()["baseline"]["metrics"]["mae"]["value"]
    assert found == pytest.approx((18 * 20 + 16 * 40) / 34)


@pytest.mark.parametrize(
    ("column", "cells", "weeks"),
    [("horizon", [8, 8], 8), ("horizon", ["7 weeks"] * 2, 7), ("lead", ["336h"] * 2, 2), ("lag", [9, 20], 1)],
)
def test_a_horizon_has_its_own_unit_and_a_feature_is_none(column, cells, weeks):
    week = np.arange(40)
    frame = pd.DataFrame({"date": np.datetime64("2026-01-05") + 7 * week, column: cells * 20, "actual": 10.0 * week})
    found = metrics.evaluate(frame.assign(forecast=10 * week + 0.5), baseline="last-period").to_dict()
    assert found["baseline"]["metrics"]["mae"]["value"] == 10 * weeks


def test_messages_name_the_cause_in_a_forecast():
    frame = support.regression(300).assign(store=np.arange(300) % 3, family=np.arange(300) % 20)
    with pytest.raises(metrics.InputError, match="differs within a total"):
        metrics.evaluate(frame, total_by="family", by="store")
    with pytest.raises(metrics.InputError, match="volume_bias"):
        metrics.evaluate(frame, targets="bias<=2%")
    two = frame.assign(units=frame["actual"] / 3, units_pred=frame["predicted"] / 3)
    two = two.rename(columns={"actual": "sales", "predicted": "sales_pred"})
    with pytest.raises(metrics.InputError, match="one output at a time"):
        metrics.evaluate([two, two])


def test_two_cautions_of_one_kind_both_reach_the_json():
    frame = support.regression(500)
    frame.loc[:4, "actual"], frame.loc[5:9, "predicted"] = -99999, 99999
    assert metrics.evaluate(frame).to_dict()["caution_codes"].count("placeholder") == 2
