import inspect

import numpy as np
import pandas as pd
import pytest
from modelready import metrics
from sklearn import metrics as sk


def test_each_function_has_the_keywords_of_its_own_tasks():
    recall, mae = (set(inspect.signature(function).parameters) for function in (metrics.recall, metrics.mae))
    assert {"threshold", "weight", "count", "positive"} <= recall and "tolerance" not in recall
    assert {"tolerance", "weight"} <= mae and "threshold" not in mae
    with pytest.raises(TypeError, match="treshold"):
        metrics.recall([1, 0], [0.9, 0.1], treshold=0.5)


@pytest.mark.parametrize(
    ("key", "actual", "predicted", "options", "expected"),
    [
        ("mae", [0, 1, 1], [0.5, 1, 0], {}, 0.5),
        ("mae", [1, 2], [2, 5], {"weight": [3, 1]}, 1.5),
        ("recall", [True, True, False], [0.9, 0.1, 0.1], {"count": [3, 1, 1]}, 0.75),
        ("recall", [True, True, False], [False, True, False], {"positive": False}, 1),
        ("recall", [-1, 1, 1], [-1, 1, -1], {}, 0.5),
        ("recall", ["yes", "yes", "no"], [0.9, 0.1, 0.2], {}, 0.5),
        ("recall", pd.Series(["a", "b", "c", "c"], dtype="category"), list("abca"), {"positive": "c"}, 0.5),
        ("recall", pd.Series([1, 1, 0], dtype="Int64"), [1, 0, 0], {}, 0.5),
        ("roc_auc", [0, 0, 1, 1], [300, 700, 650, 800], {}, 0.75),
        ("accuracy", [10, 20, 30], [10, 20, 25], {}, 2 / 3),
        ("accuracy", list("abc"), [[0.6, 0.3, 0.1], [0.1, 0.2, 0.7], [0.1, 0.2, 0.7]], {}, 2 / 3),
        ("accuracy", ["Yes", "no ", "yes"], ["1.0", "0", "FALSE"], {}, 2 / 3),
        ("accuracy", ["Cat", "dog ", "owl"], ["cat", "dog", "cat"], {}, 2 / 3),
        ("recall", [1, 1, -1, -1], [1, 0, 0, 0], {}, 0.5),
        ("recall", ["1", "1", "0"], ["0.9", "0.2", "0.1"], {}, 0.5),
        ("recall", ["yes", "yes", "no"], [1, 0, 0], {"positive": "no"}, 1),
        ("recall", [1, 1, 0, 2], [1, 0, 0, 2], {"count": [3, 1, 1, 0]}, 0.75),
        ("kappa", [0, 1, 1, 0], [0, 1, 0, 0], {}, sk.cohen_kappa_score([0, 1, 1, 0], [0, 1, 0, 0])),
    ],
)
def test_value(key, actual, predicted, options, expected):
    assert getattr(metrics, key)(actual, predicted, **options) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("actual", "predicted", "key"),
    [([10.0, 20.0], [12.5, 19.5], "mae"), ([10, 20, 30], [12, 19, 33], "mae"), ([0, 1, 2], [0, 2, 2], "kappa")],
)
def test_measure_tells_amounts_from_classes(actual, predicted, key):
    assert key in metrics.measure(actual, predicted)


@pytest.mark.parametrize(
    ("actual", "predicted", "options", "code"),
    [
        (["cat", "dog", "dog"], [0.9, 0.2, 0.1], {}, "which_positive"),
        ([0, 1, 0, 1], [1, 2, 1, 2], {}, "unknown_class"),
        (["a", None], ["a", "b"], {}, "gap"),
        (["a", np.nan], ["a", "b"], {}, "gap"),
        ([1, 0], [0.5], {}, "bad_shape"),
        ([1, 0], [0.5, 0.2], {"weight": [1, -1]}, "bad_weight"),
        ([1, 0], [0.5, 0.2], {"weight": "w"}, "bad_weight"),
        ([0, 1, 2], [0.5, 0.2, 0.3], {}, "one_score_many_classes"),
    ],
)
def test_refusals(actual, predicted, options, code):
    with pytest.raises(metrics.InputError) as raised:
        metrics.recall(actual, predicted, **options)
    assert raised.value.code == code
