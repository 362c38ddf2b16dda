import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from sklearn import metrics as sk

from tests import support
from tests.support import read

FRAME = support.binary(600)
BY_CLASS = np.where(FRAME["actual"], 1, 9)
FLAGS = FRAME["score"] >= 0.5


@pytest.mark.parametrize(
    "name", ["sample_weight", "SampleWeight", ".case_weights", "case_wts", "survey weight", "inv_prob_weight", "가중치"]
)
def test_a_plain_weight_is_used_and_shown(name):
    result = metrics.evaluate(FRAME.assign(**{name: BY_CLASS}))
    assert result.metrics["precision"].value == pytest.approx(
        sk.precision_score(FRAME["actual"], FLAGS, sample_weight=BY_CLASS)
    )
    assert f"weight: {name}" in str(result) and f"weighted by {name}" in result.report.byline
    assert result.evaluation.pinned_settings().weight == name


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("weight", "weight"),
        ("w", "weight"),
        ("exposure", "weight"),
        ("perwt", "weight"),
        ("weight_final", "weight"),
        ("n", "count"),
    ],
)
def test_a_doubtful_column_is_asked_about_if_it_moves_the_figures(name, role):
    with pytest.raises(metrics.Question) as raised:
        metrics.evaluate(FRAME.assign(**{name: BY_CLASS}))
    assert (raised.value.code, raised.value.options) == (f"which_{role}", (role,))
    found = [metrics.evaluate(FRAME.assign(**{name: BY_CLASS}), **answer) for answer in raised.value.answers.values()]
    assert [result.metrics["precision"].value for result in found] == pytest.approx(
        [sk.precision_score(FRAME["actual"], FLAGS, sample_weight=weights) for weights in (BY_CLASS, None)]
    )


def test_no_question_where_the_answer_would_not_matter_or_is_plain():
    random, plain = np.random.default_rng(0), support.values(metrics.evaluate(FRAME))
    measures = {name: random.normal(size=600) for name in ("height", "pulse", "age")}
    for columns in (
        {"weight": 3},
        {"weight": random.normal(70, 2, 600)},
        {"w": random.normal(size=600)},
        {"weight_kg": BY_CLASS},
        {"weight": 60 + 60 * FRAME["score"], **measures},
        {"count": BY_CLASS, "customer_id": range(600)},
    ):
        assert support.values(metrics.evaluate(FRAME.assign(**columns))) == plain


def test_a_predicted_weight_or_count_is_no_weight():
    frame = support.regression().round()
    for name in ("weight", "count"):
        found = metrics.evaluate(frame.set_axis([name, f"predicted_{name}"], axis=1)).to_dict()["reading"]
        assert (found["actual"], found["weight"], found["count"]) == (name, None, None)


@pytest.mark.parametrize(
    "text",
    [
        "actual,predicted,count\n1,1,90\n1,0,10\n0,1,45\n0,0,855\n",
        '"","Prediction","Reference","Freq"\n"1","ok","ok",855\n"2","bad","ok",45\n"3","ok","bad",10\n"4","bad","bad",90\n',
    ],
)
def test_a_cross_table_is_read_as_its_cases(text):
    found = read(text).to_dict()
    assert (found["confusion"], found["rows"]["used"]) == ({"tp": 90, "fp": 45, "fn": 10, "tn": 855}, 4)


CROSS = "actual,predicted,{}\nno,no,900\nyes,no,{}\nno,yes,30\nyes,yes,50\n"


@pytest.mark.parametrize("cell", ["-2", "<5", "0.5"])
def test_a_bad_cell_does_not_make_a_cross_table_four_cases(cell):
    with pytest.raises(metrics.InputError, match="row 3"):
        read(CROSS.format("Freq", cell))


@pytest.mark.parametrize("name", ["size", "0", "Count of id", "proportion"])
def test_a_cross_table_with_any_other_numbers_is_asked_about(name):
    with pytest.raises(metrics.Question) as raised:
        read(CROSS.format(name, 20))
    assert read(CROSS.format(name, 20), **next(iter(raised.value.answers.values()))).metrics["accuracy"].value == 0.95


@pytest.mark.parametrize("name", ["All", "Sum"])
def test_the_margins_of_a_cross_table_are_no_class(name):
    table = pd.crosstab(FRAME["actual"], FLAGS.astype(int).rename("predicted"), margins=True, margins_name=name)
    found = read(table.stack().rename("count").to_csv()).to_dict()
    assert (found["cases"], found["metrics"]["accuracy"]["value"]) == (600, sk.accuracy_score(FRAME["actual"], FLAGS))


def test_weights_that_are_shares_still_give_totals_in_cases():
    assert "of 600 cases" in metrics.evaluate(FRAME.assign(sample_weight=BY_CLASS / BY_CLASS.sum())).summary(
        details=True
    )


def test_a_cross_table_of_numbered_classes_is_no_regression():
    rows = [f"{a},{p},{80 if a == p else 5}" for a in (10, 20, 30) for p in (10, 20, 30)]
    assert read("\n".join(["actual,predicted,n", *rows])).metrics["accuracy"].value == pytest.approx(240 / 270)


@pytest.mark.parametrize(
    ("cells", "role", "cause"),
    [
        (["1", "-2", "1"], "weight", 'row 3: "-2" is negative'),
        (["1", "1", ""], "weight", 'row 4: "" is blank'),
        (["1", "inf", "1"], "weight", "row 3.*infinite"),
        (["0", "0", "0"], "weight", "row 2.*zero"),
        (["1", "heavy", "1"], "weight", "row 3.*not a number"),
        (["1", "1e200", "1"], "weight", "row 3.*too large"),
        (["1", "2.5", "1"], "count", "row 3.*not a whole number"),
    ],
)
def test_a_bad_weight_is_named_by_its_row(cells, role, cause):
    rows = [f"{at}.5,{at},{cell}" for at, cell in enumerate(cells)]
    with pytest.raises(metrics.InputError, match=cause):
        read("\n".join(["actual,predicted,w", *rows]), **{role: "w"})


def test_a_row_of_weight_zero_adds_nothing_but_is_a_row_of_the_file():
    found = read("actual,predicted,sample_weight\n1.5,2,1\n2.5,2,3\n9,900,0\n").to_dict()
    assert (found["rows"]["used"], found["metrics"]["max_error"]["value"]) == (3, 0.5)


def test_weights_come_with_the_actual_values_and_must_agree_between_models():
    frame = FRAME.assign(id=range(600), sample_weight=BY_CLASS)
    joined = metrics.evaluate(frame[["id", "score"]], actuals=frame.drop(columns="score")[:590])
    assert support.values(joined) == support.values(metrics.evaluate(frame[:590]))
    for other in (frame.assign(sample_weight=BY_CLASS[::-1]), frame):
        with pytest.raises(metrics.InputError, match="weights"):
            metrics.evaluate([frame if other is not frame else frame.drop(columns="sample_weight"), other])
    with pytest.raises(metrics.InputError, match="different values"):
        metrics.evaluate(frame.drop(columns="actual"), actuals=frame.drop(columns="score").assign(sample_weight=2))
