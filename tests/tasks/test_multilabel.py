"""Several labels a row, however they are written."""

import json

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from scipy import sparse
from sklearn import metrics as sk

from tests import support

NAMES = np.array(["billing", "delay", "damage"])
PAIRS = support.multilabel(300)
Y, S = PAIRS.iloc[:, :3].to_numpy() == 1, PAIRS.iloc[:, 3:].to_numpy()
F1 = sk.f1_score(Y, S >= 0.5, average="macro")


def as_in_r(names):
    return f"c({json.dumps(names)[1:-1]})" if len(names) > 1 else "".join(names) or "character(0)"


def as_codes(names):
    return ",".join(str(101 + NAMES.tolist().index(name)) for name in names)


def sets(write, flags=S >= 0.5):
    return pd.DataFrame(
        {side: [write(NAMES[row].tolist()) for row in each] for side, each in (("actual", Y), ("predicted", flags))}
    )


@pytest.mark.parametrize(
    "write",
    [
        "|".join,
        ", ".join,
        ";".join,
        " ".join,
        as_in_r,
        as_codes,
        str,
        list,
        lambda names: "|".join(names[::-1]).upper(),
    ],
)
def test_every_spelling_of_a_set_gives_the_same_figures(write):
    frame = sets(write)
    text = frame.to_json(orient="records", lines=True) if write is list else frame.to_csv(index=False)
    others = [] if write is list else [frame.to_csv(index=False, sep="\t")]
    for result in (metrics.evaluate(frame), *map(support.read, [text, text.replace("\n", "\n\n"), *others])):
        assert (result.to_dict()["task"], result.to_dict()["rows"]) == ("multilabel", {"used": 300, "skipped": 0})
        assert result.metrics["f1"].value == pytest.approx(F1)
        assert result.metrics["accuracy"].value == pytest.approx(sk.accuracy_score(Y, S >= 0.5))


def test_sets_beside_a_score_for_each_label_have_a_slider():
    frame = sets("|".join)[["actual"]].join(PAIRS.iloc[:, 3:])
    assert metrics.evaluate(frame, threshold=0.3).metrics["f1"].value == pytest.approx(
        sk.f1_score(Y, S >= 0.3, average="macro")
    )


def test_arrays_take_a_column_for_each_label():
    assert metrics.f1(Y, S) == pytest.approx(F1)


def test_a_path_of_categories_is_one_class():
    paths = np.array(["Hardware|Printer", "Hardware|Screen", "Software|Mail", "Other"])[np.arange(200) % 4]
    assert metrics.evaluate(pd.DataFrame({"actual": paths, "predicted": paths})).to_dict()["task"] == "multiclass"


@pytest.mark.parametrize("options", [{"positive": "delay"}, {"actual": "delay_true"}])
def test_one_label_on_its_own_has_two_classes(options):
    result = metrics.evaluate(PAIRS, **options)
    assert result.to_dict()["task"] == "binary"
    assert result.metrics["roc_auc"].value == pytest.approx(sk.roc_auc_score(Y[:, 1], S[:, 1]))


def test_a_baseline_may_give_labels_that_nobody_else_does():
    old = sets("|".join, S >= 0.8)["predicted"].replace("delay", "spam")
    result = metrics.evaluate(
        sets("|".join).assign(old=old), baseline="old", targets=["f1>=baseline", "recall>=50% in every label"]
    )
    assert (result.verdict, result.metrics["f1"].value) == ("ready", pytest.approx(F1))


def test_a_label_that_is_never_caught_is_a_risk():
    found = metrics.evaluate(
        PAIRS.assign(damage_score=PAIRS["damage_score"] / 3), targets=["recall>=50% in every label"]
    ).to_dict()
    assert (found["verdict"]["status"], found["verdict"]["targets"][0]["segment"]) == ("not_ready", "damage")
    assert [(risk["kind"], risk["class"]) for risk in found["risks"]] == [("missed_class", "damage")]


def test_the_two_sides_may_be_split_differently():
    frame = sets(",".join).assign(predicted=sets("|".join)["predicted"])
    assert metrics.evaluate(frame).metrics["f1"].value == pytest.approx(F1)


def test_flags_as_numpy_prints_them():
    frame = pd.DataFrame(
        {side: [str(row * 1.0) for row in each] for side, each in (("actual", Y), ("predicted", S >= 0.5))}
    )
    assert metrics.evaluate(frame).metrics["f1"].value == pytest.approx(F1)


def test_lists_and_scores_work_beside_dates_and_segments():
    more = {"date": pd.date_range("2026-01-01", periods=300), "region": list("abc") * 100}
    for frame in (sets(list), PAIRS):
        assert metrics.evaluate(frame.assign(**more), targets=["recall>=50%"]).report.status == "ready"


@pytest.mark.parametrize("actuals", [PAIRS.iloc[:, :3], sets("|".join)[["actual"]]])
def test_a_label_without_predictions_is_never_caught(actuals):
    found = metrics.evaluate(actuals.join(PAIRS.iloc[:, 3:5]), targets=["recall>=50% in every label"]).to_dict()
    assert (found["verdict"]["status"], found["verdict"]["targets"][0]["segment"]) == ("not_ready", "damage")


def test_a_label_that_is_given_and_never_right_fails_a_target_on_precision():
    assert (
        metrics.evaluate(PAIRS.assign(damage_true=0), targets=["precision>=30% in every label"]).verdict == "not_ready"
    )


def test_flags_with_scores_are_not_always_labels():
    frame, random = support.binary(), np.random.default_rng(1)
    twice = pd.concat([frame.add_prefix(f"{name}_") for name in ("xgb", "rf")], axis=1)
    features = {
        name: random.random(400).round(2 if "_" in name else 0)
        for name in ("credit", "credit_score", "mobile", "mobile_score")
    }
    for each in (twice, frame.set_axis(["churn", "churn_score"], axis=1).assign(**features)):
        assert metrics.evaluate(each).to_dict()["task"] == "binary"


@pytest.mark.parametrize("names", [["good", "very good", "bad", "very bad", "neutral"], ["1,5", "5", "2,5", "1", "2"]])
def test_classes_of_two_words_and_decimal_commas_are_no_sets(names):
    assert (
        metrics.evaluate(pd.DataFrame({"actual": names * 40, "predicted": names * 40})).to_dict()["task"]
        != "multilabel"
    )


_SETS = [["a", "b"], ["b"], [], ["c", "a"], ["a"], ["b", "c"], ["c"], []] * 10
_GIVEN = [["a"], ["b"], ["c"], ["c", "a"], [], ["b", "c"], ["c"], []] * 10


@pytest.mark.parametrize(("mark", "none"), [("|", "none"), ("|", "-"), ("\n", "(none)"), ("/", ""), ("+", "None")])
def test_other_separators_and_words_for_no_label(mark, none):
    sides = {"actual": _SETS, "predicted": _GIVEN}
    frame = pd.DataFrame({name: [mark.join(each) or none for each in sets] for name, sets in sides.items()})
    found = metrics.evaluate(frame).metrics
    assert (found["micro_recall"].value, found["micro_precision"].value) == pytest.approx((7 / 9, 7 / 8))


@pytest.mark.parametrize("spell", [json.dumps, str, dict])
def test_scores_in_a_mapping_a_cell(spell):
    scores = [spell({name: 0.9 if name in given else 1e-05 for name in "abc"}) for given in _GIVEN]
    found = metrics.evaluate(pd.DataFrame({"actual": ["|".join(each) for each in _SETS], "predicted": scores})).metrics
    assert (found["micro_recall"].value, found["micro_precision"].value) == pytest.approx((7 / 9, 7 / 8))


def test_columns_of_marks_and_blanks(tmp_path):
    sides = {"actual": _SETS, "predicted": _GIVEN}
    marks = {f"{n}_{side}": [1 if n in each else None for each in sets] for side, sets in sides.items() for n in "abc"}
    pd.DataFrame(marks).to_csv(tmp_path / "marks.csv", index=False)
    found = metrics.evaluate(tmp_path / "marks.csv")
    assert found.to_dict()["rows"]["used"] == 80 and found.metrics["micro_recall"].value == pytest.approx(7 / 9)


def test_na_among_marks_is_a_gap(tmp_path):
    sides = {"actual": _SETS, "predicted": _GIVEN}
    marks = {f"{n}_{side}": ["1" * (n in each) for each in sets] for side, sets in sides.items() for n in "abc"}
    marks["a_actual"][:8] = ["NA"] * 8
    pd.DataFrame(marks).to_csv(tmp_path / "marks.csv", index=False)
    assert metrics.evaluate(tmp_path / "marks.csv").to_dict()["rows"] == {"used": 72, "skipped": 8}


def test_a_label_without_scores_is_given_at_no_threshold():
    columns = {f"{name}_true": [int(name in each) for each in _SETS] for name in "abc"}
    scores = {f"{name}_score": [0.9 if name in each else 0.1 for each in _GIVEN] for name in "ab"}
    assert metrics.evaluate(pd.DataFrame(columns | scores), threshold=0).metrics["micro_recall"].value == 6 / 9


def test_lists_of_labels_and_sparse_matrices_as_arrays():
    actual, given = (np.array([[name in each for name in "abc"] for each in sets]) * 1 for sets in (_SETS, _GIVEN))
    scores = 0.1 + 0.8 * given
    for sides in (
        (_SETS, _GIVEN),
        (_SETS, scores),
        (sparse.csr_matrix(actual), sparse.csr_matrix(given)),
        (actual, [np.column_stack([1 - own, own]) for own in scores.T]),
    ):
        assert metrics.evaluate(*sides).metrics["micro_recall"].value == pytest.approx(7 / 9)


def test_a_mapping_may_leave_out_the_unlikely_labels():
    scores = [json.dumps({f"topic:{name}": 0.9 for name in given}) for given in _GIVEN]
    actual = ["|".join(f"topic:{name}" for name in each) for each in _SETS]
    found = metrics.evaluate(pd.DataFrame({"actual": actual, "predicted": scores}))
    assert found.to_dict()["rows"]["used"] == 80 and found.metrics["micro_recall"].value == pytest.approx(7 / 9)


def test_matrices_of_several_models():
    actual, given = (np.array([[name in each for name in "abc"] for each in sets]) * 1 for sets in (_SETS, _GIVEN))
    found = metrics.evaluate(actual, 0.1 + 0.8 * actual, baseline=0.1 + 0.8 * given).to_dict()
    assert found["baseline"]["metrics"]["micro_recall"]["difference"] == pytest.approx(2 / 9)


def test_the_steps_of_a_scale_are_no_sets():
    steps = ["none", "low", "low/medium", "medium", "medium/high", "high"] * 10
    assert metrics.evaluate(pd.DataFrame({"actual": steps, "predicted": steps})).to_dict()["task"] == "multiclass"


def test_one_column_of_marks_and_blanks_is_not_judged_on_the_marks_alone():
    frame = support.binary(200)
    with pytest.raises(metrics.InputError, match="holds only"):
        metrics.evaluate(frame.assign(actual=frame["actual"].where(frame["actual"] == 1)))
