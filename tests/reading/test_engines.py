"""Frames of other libraries, and data past the limit, which is sampled where it is."""

import shutil

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from modelready import metrics
from modelready.metrics import export
from modelready.metrics.reading import engines
from modelready.metrics.reading.tables import limits
from sklearn import metrics as reference

from tests import support

ROWS = 120_000


@pytest.fixture(scope="module")
def spark():
    if not shutil.which("java"):
        pytest.skip("no Java, which Spark needs")
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        options = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.shuffle.partitions": "2"}
        session = SparkSession.builder.master("local[2]").config(map=options).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(params=["duckdb", "polars", "spark"])
def held(request, tmp_path):
    """Hands a pandas frame to an engine."""

    def hold(frame):
        frame.to_parquet(path := str(tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet"), coerce_timestamps="us")
        if request.param == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return {"duckdb": duckdb.read_parquet, "polars": pl.scan_parquet}[request.param](path)

    return hold


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 50_000)
    monkeypatch.setattr(engines, "ROWS", 4_000)


def payments(seed=0):
    """Sorted by class, with few positives, and one tiny region in which the model fails."""
    random = np.random.default_rng(seed)
    is_fraud, place = np.arange(ROWS) >= ROWS - 600, np.arange(ROWS)
    region = np.where(place % 10 + (place < ROWS - 1000) == 0, "isles", np.array(["north", "south"])[place % 2])
    signal = np.where(region == "isles", 0, 2.5) * is_fraud - 2
    return pd.DataFrame(
        {
            "label": np.where(is_fraud, "fraud", "fine"),
            "score": 1 / (1 + np.exp(-signal - random.normal(size=ROWS))),
            "old_score": 1 / (1 + np.exp(2 - is_fraud - random.normal(size=ROWS))),
            "region": region,
            "date": pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(0, 365, ROWS), "D"),
        }
    )


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda frame: pa.table(frame).to_reader()])
def test_frames_in_memory_give_the_result_of_pandas(convert):
    frame = support.binary().assign(kind=lambda f: pd.Categorical(np.where(f.index % 3, "web", "shop")))
    assert metrics.evaluate(convert(frame), by="kind").to_dict() == metrics.evaluate(frame, by="kind").to_dict()


def test_an_engines_frame_under_the_limit_is_used_whole(held):
    frame = payments().iloc[-3000:]
    assert metrics.evaluate(held(frame)).to_dict() == metrics.evaluate(frame).to_dict()


def test_a_sample_keeps_the_rare_class_the_tiny_segment_the_dates_and_the_baseline(held, low_limit):
    frame, options = payments(), {"baseline": "old_score", "targets": "recall>=40% in every region"}
    result = metrics.evaluate(data := held(frame), **options)
    found, is_fraud = result.to_dict(), frame["label"] == "fraud"
    assert found["reading"]["sampled_from"] == ROWS and found["rows"]["used"] < 12_000
    assert found["metrics"]["recall"]["value"] == pytest.approx((frame["score"] >= 0.5)[is_fraud].mean())
    assert found["baseline"]["metrics"]["recall"]["value"] == pytest.approx(
        (frame["old_score"] >= 0.5)[is_fraud].mean()
    )
    auc = result.metrics["roc_auc"]
    assert auc.low < reference.roc_auc_score(is_fraud, frame["score"]) < auc.high
    assert sum(found["confusion"].values()) == pytest.approx(ROWS, rel=0.05)
    assert (result.verdict, found["verdict"]["targets"][0]["segment"]) == ("not_ready", "isles")
    assert len(found["trend"]["periods"]) == 12 and "of 120,000 rows at random" in str(result)
    assert "from 120,000 rows" in export.render(result.report, "md").decode()
    assert "weight" not in result.evaluation.pinned_settings().given
    assert metrics.evaluate(data, **options).to_dict() == found


def test_a_sample_keeps_the_huge_errors_and_the_heavy_rows(held, low_limit):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"actual": random.normal(100, 30, ROWS), "sample_weight": 1.0})
    frame["predicted"] = frame["actual"] + random.normal(size=ROWS)
    frame.loc[[7, 70_000], "predicted"] += [900, 2000]
    frame.loc[[9, 90_000], "sample_weight"] = 5000.0
    frame.loc[:999, "actual"] = frame["actual"].where(frame.index % 2 == 1, np.nan)
    found, known = metrics.evaluate(held(frame)).metrics, frame.dropna()
    pair = known["actual"], known["predicted"]
    assert found["max_error"].value == reference.max_error(*pair)
    exact = reference.root_mean_squared_error(*pair, sample_weight=known["sample_weight"])
    assert found["rmse"].value == pytest.approx(exact, rel=0.03)


def test_a_sample_keeps_the_tiny_actual_values_that_drive_a_percentage_error(held, low_limit):
    random = np.random.default_rng(3)
    actual = np.where(np.arange(ROWS) % 5000, random.normal(100, 10, ROWS), 0.02)
    frame = pd.DataFrame({"actual": actual, "model.prediction": actual + random.normal(0, 5, ROWS)})
    found = metrics.evaluate(held(frame)).metrics["mape"].value
    assert found == pytest.approx(reference.mean_absolute_percentage_error(*frame.T.to_numpy()), rel=0.03)


def test_ranges_from_samples_hold_the_figure_of_all_rows(low_limit):
    held_by_range = []
    for seed in range(12):
        frame = payments(seed)[["label", "score"]]
        found = metrics.evaluate(pl.from_pandas(frame)).metrics
        exact = metrics.measure(frame["label"] == "fraud", frame["score"])
        held_by_range += [found[k].low <= exact[k].value <= found[k].high for k in ("precision", "fpr", "f1", "brier")]
    assert np.mean(held_by_range) >= 0.93


def test_the_rarer_class_is_the_positive_one_although_the_sample_favours_it(low_limit):
    random = np.random.default_rng(2)
    is_rare = random.random(ROWS) < 0.3
    scores = np.where(is_rare, random.random(ROWS), random.random(ROWS) / 40)
    frame = pl.DataFrame({"actual": np.where(is_rare, "ash", "elm"), "score": scores})
    assert metrics.evaluate(frame).to_dict()["positive"] == "ash"


@pytest.mark.parametrize(
    "options", [{"total_by": "region"}, {"baseline": "last-period"}, {"actuals": pd.DataFrame({"id": [1]})}]
)
def test_what_needs_every_row_is_refused_and_not_done_on_a_sample(options, low_limit):
    with pytest.raises(metrics.InputError, match="120,000 rows the data is sampled"):
        metrics.evaluate(pl.from_pandas(payments()), **options)
