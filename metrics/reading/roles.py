"""Which column holds the actual values, which hold predictions, and what kind of task that makes."""

import re
from collections.abc import Callable

import numpy as np

from ..errors import InputError, Question, ask
from ..settings import Reading, Task
from . import class_columns, labels, limits
from .joining import ACTUAL_MARK, PREDICTED_MARK
from .table import Table
from .vocabulary import has, is_named, stem, words


def chosen_predictions(table: Table, reading: Reading) -> list[str]:
    """The user's choice. The name of a column of lists stands for all its parts."""
    found = []
    for name in reading.predicted:
        parts = [column for column in table.columns if column.startswith(f"{name}[") or column == name + PREDICTED_MARK]
        found += parts if parts and name not in table.columns else [table.find(name, "predicted", many=True)]
    return list(dict.fromkeys(found))


def named_predictions(table: Table) -> tuple[list[str], list[str]]:
    """Columns whose names say that they are predictions, and those that only may be, as "credit_score" may."""
    sure: list[str] = []
    maybe: list[str] = []
    for name in table.columns:
        if name.endswith(ACTUAL_MARK) or not has(name, "predicted", "probability", "score"):
            continue
        if words(name)[:2] == ("raw", "prediction") or table.is_date(name):
            continue
        if has(name, "predicted", "probability"):
            sure.append(name)
        elif not has(name, "actual") and table.is_numeric(name) and not table.is_index(name):
            (maybe if stem(name) or words(name) in (("model",), ("margin",), ("risk",)) else sure).append(name)
    if _is_old_pycaret(table):
        sure.append("Label")
    # "yhat_lower" is an aside of "yhat", but "predicted_max_temp" is a prediction if nothing plainer is.
    plain = [name for name in sure if not has(name, "aside") and not _is_quantile(name)]
    if not plain:
        plain = [name for name in sure if _partner(table, name) or is_named(name, "confidence")]
    plain += [name for name in sure if name not in plain and (is_named(name, "confidence") or _partner(table, name))]
    return plain, [name for name in maybe if not has(name, "aside")]


def _is_quantile(name: str) -> bool:
    return has(name, "predicted") and re.search(r"\bp (5|10|25|75|90|95|99)$", " ".join(words(name))) is not None


def _is_old_pycaret(table: Table) -> bool:
    """PyCaret 2 appends its prediction as "Label", and its confidence in that as "Score"."""
    if list(table.columns)[-2:] != ["Label", "Score"] or len(table.columns) < 3 or not table.is_numeric("Score"):
        return False
    scores = np.nan_to_num(table.numbers("Score"), nan=1.0)
    return bool(scores.min() >= 1 / max(table.spellings("Label"), 2) and scores.max() <= 1)


def _partner(table: Table, prediction: str) -> str | None:
    """ "Sales" for "Predicted_Sales", and "churned" for "churn_probability"."""
    own = "".join(stem(prediction))
    others = [name for name in table.columns if name != prediction and not has(name, "predicted", "probability")]
    same = [name for name in others if "".join(stem(name)) == own and not _is_other_score(name, prediction)]
    same = same or [name for name in others if "".join(stem(name)) in (own + "ed", own + "d", own + "s")]
    same = [name for name in same if has(name, "actual")] or same
    return same[0] if own and not own.isdecimal() and len(same) == 1 else None


def _is_other_score(name: str, prediction: str) -> bool:
    return has(name, "score") and not has(name, "actual") and not set(words(name)) < set(words(prediction))


def find_actuals(table: Table, reading: Reading, from_second_file: list[str] | None) -> list[str]:
    """Usually one column; several for a regression with several outputs."""
    if reading.actual:
        marked = (name + ACTUAL_MARK if name + ACTUAL_MARK in table.columns else name for name in reading.actual)
        return [table.find(name, "actual", many=True) for name in marked]
    chosen = chosen_predictions(table, reading)
    sure, maybe = named_predictions(table)
    predictions = chosen or sure or maybe
    # "score" beside "predicted_score" is the actual value, and beside "probability" it is another model.
    plain_scores = [name for name in sure if not has(name, "predicted", "probability") and name != "Label"]
    paired = [
        name for name in plain_scores if any(set(words(name)) < set(words(p)) and has(p, "predicted") for p in sure)
    ]
    free = [
        name
        for name in from_second_file or table.columns
        if name not in chosen
        and (name in paired or name not in sure)
        and (name.endswith(ACTUAL_MARK) or not has(name, "predicted", "probability"))
        and not (words(name)[:1] == ("p",) and class_columns.holds_chances(table, name))
        and not table.is_date(name)
    ]
    usable = [
        name for name in free if not table.is_index(name) and name not in ([] if chosen else predictions)
    ] + paired
    partners = list(dict.fromkeys(p for name in predictions if (p := _partner(table, name)) in usable and p))
    numbered = [
        name
        for name in usable
        if has(name, "actual", "target") and any(stem(name) == stem(p) != () for p in predictions)
    ]
    for outputs in (partners, numbered):
        if len(outputs) > 1 and all(table.is_numeric(name) and len(set(table.probe(name))) > 2 for name in outputs):
            return outputs
    hints: tuple[Callable[[str], bool], ...] = (
        lambda name: has(name, "actual") and not stem(name) and not _counts_rows(table, name, usable),
        lambda name: name in partners,
        lambda name: words(name) in (("y", "test"), ("test", "y")),
        lambda name: has(name, "actual") and not has(name, "aside") and not _counts_rows(table, name, usable),
        lambda name: has(name, "target") and not stem(name),
        lambda name: name in paired,
        lambda name: _has_predicted_classes(table, name, predictions),
        lambda name: has(name, "event") and len(stem(name)) == 1 and table.spellings(name) <= 4,
    )
    for hint in hints:
        if len(found := [name for name in dict.fromkeys(usable) if hint(name)]) == 1:
            return found
        if found:
            raise ask("More than one column could hold the actual values.", "actual", found, many=True)
    if predictions and len(usable) == 1 and not class_columns.is_probability_of(usable[0], table, predictions):
        return usable
    if not predictions and len(usable) == 2:
        two_valued = [name for name in usable if table.spellings(name) <= 2]
        if len(two_valued) == 1:
            return two_valued
    if not usable:
        raise InputError(
            "The file has predictions but no actual values. Add a column of actual values, "
            "name it with --actual, or give a second file of them with --actuals."
        )
    raise ask(
        "Which column holds the actual values?", "actual", _likeliest_first(table, usable, predictions), many=True
    )


def _counts_rows(table: Table, name: str, usable: list[str]) -> bool:
    """SAS numbers its rows in a column called "Obs"."""
    return len(usable) > 1 and table.probe(name)[:6] == ["1", "2", "3", "4", "5", "6"] and "obs" in words(name)[0]


def _has_predicted_classes(table: Table, name: str, predictions: list[str]) -> bool:
    """Whether the column holds the classes that are predicted. Any 0/1 feature would, so only words count."""
    if table.is_numeric(name):
        return False
    keys = {labels.key(cell) for cell in set(table.probe(name))}
    if all(labels.convention(key) is not None for key in keys):
        return False
    for prediction in predictions:
        predicted = {labels.key(cell) for cell in set(table.probe(prediction))} | {" ".join(stem(prediction))}
        if 2 * len(keys & predicted) >= len(keys):
            return True
    return False


def _likeliest_first(table: Table, usable: list[str], predictions: list[str]) -> list[str]:
    """Tools append predictions to the data, in which the actual value tends to come last."""
    order = list(table.columns)
    anchor = order.index(predictions[0]) if predictions else 0
    return sorted(dict.fromkeys(usable), key=lambda name: abs(order.index(name) - anchor))


def find_predictions(table: Table, reading: Reading, actuals: list[str]) -> list[str]:
    """Columns of predictions, the plainest name first. Columns named after classes are found later."""
    if chosen := chosen_predictions(table, reading):
        if both := set(chosen) & set(actuals):
            raise InputError(
                f'"{both.pop()}" cannot be both the actual value and the prediction. Choose another column.'
            )
        return chosen
    sure, maybe = ([name for name in names if name not in actuals] for names in named_predictions(table))
    chances = [name for name in maybe if class_columns.holds_chances(table, name)]
    is_two_class = len(set(table.probe(actuals[0]))) <= 2
    found = sure + chances if is_two_class else sure
    if not found:
        models = [
            name for name in maybe if has(name, "score") and ("model" in words(name) or stem(name) == stem(actuals[0]))
        ]
        found = models or (maybe if len(maybe) == 1 and (is_two_class or len(table.columns) == 2) else [])
    if not found:
        rest = [
            name for name in table.columns if name not in actuals and not (table.is_index(name) or table.is_date(name))
        ]
        found = rest if len(rest) == 1 and not has(rest[0], "aside", "actual") else []
    return sorted(found, key=lambda name: bool(stem(name)) and stem(name) != stem(actuals[0]))


def ask_for_predictions(table: Table, actual: str) -> InputError:
    others = [name for name in table.columns if name != actual]
    if not others:
        return InputError(f'The file has only the column "{actual}". It needs actual values and predicted ones.')
    return ask("Which column holds the predictions?", "predicted", others, many=True)


def guess_task(table: Table, actual: str, predictions: list[str]) -> tuple[Task, str | None]:
    """The task, with a note if it could have been another. Classes are counted later, so "binary" means any."""
    if not table.is_numeric(actual):
        return "binary", None
    keys = {labels.key(cell) for cell in set(table.probe(actual))}
    are_flags = keys <= {"0", "1"} or keys <= {"-1", "1"}
    if are_flags and table.spellings(actual) <= 10 and len(table.classes(actual).names) <= 2:
        return "binary", None
    try:
        values = table.numbers(actual)
    except Question:
        raise
    except InputError:
        if table.spellings(actual) <= min(20, len(table) // 2):
            return "binary", None
        raise
    values = values[np.isfinite(values)]
    if (values != np.round(values)).any() or len(distinct := np.unique(values)) > limits.MOST_CLASSES:
        return "regression", None
    groups = class_columns.find(table, list(table.columns), table.classes(actual).names, actual)
    if any(len(group.columns) > 1 for group in groups):
        return "binary", None
    numeric = [name for name in predictions if table.is_numeric(name)]
    if not numeric:
        return (
            "binary" if any(table.probe(name) for name in predictions) or len(distinct) <= 2 else "regression"
        ), None
    whole = [name for name in numeric if not np.nan_to_num(table.numbers(name) % 1).any()]
    is_score = all(not has(name, "predicted") or has(name, "probability", "score") for name in numeric)
    if len(distinct) == 2 and (is_score or class_columns.holds_chances(table, numeric[0])):
        return "binary", None
    if not whole:
        is_chance = class_columns.holds_chances(table, numeric[0]) and has(numeric[0], "probability", "score")
        return ("binary" if is_chance and len(distinct) <= 20 else "regression"), None
    return _classes_or_amounts(table, actual, whole[0], distinct, has_confidence=len(whole) < len(numeric))


def _classes_or_amounts(
    table: Table, actual: str, predicted: str, distinct: np.ndarray, *, has_confidence: bool
) -> tuple[Task, str | None]:
    """Whole numbers on both sides: codes of classes, ratings, or counts."""
    y, p = table.numbers(actual), table.numbers(predicted)
    known = np.isfinite(y) & np.isfinite(p)
    y, p = y[known], p[known]
    every = np.union1d(distinct, p)
    if len(every) <= 2:
        return "binary", None
    are_codes = every[0] in (-1, 0, 1) and every[-1] - every[0] < 1.5 * len(every)
    wrong = y != p
    if len(every) <= 11:
        is_classes = are_codes or (np.isin(p, distinct).all() and wrong.mean() < 0.5)
    else:
        # A wrong amount lands near the right one; a wrong class lands anywhere.
        scattered = not wrong.any() or np.abs(y - p)[wrong].mean() > 0.7 * y.std()
        is_classes = (
            len(y) >= 2 * len(every)
            and wrong.mean() < 1 - 3 / len(every)
            and scattered
            and np.isin(p, distinct).mean() > 0.9
        )
    named_so = not {"class", "label", "category", "digit"}.isdisjoint(words(actual)) or has_confidence
    if is_classes or (named_so and are_codes):
        return (
            "binary",
            (
                "The values are whole numbers and were taken as classes. If they are amounts, change the task to"
                " regression."
            ),
        )
    if len(every) <= 20:
        return (
            "regression",
            (
                "The values are whole numbers and were taken as amounts. If they are classes, change the task to"
                " multiclass."
            ),
        )
    return "regression", None
