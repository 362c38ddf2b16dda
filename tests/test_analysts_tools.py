"""Arrays in, and flat figures and frames out."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from modelready import metrics
from sklearn import datasets, linear_model
from sklearn import metrics as reference

from tests import support

FRAME = support.binary(600)
Y, SCORE = FRAME["actual"].to_numpy(), FRAME["score"].to_numpy()


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist, pd.Series, pl.Series, pa.array, np.vstack])
def test_two_arrays_of_any_kind(convert):
    found = metrics.evaluate(convert(Y), convert(SCORE), threshold=0.3).metrics
    assert found["f1"].value == pytest.approx(reference.f1_score(Y, SCORE >= 0.3))


def test_predict_proba_has_the_classes_in_sorted_order():
    features, codes = datasets.load_iris(return_X_y=True)
    for labels in (codes, codes + 9, np.array(["b", "c", "a"])[codes], codes == 1):
        model = linear_model.LogisticRegression().fit(features[:, :2], labels)
        found = metrics.evaluate(labels, chances := model.predict_proba(features[:, :2])).metrics
        assert found["log_loss"].value == pytest.approx(reference.log_loss(labels, chances))
        named = metrics.evaluate(labels, pd.DataFrame(chances, columns=model.classes_).iloc[:, ::-1]).metrics
        assert named["log_loss"].value == pytest.approx(found["log_loss"].value)
        for unnamed in (pl.DataFrame(chances), pd.DataFrame(chances), {"a": chances, "b": chances}):
            assert metrics.evaluate(labels, unnamed).metrics["log_loss"].value == pytest.approx(found["log_loss"].value)
        guessed = model.predict(features[:, :2])
        found = metrics.evaluate(labels, guessed).metrics
        assert found["accuracy"].value == pytest.approx(reference.accuracy_score(labels, guessed))


def test_several_labels_outputs_and_models():
    random = np.random.default_rng(0)
    labels, amounts = random.random((300, 3)) < 0.3, random.normal(50, 9, (300, 2))
    scores = 0.3 * labels + 0.7 * random.random((300, 3))
    found = metrics.evaluate(labels, scores).metrics["micro_f1"].value
    assert found == pytest.approx(reference.f1_score(labels, scores >= 0.5, average="micro"))
    outputs = metrics.evaluate(amounts, np.add(amounts, [1, 2])).tables()["models"]
    assert outputs["mae"].tolist() == pytest.approx([1, 2])
    flat = metrics.evaluate(amounts, np.add(amounts, [1, 2])).to_flat_dict()
    assert "mae" not in flat and flat["y1_pred.mae"] == pytest.approx(2)
    assert metrics.evaluate(Y, {"forest": SCORE, "coin": random.random(600)}).to_dict()["best_model"] == "forest"


def test_outputs_go_by_name_and_one_hot_rows_are_classes():
    amounts = support.regression().set_axis(["sales", "profit"], axis=1)
    crossed = (amounts + 1).add_suffix("_pred").iloc[:, ::-1]
    assert metrics.evaluate(amounts, crossed).tables()["models"]["mae"].tolist() == pytest.approx([1, 1])
    frame = support.multiclass()
    found = metrics.evaluate(pd.get_dummies(frame["actual"]).to_numpy(), frame.iloc[:, 1:].to_numpy()).to_dict()
    expected = reference.log_loss(frame["actual"], frame.iloc[:, 1:])
    assert (found["task"], found["metrics"]["log_loss"]["value"]) == ("multiclass", pytest.approx(expected))


def test_masks_named_sides_and_one_hot_predictions():
    masked = metrics.evaluate(Y, np.ma.array(SCORE, mask=np.arange(600) < 300)).metrics["roc_auc"]
    assert masked.value == pytest.approx(reference.roc_auc_score(Y[300:], SCORE[300:]))
    named = metrics.evaluate(Y, pd.DataFrame({"pos": SCORE, "neg": 1 - SCORE})).metrics["roc_auc"]
    assert named.value == pytest.approx(reference.roc_auc_score(Y, SCORE))
    marks = np.eye(3)[[0, 1, 2, 2] * 10], np.eye(3)[[0, 1, 2, 0] * 10]
    assert metrics.evaluate(*marks).metrics["accuracy"].value == 0.75


def test_an_unset_keyword_changes_nothing():
    found = metrics.evaluate(Y, SCORE, weight=SCORE, sample_weight=None, by=[]).metrics["recall"].value
    assert found == pytest.approx(reference.recall_score(Y, SCORE >= 0.5, sample_weight=SCORE))


def test_options_that_name_a_column_take_arrays():
    weight, old, shop = 1 + np.arange(600) % 3, SCORE**2, pd.Series(["web", "shop"] * 300, name="channel")
    result = metrics.evaluate(Y, SCORE, sample_weight=weight, baseline=old, by=shop, targets="recall>=1%")
    flat, tables = result.to_flat_dict(), result.tables()
    new, today = (reference.recall_score(Y, s >= 0.5, sample_weight=weight) for s in (SCORE, old))
    assert [flat[key] for key in ("recall", "baseline_recall", "difference_recall")] == pytest.approx(
        [new, today, new - today]
    )
    assert flat["recall_low"] < new < flat["recall_high"] and (flat["ready"], flat["targets_met"]) == (1, 1)
    assert all(type(value) is float and np.isfinite(value) for value in flat.values())
    web = reference.recall_score(Y[::2], SCORE[::2] >= 0.5, sample_weight=weight[::2])
    assert tables["segments"].set_index(["column", "value"]).loc[("channel", "web"), "recall"] == pytest.approx(web)
    assert not any(isinstance(cell, dict) for table in tables.values() for cell in table.to_numpy().ravel())


def test_a_shuffled_series_goes_with_an_array_by_position():
    shuffled = FRAME.sample(frac=1, random_state=0)
    found = metrics.evaluate(shuffled["actual"], pd.Series(shuffled["score"].to_numpy())).metrics["roc_auc"]
    assert found.value == pytest.approx(reference.roc_auc_score(Y, SCORE))
    with pytest.raises(metrics.InputError, match="different orders"):
        metrics.evaluate(shuffled["actual"], FRAME["score"].sample(frac=1, random_state=1))


@pytest.mark.parametrize(
    ("arguments", "options", "said"),
    [
        ((Y, SCORE[1:]), {}, "600 actual values, but 599"),
        ((Y, SCORE), {"weight": [1, 2]}, "but 2 for `weight`"),
        ((Y,), {}, "two arrays"),
        ((Y.tolist(),), {}, "two arrays"),
        (("scores.csv", "truth.csv"), {}, "actuals"),
        (
            (FRAME.assign(id=FRAME.index)[["id", "actual"]], FRAME.assign(id=FRAME.index)[["id", "score"]]),
            {},
            "actuals",
        ),
        ((FRAME.set_axis(["a", "b"], axis=1), FRAME.set_axis(["b", "c"], axis=1)), {}, "different columns"),
        ((FRAME["actual"], FRAME["score"].sample(frac=1, random_state=0)), {}, "different orders"),
        ((Y + 1, np.ones((600, 3)) / 3), {}, "3 columns of scores for 2 classes"),
        ((Y + 1, pd.DataFrame(np.ones((600, 3)) / 3)), {}, "3 columns of scores for 2 classes"),
        ((Y, SCORE), {"baseline": 0.5}, "one value for each row"),
        ((Y, {"a": 1}), {}, "two arrays"),
        ((pl.LazyFrame({"y": Y}), SCORE), {}, "two arrays"),
        (([], []), {}, "two arrays"),
        ((Y + 5, np.ones((600, 3))), {}, "3 columns of scores for 2 classes"),
    ],
)
def test_misuse_is_explained(arguments, options, said):
    with pytest.raises(metrics.InputError, match=said):
        metrics.evaluate(*arguments, **options)


def test_a_baseline_from_predict_proba():
    frame = support.binary(600)
    new, old = frame["score"].to_numpy(), frame["score"].to_numpy() ** 2
    found = metrics.evaluate(frame["actual"], np.column_stack([1 - new, new]), baseline=np.column_stack([1 - old, old]))
    today = found.to_dict()["baseline"]["metrics"]["recall"]["value"]
    assert today == pytest.approx((old[frame["actual"] == 1] >= 0.5).mean())
