"""Whether a file holds classes or amounts."""

from typing import Literal

import numpy as np

from ...errors import InputError, Question
from ...language import Message
from ...stats.estimate import Array
from ...stats.weights import Weights
from ..tables import labels, limits
from ..tables.table import Table
from ..vocabulary import has
from . import class_columns

Kind = Literal["classes", "amounts"]
_TAKEN_AS_CLASSES = Message(
    "The values are whole numbers and were taken as classes. If they are amounts, change the task to regression."
)
_TAKEN_AS_AMOUNTS = Message(
    "The values are whole numbers and were taken as amounts. If they are classes, change the task to multiclass."
)


def guess(table: Table, actual: str, predictions: list[str], counts: Array | None) -> tuple[Kind, Message | None]:
    """With a note if it could have been the other."""
    if not table.is_numeric(actual):
        return "classes", None
    keys = {labels.key(cell) for cell in set(table.probe(actual))}
    are_flags = keys <= {"0", "1"} or keys <= {"-1", "1"}
    if are_flags and table.spellings(actual) <= 10 and len(table.classes(actual).names) <= 2:
        return "classes", None
    try:
        values = table.numbers(actual)
    except Question:
        raise
    except InputError:
        if table.spellings(actual) <= min(20, len(table) // 2):
            return "classes", None
        raise
    values = values[np.isfinite(values)]
    if (values != np.round(values)).any() or len(distinct := np.unique(values)) > limits.MOST_CLASSES:
        return "amounts", None
    groups = class_columns.find(table, list(table.columns), table.classes(actual).names, actual)
    if any(len(group.columns) > 1 for group in groups):
        return "classes", None
    numeric = [name for name in predictions if table.is_numeric(name)]
    if not numeric:
        return ("classes" if any(table.probe(name) for name in predictions) or len(distinct) <= 2 else "amounts"), None
    whole = [name for name in numeric if not np.nan_to_num(table.numbers(name) % 1).any()]
    is_score = all(not has(name, "predicted") or has(name, "probability", "score") for name in numeric)
    if len(distinct) == 2 and (is_score or class_columns.holds_chances(table, numeric[0])):
        return "classes", None
    if not whole:
        is_chance = class_columns.holds_chances(table, numeric[0]) and has(numeric[0], "probability", "score")
        return ("classes" if is_chance and len(distinct) <= 20 else "amounts"), None
    return _classes_or_amounts(table, actual, whole[0], distinct, counts, has_confidence=len(whole) < len(numeric))


def _classes_or_amounts(
    table: Table, actual: str, predicted: str, distinct: Array, counts: Array | None, *, has_confidence: bool
) -> tuple[Kind, Message | None]:
    """Whole numbers on both sides: codes of classes, ratings, or counts."""
    y, p = table.numbers(actual), table.numbers(predicted)
    known = np.isfinite(y) & np.isfinite(p)
    y, p, cases = y[known], p[known], Weights(len(table), count=counts).take(known)
    every = np.union1d(distinct, p)
    if len(every) <= 2 or not len(y):
        return "classes", None
    are_codes = every[0] in (-1, 0, 1) and every[-1] - every[0] < 1.5 * len(every)
    wrong = y != p
    if has(actual, "amount") or has(predicted, "amount"):
        is_classes: bool | np.bool_ = False
    elif len(every) <= 11:
        is_classes = are_codes or (np.isin(p, distinct).all() and cases.mean(wrong) < 0.5)
    else:
        # A wrong amount lands near the right one; a wrong class lands anywhere.
        spread = cases.mean((y - cases.mean(y)) ** 2) ** 0.5
        scattered = not wrong.any() or cases.take(wrong).mean(np.abs(y - p)[wrong]) > 0.7 * spread
        is_classes = (
            cases.cases >= 2 * len(every)
            and cases.mean(wrong) < 1 - 3 / len(every)
            and scattered
            and cases.mean(np.isin(p, distinct)) > 0.9
        )
    named_so = has(actual, "category") or has_confidence
    if is_classes or (named_so and are_codes):
        return "classes", _TAKEN_AS_CLASSES
    return "amounts", _TAKEN_AS_AMOUNTS if len(every) <= 20 else None
