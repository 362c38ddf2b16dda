import gzip
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics.reading.dataset import Dataset
from modelready.metrics.reading.tables import limits
from modelready.metrics.reading.tables.source import Source
from modelready.metrics.settings import Reading

from tests import support
from tests.support import values

FRAME = support.binary(100).assign(id=range(1000, 1100))
SCORES, ACTUALS = FRAME[["id", "score"]].sample(frac=1, random_state=0), FRAME[["id", "actual"]]
CLEAN = pytest.approx(values(metrics.evaluate(FRAME)))
WORSE = FRAME.assign(score=support.binary(100, gap=0.3)["score"])


def test_two_files_are_joined_by_id_not_by_order():
    assert (
        values(metrics.evaluate(SCORES, actuals=ACTUALS.assign(id=ACTUALS["id"] * 1.0).rename(columns={"id": "ID"})))
        == CLEAN
    )


def test_kaggle_files_name_both_columns_alike():
    assert (
        values(
            metrics.evaluate(
                SCORES.rename(columns={"score": "Survived"}), actuals=ACTUALS.rename(columns={"actual": "Survived"})
            )
        )
        == CLEAN
    )


def test_a_predicted_label_may_share_its_name_with_the_actual_one():
    scores = FRAME.assign(label=(FRAME["score"] >= 0.5) * 1, score=np.maximum(FRAME["score"], 1 - FRAME["score"]))
    found = metrics.evaluate(scores[["id", "label", "score"]], actuals=ACTUALS.rename(columns={"actual": "label"}))
    assert values(found) == CLEAN


def test_unmatched_and_duplicate_ids_are_reported():
    found = metrics.evaluate(SCORES[SCORES["id"] >= 1003], actuals=pd.concat([ACTUALS[:-2], ACTUALS[10:11]])).to_dict()
    assert found["rows"] == {"used": 95, "skipped": 5}
    assert [item["count"] for item in found["reading"]["skipped"]] == [2, 3]
    assert any("1 duplicate" in note for note in found["reading"]["notes"])
    with pytest.raises(metrics.InputError, match=r"duplicate ids that disagree.*1000"):
        metrics.evaluate(SCORES, actuals=pd.concat([ACTUALS, ACTUALS[:1].assign(actual=7)]))


def test_columns_in_both_files_do_not_confuse_the_join(tmp_path):
    for name, frame in (("scores", SCORES.reset_index(drop=True)), ("actuals", ACTUALS)):
        frame.assign(age=frame["id"] % 7).to_csv(tmp_path / name)
    assert values(metrics.evaluate(tmp_path / "scores", actuals=tmp_path / "actuals")) == CLEAN


@pytest.mark.parametrize("options", [{}, {"id": ["store", "date"]}])
def test_a_key_of_two_columns(options):
    frame = support.regression(60).assign(
        store=[1, 2, 3] * 20, date=np.repeat(pd.date_range("2026-01-01", periods=20), 3)
    )
    forecasts = frame.drop(columns="actual").assign(date=frame["date"].dt.strftime("%Y-%m-%d"))[::-1]
    assert metrics.evaluate(forecasts, actuals=frame.drop(columns="predicted"), **options).metrics[
        "mae"
    ].value == pytest.approx(values(metrics.evaluate(frame))["mae"])


def test_the_key_is_the_column_that_is_unique_and_matches():
    left, right = (frame.rename(columns={"id": "ticket"}).assign(day="2026-01-05") for frame in (SCORES, ACTUALS))
    assert values(metrics.evaluate(left, actuals=right)) == CLEAN
    renamed = ACTUALS.rename(columns={"id": "case_id"})
    assert values(metrics.evaluate(SCORES, actuals=renamed)) == CLEAN


def test_ids_with_and_without_leading_zeros_get_a_hint():
    with pytest.raises(metrics.InputError, match="leading zeros"):
        metrics.evaluate(
            SCORES.assign(id=SCORES["id"] - 50), actuals=ACTUALS.assign(id=[f"{n - 50:04}" for n in ACTUALS["id"]])
        )


def test_a_filter_never_hides_unmatched_ids():
    scores = SCORES.assign(site=np.where(SCORES["id"] % 2, "a", "b"))
    found = metrics.evaluate(scores[scores["id"] > 1001], actuals=ACTUALS[:90], where="site=a").to_dict()
    assert found["rows"] == {"used": 44, "skipped": 5 + 2}


def test_two_models_files_may_differ_in_names_and_rows():
    files = [FRAME[3:], WORSE[:-4].rename(columns={"score": "xq"})]
    for options in ({}, {"predicted": ["score", "xq"]}):
        assert metrics.evaluate(files, **options).to_dict()["rows"] == {"used": 93, "skipped": 7}


def test_a_date_alone_joins_no_other_stores_actual_values():
    frame = support.regression(30).assign(date=pd.date_range("2026-01-01", periods=30), store="A")
    forecasts = pd.concat([frame, frame.assign(store="B", predicted=1.5)]).drop(columns="actual")
    assert metrics.evaluate(forecasts, actuals=frame.drop(columns="predicted")).to_dict()["rows"] == {
        "used": 30,
        "skipped": 30,
    }


def test_ids_that_only_another_model_has_predicted_are_skipped():
    long = pd.concat([SCORES[:60].assign(model="a"), SCORES[:99].assign(model="b")])
    for options in ({"where": "model=a"}, {"model_column": "model"}):
        assert metrics.evaluate(long, actuals=ACTUALS, **options).to_dict()["rows"] == {"used": 60, "skipped": 40}


def test_rows_that_the_first_file_lacks_keep_their_segment():
    sites = {"site": ["a"] * 80 + ["b"] * 20}
    with pytest.raises(metrics.InputError, match='"site" is "b" were skipped'):
        metrics.evaluate([FRAME.assign(**sites)[:80], WORSE.assign(**sites)], targets=["recall>=1% in every site"])


def test_a_question_names_its_file():
    unclear = FRAME.rename(columns={"score": "a"}).assign(b=WORSE["score"])
    with pytest.raises(metrics.Question, match=r"^second\.csv: Which column"):
        metrics.evaluate([FRAME, Source("second.csv", unclear)])


def test_row_numbers_are_no_key_unless_chosen():
    with pytest.raises(metrics.Question, match="`id`"):
        metrics.evaluate(SCORES.rename(columns={"id": "index"}), actuals=ACTUALS.rename(columns={"id": "index"}))


def test_files_dropped_together_find_their_roles():
    sources = [
        Source(name, frame.to_csv(index=False).encode())
        for name, frame in (("a.csv", ACTUALS), ("b.csv", SCORES), ("c.csv", WORSE))
    ]
    assert Dataset.of_uploads(sources[:2]).actuals is sources[0]
    assert list(Dataset.of_uploads([Source("b.csv", FRAME), sources[2]]).predictions(Reading()).models) == ["b", "c"]


def test_filters():
    frame = FRAME.assign(site=["a", "B", "c", "NA"] * 25, day=pd.date_range("2026-01-01", periods=100))
    for where, rows in (
        (["site=b"], 25),
        (["site=a", "site=NA"], 50),
        (["site!=a", "id>=1050"], 38),
        (["day<2026-02-01"], 31),
        ({"id": 1001}, 1),
    ):
        assert metrics.evaluate(frame, where=where).to_dict()["rows"]["used"] == rows
    with pytest.raises(metrics.InputError, match='Its values are "a"'):
        metrics.evaluate(frame, where="site=z")


def test_models_from_columns_a_long_file_or_several_files_agree():
    wide = metrics.evaluate(FRAME.assign(b=WORSE["score"]), predicted=["score", "b"])
    long = metrics.evaluate(pd.concat([FRAME.assign(model="new"), WORSE.assign(model="b")[::-1]]), model_column="model")
    files = metrics.evaluate([FRAME, WORSE[::-1]])
    assert (
        len(
            {
                tuple((item.difference, item.p) for item in result.evaluation.comparisons)
                for result in (wide, long, files)
            }
        )
        == 1
    )


def test_models_on_different_cases_are_not_paired():
    with pytest.raises(metrics.InputError, match="different actual values"):
        metrics.evaluate([FRAME.drop(columns="id"), WORSE.drop(columns="id")[::-1]])
    assert metrics.evaluate([FRAME, WORSE[5:]]).to_dict()["rows"] == {"used": 95, "skipped": 5}


def test_the_limits_are_at_least_those_promised():
    assert limits.MOST_BYTES >= 2**30 and limits.MOST_ROWS >= 20_000_000


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is set the Linux way")
@pytest.mark.parametrize("kind", ["large", "gzip", "rows", "parquet"])
def test_input_past_a_limit_is_refused_under_a_memory_cap(kind, tmp_path):
    path = tmp_path / "big"
    if kind == "large":
        with path.open("wb") as file:
            file.truncate(limits.MOST_BYTES + 1)
    elif kind == "gzip":
        path.write_bytes(gzip.compress(b"1,0.5\n" * 10_000_000) * 40)
    elif kind == "rows":
        path.write_bytes(b"actual,predicted\n" + b"1,1\n" * (limits.MOST_ROWS + 2))
    else:
        pd.DataFrame({"actual": np.zeros(limits.MOST_ROWS + 1, dtype=bool)}).to_parquet(path)
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)); from modelready.metrics.cli"
        " import main; sys.exit(main())"
    )
    run = subprocess.run(
        [sys.executable, "-c", code, "evaluate", path],
        capture_output=True,
        text=True,
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    assert (run.returncode, "limit of" in run.stderr) == (2, True), run.stderr


def test_a_chosen_id_may_have_another_name_in_the_other_file():
    scores = SCORES.rename(columns={"id": "ref"})
    joined = metrics.evaluate(scores, actuals=ACTUALS, id="ref")
    assert values(joined) == values(metrics.evaluate(SCORES, actuals=ACTUALS))
    with pytest.raises(metrics.InputError, match='Only one of the two files has a column "score"'):
        metrics.evaluate(SCORES, actuals=ACTUALS, id="score")
