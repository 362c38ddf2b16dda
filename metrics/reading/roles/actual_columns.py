"""Which column holds the actual values. A plain name settles it; a weaker one must be borne out by the values."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ...errors import InputError, Option, ask
from ...settings import Reading
from ..tables import labels
from ..tables.table import Table
from ..vocabulary import ACTUAL_MARK, has, is_bookkeeping, stem, words
from . import class_columns, prediction_columns

Hint = Callable[[str], bool]
_ROWS_COMPARED = 2000


def find(table: Table, reading: Reading, from_second_file: list[str] | None) -> list[str]:
    """Usually one column; several for a regression with several outputs."""
    if reading.actual:
        marked = (name + ACTUAL_MARK if name + ACTUAL_MARK in table.columns else name for name in reading.actual)
        return [table.find(name, "actual", many=True) for name in marked]
    chosen, (sure, maybe) = prediction_columns.chosen(table, reading), prediction_columns.named(table)
    scored = _scores_that_are_predicted(table, sure)
    predictions = chosen or [name for name in sure if name not in scored] or maybe
    taken = {*predictions, *sure} - set(scored)
    usable = [name for name in from_second_file or table.columns if name not in taken and _could_be(table, name)]
    partners = [own for name in predictions if (own := prediction_columns.partner(table, name)) and own in usable]
    stems = {stem(name) for name in predictions} - {()}
    for outputs in (
        list(dict.fromkeys(partners)),
        [n for n in usable if has(n, "actual", "target") and stem(n) in stems],
    ):
        if len(outputs) > 1 and all(table.is_numeric(name) and len(set(table.probe(name))) > 2 for name in outputs):
            return outputs

    @cache
    def fits(name: str) -> bool:
        return any(_fits(table, name, prediction) for prediction in predictions[:3])

    plain: tuple[Hint, ...] = (
        lambda name: has(name, "actual") and not stem(name),
        lambda name: name in partners,
        lambda name: words(name) in (("y", "test"), ("test", "y")),
    )
    weak: tuple[Hint, ...] = (
        lambda name: has(name, "actual") and not has(name, "aside", "earlier"),
        lambda name: has(name, "target") and not stem(name),
        lambda name: name in scored,
        lambda name: _has_predicted_classes(table, name, predictions),
        lambda name: has(name, "event") and len(stem(name)) == 1 and table.spellings(name) <= 4,
        lambda name: has(name, "target") and fits(name),
        lambda name: _stands_where_tools_put_it(table, name, predictions) and [n for n in usable if fits(n)] == [name],
    )
    for hint in (*plain, *weak):
        found = [name for name in usable if hint(name)]
        if hint in weak and found and len(usable) > 1 and not any(map(fits, found)) and any(map(fits, usable[:100])):
            break
        if len(found) > 1:
            raise ask("which_actual", "More than one column could hold the actual values.", "actual", found, many=True)
        if found:
            return found
    if len(usable) == 1 and (from_second_file or (predictions and not _is_class_score(table, usable[0], predictions))):
        return usable
    if not predictions and len(usable) == 2 and len(few := [n for n in usable if table.spellings(n) <= 2]) == 1:
        return few
    if not usable:
        raise InputError(
            "no_actuals",
            "The file has predictions but no actual values. Add a column of actual values, name it with "
            "{actual_option}, or give a second file of them with {actuals_option}.",
            actual_option=Option("actual"),
            actuals_option=Option("actuals"),
        )
    likeliest = sorted(usable[::-1][:200], key=lambda name: not fits(name)) if predictions else usable
    raise ask("which_actual", "Which column holds the actual values?", "actual", likeliest, many=True)


def _scores_that_are_predicted(table: Table, sure: list[str]) -> list[str]:
    """ "score" beside "predicted_score" is the actual value; beside "probability" it is another model."""
    predicted = [name for name in sure if has(name, "predicted")]
    return [
        name
        for name in sure
        if has(name, "score")
        and not has(name, "predicted", "probability")
        and any(set(words(name)) < set(words(p)) or not class_columns.holds_chances(table, name) for p in predicted)
    ]


def _could_be(table: Table, name: str) -> bool:
    if name.endswith(ACTUAL_MARK):
        return True
    counts_rows = words(name) == ("obs",) and table.probe(name)[:6] == list("123456") and len(table.columns) > 2  # SAS
    is_chance = words(name)[:1] == ("p",) and class_columns.holds_chances(table, name)
    is_other = has(name, "predicted", "probability") or is_bookkeeping(name) or counts_rows or is_chance
    return not (is_other or table.is_date(name) or table.is_index(name))


def _keys(table: Table, name: str) -> set[str]:
    return {labels.key(cell) for cell in set(table.probe(name))}


def _fits(table: Table, name: str, prediction: str) -> bool:
    """Whether the prediction could be one of this column: the same classes, a score for two, or the same scale."""
    own, theirs = _keys(table, name), _keys(table, prediction)
    if not table.is_numeric(prediction) or len(theirs) <= 2:
        return len(own) > 1 and (theirs <= own and len(own) <= 2 * len(theirs))
    if len(own) == 2:
        return class_columns.holds_chances(table, prediction) or not has(prediction, "predicted")
    if not table.is_numeric(name):
        return False
    head = table.sliced(0, _ROWS_COMPARED)
    try:
        y, p = head.numbers(name), head.numbers(prediction)
    except InputError:
        return False
    known = (np.abs(y) < 1e60) & (np.abs(p) < 1e60)
    return bool(known.any() and np.square(y[known] - p[known]).mean() < y[known].var())


def _stands_where_tools_put_it(table: Table, name: str, predictions: list[str]) -> bool:
    """PyCaret and tidymodels keep the outcome beside the prediction. For classes, any 0/1 feature could be there."""
    order = [column for column in table.columns if not is_bookkeeping(column)]
    beside = {
        order[at + step] for at, c in enumerate(order) if c == name for step in (-1, 1) if 0 <= at + step < len(order)
    }
    return len(_keys(table, name)) > 10 and bool(beside & set(predictions) & {"prediction_label", "Label", ".pred"})


def _has_predicted_classes(table: Table, name: str, predictions: list[str]) -> bool:
    """Whether the column holds the classes that are predicted. Any yes/no feature would, so only other words count."""
    keys = _keys(table, name)
    if table.is_numeric(name) or all(labels.convention(key) is not None and len(key) < 6 for key in keys):
        return False
    return any(2 * len(keys & (_keys(table, p) | {" ".join(stem(p))})) >= len(keys) for p in predictions)


def _is_class_score(table: Table, name: str, predictions: list[str]) -> bool:
    predicted = {words(cell) for other in predictions for cell in set(table.probe(other))}
    return words(name) in predicted and class_columns.holds_chances(table, name)
