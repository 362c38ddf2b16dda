"""Names propose and values confirm: a reading is right or a question, and never another number."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from modelready import metrics
from scipy.special import expit, softmax
from sklearn import metrics as sk

from tests import support
from tests.reading.test_columns import AGE, CHANCES, CODES, MANY, A, F, P, S, Y, evaluate

RANDOM = np.random.default_rng(5)
NOISE = RANDOM.random(120).round(4)
AUC, MAE = sk.roc_auc_score(Y, S), sk.mean_absolute_error(A, F)


def value(columns, key, **options):
    return evaluate(columns, **options).metrics[key].value


def question(columns, **options):
    with pytest.raises(metrics.Question) as raised:
        evaluate(columns, **options)
    return raised.value


def table(kind, seed, gap):
    """With the figures that must not change. A `gap` of 0 makes a useless model."""
    if kind == "regression":
        frame = support.regression(200, seed=seed)
        useless = frame["predicted"].sample(frac=1, random_state=seed).to_numpy()
        return (frame if gap else frame.assign(predicted=useless)), ("mae", "r2")
    if kind == "multiclass":
        frame = support.multiclass(200, seed=seed)
        return frame.assign(predicted=frame.iloc[:, 1:].idxmax(axis=1).str[5:]), ("accuracy", "recall")
    frame = support.binary(200, gap=gap, seed=seed)
    if kind != "scores":
        frame["predicted"] = (frame["score"] >= 0.35) * 1
    return (frame.drop(columns="score") if kind == "labels" else frame), ("recall", "precision")


def decoys(frame, random):
    actual = pd.factorize(frame["actual"], sort=True)[0] if frame["actual"].nunique() < 9 else frame["actual"]
    related = (actual - actual.mean()) / actual.std() + random.normal(size=200)
    return {
        "flag": random.integers(0, 2, 200),
        "share": random.random(200).round(3),
        "related flag": (related > 0) * 1,
        "related share": expit(related).round(3),
        "related amount": (50 + 10 * related).round(1),
        "same scale": frame["actual"].sample(frac=1, random_state=1).to_numpy(),
        "words": random.choice(["north", "south", "east"], 200),
        "number": random.integers(18, 90, 200),
        "serial": np.arange(200) + 5000,
    }


@settings(max_examples=250, derandomize=True)
@given(
    kind=st.sampled_from(["scores", "labels", "both", "multiclass", "regression"]),
    gap=st.sampled_from([1.5, 2.5, 4.0, 0.0]),
    seed=st.integers(0, 10_000),
    renamed=st.sampled_from([1.0, 0.5, 0.0]),
    added=st.integers(0, 4),
)
def test_nonsense_names_and_decoys_give_the_same_result_or_a_question(kind, gap, seed, renamed, added):
    random, (frame, keys) = np.random.default_rng(seed), table(kind, seed, gap)
    expected, offered = metrics.evaluate(frame).metrics, decoys(frame, random)
    # Beside a useless model with no name, a feature that works is the better reading of the values.
    names = [name for name in offered if gap or not renamed or "related" not in name]
    frame = frame.assign(**{f"q{at}z": offered[name] for at, name in enumerate(random.permutation(names)[:added])})
    frame = frame.rename(
        columns=lambda name: "".join(random.choice(list("qzjkv"), 7)) if random.random() < renamed else name
    )
    with suppress(metrics.Question):
        found = metrics.evaluate(frame[random.permutation(frame.columns)]).metrics
        assert [found[key].value for key in keys] == pytest.approx([expected[key].value for key in keys])


@pytest.mark.parametrize(
    "columns",
    [
        {"outcome": Y, "xq": S, "age": AGE},
        {"age": AGE, "gekündigt": Y, "Wahrscheinlichkeit": S},
        {"zz": Y, "xq": S},
        {"lapse": Y, "lapse_1.0_PREDICTION": S},
        {"truth": Y, "truth_text": np.where(Y, "lapsed", "kept"), "model_0_prob": S, "model_1_prob": S**2},
        {"label": np.where(Y, "b", "a"), "label_code": Y, "prediction": P, "probability": S},
        {"label": Y, "logit": np.log(S / (1 - S)).round(1), "prob": S},
        {"id": [f"test-{at % 40}" for at in range(120)], "label": Y, "prob": S},
        {"label": Y, "a_score": S, "a_pred": P, "b_score": NOISE, "b_pred": NOISE.round()},
        {"aktual": Y, "probabilitas": S},
        {"label": Y, "p_true": S, "p_false": 1 - S},
        {"y": Y, "xgboost": S, "logistic": S / 2 + NOISE / 2},
    ],
)
def test_values_find_the_classifier(columns):
    assert value(columns, "roc_auc") == pytest.approx(AUC)


@pytest.mark.parametrize(
    "columns",
    [
        {"size": AGE, "Actual (min)": A, "Predicted wait (min)": F},
        {"Prix réel": A, "Prix prevu": F, "écart": F - A},
        {"myynti_actual": A, "myynti_ennuste": F, "alennus": AGE},
        {"forecast_source": "planner", "actual_volume": A, "xq": F},
        {"rent": A, "rooms": AGE, "prediction": F},
        {"y": A, "Mine": F, "Mine-lo-80": F - 90, "Mine-hi-80": F + 90},
        {"y": A, "Mine-median": F + 9, "Mine": F, "Mine-lo-80": F - 90},
        {"y": A, "SeasonalNaive": F, "AutoARIMA": F + 40},
        {"target": A, "q0.05": F - 90, "q0.5": F, "q0.95": F + 90},
        {"demand": A, "p10": F - 90, "p50": F, "p90": F + 90},
        {"y": A, "trend": A / 2, "trend_lower": A / 3, "trend_upper": A, "yhat": F},
        {"target": A, "p10": F - 90, "p50": F, "p90": F + 90},
        {"actual": A, "pred_log": np.log(F), "pred_price": F},
    ],
)
def test_values_find_the_regression(columns):
    assert value(columns, "mae") == pytest.approx(MAE)


@pytest.mark.parametrize(
    "columns",
    [
        {"weight_kg": A / 100, "predicted_price": F},
        {"smoker": AGE % 2, "probability": S},
        {"score": S, "prediction": S / 2 + NOISE / 2},
        {"flagged": P, "probability": S},
        {"churn": P, "churn_probability": S},
        {"text": AGE, "label": np.where(P, "POSITIVE", "NEGATIVE"), "score": np.maximum(S, 1 - S)},
        {"member": Y, "age": AGE, "probability": S},
        {"member": Y, "pred_ridge": F + 3000 * Y, "pred_rf": F + 3100 * Y},
        {"petal": CODES + NOISE / 3, "predicted": CODES},
        {"credit_limit": A, "predicted_spend": F},
        {"sales_lag_1": A, "forecast": F},
        {"trend": A, "trend_lower": A - 9, "trend_upper": A + 9, "yhat": F},
        {"AutoARIMA": F, "CES": A},
        {"target": A + 900 * NOISE - 2000 * S, "sales": A, "forecast": F},
    ],
)
def test_a_feature_is_not_the_actual_value_because_nothing_else_is_left(columns):
    assert "actuals" in question(columns).options


def test_a_bad_model_is_reported_as_bad_unless_an_unused_column_fits_well():
    assert value({"actual": Y, "score": NOISE, "age": AGE}, "roc_auc") == sk.roc_auc_score(Y, NOISE)
    assert value({"actual": Y, "a_prob": NOISE, "b_prob": S}, "roc_auc") == sk.roc_auc_score(Y, NOISE)
    assert list(question({"actual": Y, "score": NOISE, "xq": S}).answers) == ["score", "xq"]
    assert list(question({"label": AGE % 2, "probability": S, "xq": Y}).answers) == ["xq", "label"]
    assert question({"actual": Y, "zz": NOISE, "xq": S}).code == "which_predicted"


def test_a_question_offers_the_likeliest_first_with_some_values():
    asked = question({"town": "Leeds", "rooms": AGE, "asked": A + 50, "paid": A, "prediction": F})
    assert list(asked.answers)[:2] == ["asked", "paid"]
    assert asked.examples["paid"].startswith(str(A[0])) and f'"paid" ({A[0]}' in str(asked)


def test_logits_go_through_softmax():
    logits = np.log(CHANCES) + AGE[:, None] / 9
    for columns in (
        {"logits": [str(row) for row in logits.tolist()]},
        {f"logit_{at}": logits[:, at] for at in range(3)},
    ):
        assert value({"label": CODES, **columns}, "log_loss") == pytest.approx(
            sk.log_loss(CODES, softmax(logits, axis=1))
        )


def test_a_logit_between_0_and_1_is_no_probability_unasked():
    assert list(question({"label": Y, "logit": S}).answers) == ["probability", "raw"]
    assert value({"label": Y, "logit": S}, "brier", scores="probability") == pytest.approx(sk.brier_score_loss(Y, S))
    assert support.values(evaluate({"label": Y, "logit": S}, scores="raw")).get("brier") is None


@pytest.mark.parametrize("name", ["predicted", "xq"])
def test_the_slider_starts_where_the_labels_were_cut(name):
    assert value({"actual": Y, "probability": S, name: (S > 0.2) * 1}, "recall") == sk.recall_score(Y, S > 0.2)


def test_one_hot_actual_values():
    columns = {**pd.get_dummies(MANY["actual"], prefix="true", dtype=int), **MANY.iloc[:, 1:]}
    assert value(columns, "log_loss") == pytest.approx(sk.log_loss(CODES, CHANCES))
    lists = {"label": [str(row) for row in np.eye(3)[CODES].tolist()], "probs": [str(row) for row in CHANCES.tolist()]}
    assert value(lists, "log_loss") == pytest.approx(sk.log_loss(CODES, CHANCES))


def test_rows_marked_to_ignore_are_no_cases():
    best, kept = CHANCES.argmax(axis=1), AGE % 4 > 0
    found = evaluate({"label": np.where(kept, CODES, -100), "prediction": best}).to_dict()
    assert found["rows"] == {"used": kept.sum(), "skipped": 0}
    assert found["metrics"]["accuracy"]["value"] == sk.accuracy_score(CODES[kept], best[kept])
    assert evaluate({"actual": np.append(-100, AGE[1:]), "predicted": AGE + 0.5}).to_dict()["rows"]["used"] == 120


def test_minus_one_is_the_negative_class_only_if_the_values_agree():
    assert value({"y_true": Y, "y_pred": 2 * P - 1}, "recall") == sk.recall_score(Y, P)
    outliers = {"y_true": Y, "y_pred": 1 - 2 * P}
    assert value(outliers, "recall", **question(outliers).answers["-1"]) == sk.recall_score(Y, P)


def test_lists_of_steps_on_both_sides():
    lists = {name: [str(row) for row in x.reshape(-1, 4).tolist()] for name, x in (("seen", A), ("guess", F))}
    assert value(lists | {"a": "x", "b": 1}, "mae", actual="seen", predicted="guess") == pytest.approx(MAE)
    gapped = {"actual": lists["seen"], "forecast": ["", *lists["guess"][1:]]}
    assert value(gapped, "mae") == pytest.approx(np.abs(A - F)[4:].mean())
    with pytest.raises(metrics.InputError):
        evaluate(
            {
                name: [str(rows) for rows in x.reshape(-1, 2, 2).tolist()]
                for name, x in (("actual", A), ("forecast", F))
            },
            task="regression",
        )


def test_a_filter_keeps_the_files_own_cut():
    assert (
        value({"actual": Y, "probability": S, "predicted": (S > 0.8) * 1, "low": S < 0.7}, "recall", where="low=True")
        == 0
    )


@pytest.mark.parametrize(
    ("actual", "cause"),
    [
        ([f"{x / 100:.1f} min" for x in A], "has a unit"),
        (["unknown", *A[1:]], 'row 2: "unknown"'),
        (["n/k", *AGE[1:] % 5], "n/k"),
    ],
)
def test_text_among_numbers_is_reported_as_that(actual, cause):
    with pytest.raises(metrics.InputError, match=cause):
        evaluate({"actual": actual, "predicted": AGE % 5})


def test_a_confusion_matrix_and_counts_of_scores():
    matrix = pd.crosstab(Y.rename("actual"), P.rename("predicted")).to_csv()
    assert support.read(matrix).metrics["recall"].value == sk.recall_score(Y, P)
    counted = pd.DataFrame({"actual": Y, "score": S.round(1)}).value_counts().reset_index()
    assert metrics.evaluate(counted).metrics["roc_auc"].value == pytest.approx(sk.roc_auc_score(Y, S.round(1)))


@pytest.mark.parametrize("has_id", [True, False])
def test_repeated_cases_separate_models_under_any_name(has_id):
    frame = pd.DataFrame({"truth": Y, "prob": S} | ({"case": [f"c{at}" for at in range(120)]} if has_id else {}))
    other = frame.assign(xq="b", prob=NOISE)
    long = pd.concat([frame.assign(xq="a"), other.sample(frac=1, random_state=0) if has_id else other])
    found = evaluate(long, **question(long).answers["Compare them"]).to_dict()
    assert [model["metrics"]["roc_auc"]["value"] for model in found["models"]] == pytest.approx(
        [AUC, sk.roc_auc_score(Y, NOISE)]
    )


def test_folds_with_the_same_sorted_classes_are_no_models():
    frame = pd.DataFrame({"truth": np.tile(np.repeat([0, 1], 20), 3), "prob": S, "xq": np.repeat(list("abc"), 40)})
    assert evaluate(frame).to_dict()["rows"]["used"] == 120


def test_a_filter_changes_neither_the_task_nor_the_positive_class():
    sales = np.where(AGE > 50, AGE % 3, AGE * 9)
    columns = {"actual": sales, "predicted": sales + (AGE % 4 == 0), "old": AGE > 50}
    assert evaluate(columns, where="old=True").to_dict()["task"] == "regression"
    columns = {"actual": np.where(Y, "lapsed", "kept"), "score": S, "likely": S > 0.6}
    assert evaluate(columns, where="likely=True").to_dict()["positive"] == "lapsed"
    columns = {"actual": MANY["actual"], "predicted": MANY["actual"], "flies": CODES == 0}
    assert evaluate(columns, where="flies=False").to_dict()["task"] == "multiclass"


def test_a_filter_can_leave_out_faulty_rows():
    columns = {"actual": ["pending", *Y[1:]], "score": S, "state": ["open"] + ["closed"] * 119}
    for where in ("actual!=pending", "state=closed"):
        assert value(columns, "roc_auc", where=where) == pytest.approx(sk.roc_auc_score(Y[1:], S[1:]))


def test_a_margin_settles_only_a_close_call():
    assert evaluate({"actual": AGE % 5, "predicted": AGE % 5}, tolerance=1).to_dict()["task"] == "regression"
    with pytest.raises(metrics.InputError, match="does not apply"):
        evaluate({"actual": Y, "probability": S}, tolerance=1)


def test_a_gap_in_one_output_costs_only_that_output():
    columns = {"cost": A, "cost_pred": F, "sales": np.where(AGE > 60, np.nan, A), "sales_pred": F}
    found = evaluate(columns, targets=["mae<=900"]).to_dict()
    assert [model["metrics"]["mae"]["value"] for model in found["models"]] == pytest.approx(
        [MAE, np.abs(A - F)[AGE <= 60].mean()]
    )
    assert evaluate(columns, model="sales_pred").to_dict()["rows"]["skipped"] == (AGE > 60).sum()
    assert evaluate(columns, model="sales_pred", by="cost").report.rows == (AGE <= 60).sum()
