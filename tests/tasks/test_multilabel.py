"""Several labels a row, however they are written."""

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from sklearn import metrics as sk

from tests import support

NAMES = np.array(["billing", "delay", "damage"])
PAIRS = support.multilabel(300)
Y, S = PAIRS.iloc[:, :3].to_numpy() == 1, PAIRS.iloc[:, 3:].to_numpy()
F1 = sk.f1_score(Y, S >= 0.5, average="macro")


def sets(write, flags=S >= 0.5):
    return pd.DataFrame(
        {side: [write(NAMES[row].tolist()) for row in each] for side, each in (("actual", Y), ("predicted", flags))}
    )


@pytest.mark.parametrize(
    "write", ["|".join, ", ".join, ";".join, str, list, lambda names: "|".join(names[::-1]).upper()]
)
def test_every_spelling_of_a_set_gives_the_same_figures(write):
    frame = sets(write)
    text = frame.to_json(orient="records", lines=True) if write is list else frame.to_csv(index=False)
    for result in (metrics.evaluate(frame), support.read(text), support.read(text.replace("\n", "\n\n"))):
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
