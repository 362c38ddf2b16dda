"""Whether a file holds classes or amounts."""

from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...language import Message
from ...settings import Reading
from ...stats.estimate import Array
from ...stats.weights import Weights
from ..tables import limits, numbers
from ..tables.table import Table
from ..vocabulary import has
from . import class_columns
from .profiles import IGNORED, MOST_CODES, Profile


@dataclass(frozen=True)
class Guess:
    has_classes: bool
    note: Message | None = None
    """If it could have been the other."""


_CLASSES, _AMOUNTS = Guess(True), Guess(False)
_TAKEN_AS_CLASSES = Message(
    "The values are whole numbers and were taken as classes. If they are amounts, change the task to regression."
)
_TAKEN_AS_AMOUNTS = Message(
    "The values are whole numbers and were taken as amounts. If they are classes, change the task to multiclass."
)


def ignored_rows(table: Table, actual: str) -> Array | None:
    """Those marked -100 among codes of classes."""
    excerpt = Profile(table.excerpt(), actual)
    if excerpt.numbers is None or excerpt.has_fractions or len(excerpt.keys) > limits.MOST_CLASSES / 2:
        return None
    if table.spellings(actual) > limits.MOST_CLASSES:
        return None
    first, *others = (found := table.classes(actual)).names or [""]
    return found.codes == 0 if first == str(IGNORED) and others and all(map(str.isdecimal, others)) else None


def may_be_amounts(table: Table, actual: str, predictions: list[str]) -> bool:
    return all(map(table.is_numeric, [actual, *predictions])) and not any(
        has(n, "probability", "score") for n in predictions
    )


def guess(table: Table, reading: Reading, actuals: list[str], predictions: list[str], counts: Array | None) -> Guess:
    if reading.task or len(actuals) > 1:
        return _AMOUNTS if reading.task in (None, "regression") else _CLASSES
    actual = actuals[0]
    own, theirs = Profile(table.excerpt(), actual), [Profile(table.excerpt(), name) for name in predictions]
    if own.numbers is None:
        return _CLASSES
    if (
        set(own.keys) in ({"0"}, {"1"}, {"0", "1"})
        and table.spellings(actual) <= 10
        and len(table.classes(actual).names) <= 2
    ):
        return _CLASSES
    try:
        values = table.numbers(actual)
    except InputError as error:
        # Text that is predicted too, such as "5+", is a class. Any other is a fault.
        texts = {key for key in own.keys if not numbers.looks_numeric(key)}
        is_class = bool(texts) and (len(own.keys) == 2 or any(texts & set(other.keys) for other in theirs))
        if error.code == "not_a_number" and is_class and not (own.has_fractions or len(own.keys) > 10 * MOST_CODES):
            return _CLASSES
        raise
    if own.has_fractions:
        return _AMOUNTS
    values = values[np.isfinite(values)]
    if (values != np.round(values)).any() or len(distinct := np.unique(values)) > limits.MOST_CLASSES:
        return _AMOUNTS
    groups = class_columns.find(table, list(table.columns), table.classes(actual).names, actual)
    if any(len(group.columns) > 1 for group in groups):
        return _CLASSES
    numeric = [other for other in theirs if other.numbers is not None]
    if not numeric:
        return Guess(len(distinct) <= MOST_CODES)
    whole = [other.name for other in numeric if not other.has_fractions]
    is_score = all(not has(other.name, "predicted") or has(other.name, "probability", "score") for other in numeric)
    if len(distinct) == 2 and (is_score or numeric[0].holds_chances):
        return _CLASSES
    if not whole:
        return Guess(
            numeric[0].holds_chances and has(numeric[0].name, "probability", "score") and len(distinct) <= MOST_CODES
        )
    # A forecast of slow sales stays under 1 too.
    has_confidence = any(
        o.holds_chances and (has(o.name, "probability", "score") or not has(o.name, "predicted")) for o in numeric
    )
    if len(whole) < len(numeric) and not has_confidence:  # a rounded copy of a predicted amount, or a naive forecast
        return _AMOUNTS
    return _classes_or_amounts(table, actual, whole[0], distinct, counts, has_confidence=has_confidence)


def _classes_or_amounts(
    table: Table, actual: str, predicted: str, distinct: Array, counts: Array | None, *, has_confidence: bool
) -> Guess:
    """Whole numbers on both sides: codes of classes, ratings, or counts."""
    y, p = table.numbers(actual), table.numbers(predicted)
    known = np.isfinite(y) & np.isfinite(p)
    y, p, cases = y[known], p[known], Weights(len(table), count=counts).take(known)
    every = np.union1d(distinct, p)
    if len(every) <= 2 or not len(y):
        return _CLASSES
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
        return Guess(True, _TAKEN_AS_CLASSES)
    return Guess(False, _TAKEN_AS_AMOUNTS if len(every) <= MOST_CODES else None)
