"""Which column is what. Every file here holds the same model, so every one must give the same numbers."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from modelready.metrics.cli.evaluate import as_flag
from scipy.special import logit
from sklearn import metrics as sk

from tests import support

BASE = support.binary(120)
Y, S = BASE["actual"], BASE["score"]
P = (S >= 0.5) * 1
SURE = np.maximum(S, 1 - S).round(4)
AGE = np.random.default_rng(3).integers(20, 70, 120)


def named(codes, negative="stay", positive="churn"):
    return np.where(codes == 1, positive, negative)


def evaluate(columns, **options):
    return support.read(pd.DataFrame(columns).to_csv(index=False), **options)


CLASSIFIERS = {
    "datarobot": {"is_bad": Y, "is_bad_1_PREDICTION": S, "is_bad_0_PREDICTION": 1 - S, "is_bad_PREDICTION": P},
    "class in the middle": {"y_true": Y, "class_1_prob": S, "class_0_prob": 1 - S},
    "an outcome and its negation": {"churn": Y, "churn_prob": S, "no_churn_prob": 1 - S},
    "an event first": {"label": Y, "prob_fraud": S, "prob_legit": 1 - S},
    "hugging face": {
        "sentiment": named(Y, "negative", "positive"),
        "label": named(P, "NEGATIVE", "POSITIVE"),
        "score": SURE,
    },
    "hugging face codes": {"label": Y, "predicted_label": named(P, "LABEL_0", "LABEL_1"), "score": SURE},
    "spss modeler": {"churn": named(Y, "No", "Yes"), "$R-churn": named(P, "No", "Yes"), "$RC-churn": SURE},
    "knime": {"Churn": Y, "Prediction (Churn)": P, "Prediction (Churn) (Confidence)": SURE},
    "percent in the header": {"Actual": Y, "Predicted": P, "Probability (%)": (100 * S).round(2)},
    "scikit-learn": {"y_pred": P, "y_proba": S, "y_test": Y},
    "scores called y_pred": {"Unnamed: 0": range(120), "y_true": Y, "y_pred": S},
    "kaggle": {"id": range(120), "target": Y, "oof": S},
    "tidymodels": {
        ".pred_class": named(P, "no", "yes"),
        ".pred_no": 1 - S,
        ".pred_yes": S,
        ".row": range(1, 121),
        "truth": named(Y, "no", "yes"),
        ".config": "Model1",
    },
    "tidymodels, named outcome": {".pred_churn": S, ".pred_class": named(P), "status": named(Y), "age": AGE},
    "caret": {
        "pred": named(P),
        "obs": named(Y),
        "churn": S,
        "stay": 1 - S,
        "rowIndex": range(1, 121),
        "Resample": "Fold1",
    },
    "h2o": {"predict": P, "p0": 1 - S, "p1": S, "label": Y},
    "pycaret 3": {"age": AGE, "target": Y, "prediction_label": P, "prediction_score": SURE},
    "pycaret 3, raw scores": {"target": Y, "prediction_label": P, "prediction_score_0": 1 - S, "prediction_score_1": S},
    "pycaret 2": {"age": AGE, "status": named(Y), "Label": named(P), "Score": SURE},
    "weka": {
        "inst#": range(1, 121),
        "actual": named(Y, "1:no", "2:yes"),
        "predicted": named(P, "1:no", "2:yes"),
        "error": named((Y != P) * 1, "", "+"),
        "prediction": SURE,
    },
    "spark": {
        "label": Y * 1.0,
        "rawPrediction": [f"[{-x},{x}]" for x in logit(S)],
        "probability": [f"[{1 - x},{x}]" for x in S],
        "prediction": P * 1.0,
    },
    "printed arrays": {"label": [f"tensor({y})" for y in Y], "probs": [f"[{1 - x:.4f} {x}]" for x in S]},
    "azure": {"age": AGE, "label": Y, "Scored Labels": P, "Scored Probabilities": S},
    "korean": {
        "고객번호": range(120),
        "정답": named(Y, "정상", "이탈"),
        "예측값": named(P, "정상", "이탈"),
        "예측확률": S,
    },
    "named after the outcome": {"customer_id": AGE, "age": AGE, "churned": Y, "churn_probability": S},
    "an event and a score": {"region": "EU", "amount": AGE * 1.5, "is_fraud": Y == 1, "score": S},
    "a feature called score": {"credit_score": AGE * 10, "default": Y, "probability": S},
    "booleans against numbers": {"actual": Y == 1, "predicted": P, "probability": S},
    "prob_true is not the truth": {"label": Y == 1, "prob_false": 1 - S, "prob_true": S},
    "a class called high": {"actual": named(Y, "low", "high"), "prob_high": S},
    "negated class": {"actual": named(Y, "not spam", "spam"), "score": S},
    "one and two": {"actual": Y + 1, "score": S},
    "percent": {"Actual": named(Y, "N", "Y"), "Probability": [f"{100 * x:.2f}%" for x in S]},
    "margins": {"y": 2 * Y - 1, "decision_function": logit(S)},
    "two logits": {"label": Y, "logit_0": AGE / 7, "logit_1": AGE / 7 + logit(S)},
    "any case": {"ACTUAL": np.where(AGE % 2, named(Y, "No", "Yes"), named(Y, " no", "YES ")), "Pred Prob": S},
    "details of the prediction": {
        "prediction_id": AGE,
        "prediction_date": "2026-01-05",
        "label": Y,
        "prediction": S,
        "prediction_threshold": 0.5,
    },
    "SAS": {"Obs": range(1, 121), "target": Y, "P_1": S, "P_0": 1 - S},
}


@pytest.mark.parametrize("tool", CLASSIFIERS)
def test_classifiers(tool):
    found = evaluate(CLASSIFIERS[tool]).to_dict()
    assert (found["task"], len(found["models"]), found["rows"]["used"]) == ("binary", 1, 120)
    assert found["metrics"]["average_precision"]["value"] == pytest.approx(sk.average_precision_score(Y, S))
    assert found["metrics"]["recall"]["value"] == pytest.approx(sk.recall_score(Y, P))


@pytest.mark.parametrize("tool", CLASSIFIERS)
def test_pinned_settings_read_the_file_alike(tool, tmp_path):
    first = evaluate(CLASSIFIERS[tool])
    (tmp_path / "pinned.toml").write_bytes(first.evaluation.pinned_settings().to_toml())
    assert support.values(evaluate(CLASSIFIERS[tool], config=tmp_path / "pinned.toml")) == support.values(first)


A, F = support.regression(120).T.values
REGRESSIONS = {
    "mlr3": {"row_ids": range(1, 121), "truth": A, "response": F, "se": AGE},
    "pycaret, named outcome": {"age": AGE, "children": AGE % 4, "charges": A, "prediction_label": F},
    "pycaret 2": {"age": AGE, "charges": A, "Label": F},
    "tidymodels, resampled": {".pred": F, ".row": AGE, "price": A, ".config": "Model1"},
    "accuracy is no model": {"Actual": A, "Forecast": F, "Forecast Accuracy": F / A},
    "prophet": {
        "ds": pd.date_range("2026-01-01", periods=120),
        "trend": A / 2,
        "yhat_lower": F - 9,
        "yhat_upper": F + 9,
        "yhat": F,
        "y": A,
    },
    "pair": {"Year": 2026, "Price": AGE, "Predicted_Sales": F, "Sales": A},
    "suffix": {"store": AGE, "demand": A, "demandForecast": F},
    "prediction first": {"pred": F, "obs": A},
    "score is the target": {"hours": AGE, "score": A, "predicted_score": F},
    "actual score": {"actual_score": A, "predicted_score": F},
    "a maximum is the target": {"max_temp": A, "predicted_max_temp": F, "humidity": AGE},
    "with errors": {"actual": A, "prediction_error": F - A, "prediction": F, "pred_std": AGE},
    "quantiles": {"actual": A, "forecast_p10": F - 50, "forecast_p90": F + 50, "forecast": F},
    "korean": {"실제값": A, "예측값": F},
    "pycaret": {"target": A, "prediction_label": F},
    "tidymodels": {".pred": F, ".pred_lower": F - 1, "price": A},
}


@pytest.mark.parametrize("tool", REGRESSIONS)
def test_regressions(tool):
    found = evaluate(REGRESSIONS[tool]).to_dict()
    assert found["metrics"]["r2"]["value"] == pytest.approx(sk.r2_score(A, F))
    assert len(found["models"]) == 1


MANY = support.multiclass(120)
CHANCES = MANY.iloc[:, 1:].to_numpy()
CODES = MANY["actual"].map({"bird": 0, "cat": 1, "dog": 2})
BEST = np.array(["bird", "cat", "dog"])[CHANCES.argmax(axis=1)]


@pytest.mark.parametrize(
    "columns",
    [
        {"truth": MANY["actual"], "dog": CHANCES[:, 2], "bird": CHANCES[:, 0], "cat": CHANCES[:, 1], "predict": BEST},
        {"target": CODES, **{f"prediction_{name}": CHANCES[:, at] for at, name in enumerate(["tit", "cat", "dog"])}},
        {"label": CODES, **{f"p{at}": CHANCES[:, at] for at in range(3)}},
        {"label": CODES, **{str(at): CHANCES[:, at] for at in range(3)}},
        {"label": CODES + 1, **{f"prob_{at}": CHANCES[:, at] for at in range(3)}},
        {"label": MANY["actual"], "probabilities": [str(row.tolist()) for row in CHANCES]},
    ],
)
def test_multiclass(columns):
    assert evaluate(columns).metrics["log_loss"].value == pytest.approx(sk.log_loss(CODES, CHANCES))


def test_columns_matched_by_order_must_fit():
    with pytest.raises(metrics.InputError, match="order"):
        evaluate({"target": CODES, **{f"prob_{name}": CHANCES[:, at] for name, at in (("x", 2), ("w", 0), ("z", 1))}})


STARS = AGE % 5 + 1


@pytest.mark.parametrize(
    ("actual", "predicted", "task"),
    [
        (AGE * 13, AGE * 13 + AGE % 7 - 3, "regression"),
        (AGE - 20, AGE - 20 + AGE % 3, "regression"),
        (STARS, STARS + 0.3, "regression"),
        (STARS, np.minimum(STARS + (AGE % 3 == 0), 5), "multiclass"),
        (Y, P, "binary"),
    ],
)
def test_the_task_is_guessed_and_can_be_changed(actual, predicted, task):
    found = evaluate({"actual": actual, "predicted": predicted}).to_dict()
    assert found["task"] == task
    assert task != "multiclass" or "change the task" in found["reading"]["notes"][0]
    assert evaluate({"actual": actual, "predicted": predicted}, task="regression").to_dict()["task"] == "regression"


def test_scores_are_never_flipped_to_look_good():
    found = evaluate({"actual": Y, "score": 1 - S}).to_dict()
    assert found["metrics"]["roc_auc"]["value"] == pytest.approx(1 - sk.roc_auc_score(Y, S))
    assert "wrong way" in found["cautions"][0]


def test_choosing_the_other_class_uses_its_probability():
    found = evaluate({"actual": named(Y), "prob_churn": S}, positive="Stay")
    assert found.metrics["average_precision"].value == pytest.approx(sk.average_precision_score(1 - Y, 1 - S))


def test_a_chosen_confidence_column_is_still_recognised():
    found = evaluate(CLASSIFIERS["pycaret 3"], predicted="prediction_score")
    assert found.metrics["roc_auc"].value == pytest.approx(sk.roc_auc_score(Y, S))


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        ({"actual": named(Y), "score": 1 - S}, "--positive"),
        ({"sex": AGE % 2, "age": AGE, "prediction_label": P, "prediction_score": SURE}, "--actual"),
        ({"a": A, "b": F}, "--actual"),
        ({"x": AGE, "y": AGE / 9, "price": A, "predicted": F}, '--actual: "price"'),
        ({"class": AGE % 5, "survived": Y, "predicted": P}, '--actual: "survived"'),
        ({"actual_lag1": np.roll(A, 1), "sales": A, "prediction": F}, '--actual: "sales"'),
        ({"label": Y, "prob_good": S, "prob_poor": 1 - S}, "--predicted"),
        ({"actual": Y, "top": P, "score": SURE}, "--scores"),
        ({"actual": Y, "confidence": SURE}, "--scores"),
        ({"actual": Y, "score": S, "Partition": ["1_Training", "2_Testing"] * 60}, "--where"),
        ({"actual": np.tile(Y, 2), "score": np.append(S, S**2), "xq": np.repeat(["a", "b"], 120)}, "--model-column"),
        ({"label": Y, "a": S, "b": 1 - S}, "--predicted"),
        ({"label": Y, "target": P, "score": S}, "--actual"),
        ({"predict": P, "p0": 1 - S, "p1": S}, "--actuals"),
        ({"predicted_label": P, "score": S}, "--actuals"),
        ({"actual": np.append(Y[:-1], 9), "score": S}, "row 121"),
        ({"actual": named(Y), "predicted": named(P, "a", "b")}, "--flagged-as"),
        ({"actual": MANY["actual"], "predicted": CODES}, "not one of the classes"),
        ({"actual": Y, "score": S, "set": ["train", "test"] * 60}, "--where"),
        ({"actual": Y, "score": S, "is_train": [0, 1] * 60}, "--where"),
        ({"actual": Y, "score": S, "model": ["a", "b"] * 60}, "--model-column"),
    ],
)
def test_ambiguity_is_a_question_never_a_guess(columns, option):
    with pytest.raises(metrics.InputError) as raised:
        evaluate(columns)
    assert option in raised.value.worded(as_flag)
    for answer in list(getattr(raised.value, "answers", {}).values())[-1:]:
        if "actual" not in answer:
            assert evaluate(columns, **answer).metrics


def test_an_input_called_score_does_not_displace_the_prediction():
    for columns in (
        {"risk_score": AGE * 10, "y_true": Y, "y_pred": P},
        {"label": Y, "risk_score": AGE / 99, "prediction": S},
    ):
        found = evaluate(columns).to_dict()
        assert (found["positive"], found["metrics"]["recall"]["value"]) == ("1", sk.recall_score(Y, P))


def test_a_payment_method_is_not_a_model():
    assert (
        len(evaluate({"actual": Y, "score": S, "method": np.where(AGE > 40, "card", "cash")}).evaluation.sample) == 120
    )


def test_a_rival_that_nobody_chose_costs_no_rows():
    columns = {"actual": Y, "score": S, "new_score": S.where(AGE > 30)}
    assert evaluate(columns).to_dict()["rows"]["skipped"] == 0
    assert evaluate(columns, predicted=["score", "new_score"]).to_dict()["rows"]["skipped"] == (AGE <= 30).sum()
