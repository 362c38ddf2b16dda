"""Which columns hold predictions."""

import re

import numpy as np

from ...errors import InputError, ask
from ...settings import Reading
from ..tables import labels
from ..tables.table import Table
from ..vocabulary import ACTUAL_MARK, PREDICTED_MARK, has, is_bookkeeping, is_named, stem, words
from . import class_columns


def chosen(table: Table, reading: Reading) -> list[str]:
    """The user's choice. The name of a column of lists stands for all its parts."""
    found = []
    for name in reading.predicted:
        parts = [column for column in table.columns if column.startswith(f"{name}[") or column == name + PREDICTED_MARK]
        found += parts if parts and name not in table.columns else [table.find(name, "predicted", many=True)]
    return list(dict.fromkeys(found))


def named(table: Table) -> tuple[list[str], list[str]]:
    """Columns whose names say that they are predictions, and those that only may be, as "credit_score" may."""
    sure, maybe = _labels_by_habit(table), list[str]()
    for name in table.columns:
        if name.endswith(ACTUAL_MARK) or not has(name, "predicted", "probability", "score"):
            continue
        if words(name)[:2] == ("raw", "prediction") or table.is_date(name):
            continue
        if has(name, "predicted", "probability"):
            sure.append(name)
        elif not has(name, "actual") and table.is_numeric(name) and not table.is_index(name):
            (maybe if stem(name) or words(name) in (("model",), ("margin",), ("risk",)) else sure).append(name)
    # "yhat_lower" is an aside of "yhat", but "predicted_max_temp" is the prediction of "max_temp".
    kept = [name for name in sure if not _is_aside(name) or is_named(name, "confidence") or partner(table, name)]
    return kept, [name for name in maybe if not has(name, "aside")]


def _is_aside(name: str) -> bool:
    is_quantile = has(name, "predicted") and re.search(r"\bp (5|10|25|75|90|95|99)$", " ".join(words(name)))
    return has(name, "aside") or bool(is_quantile)


def is_doubtful(name: str) -> bool:
    """A name that an input of the model could have too, such as "risk_score"."""
    return not has(name, "predicted", "probability") and (
        has(name, "score") and bool(stem(name) or "risk" in words(name))
    )


def _labels_by_habit(table: Table) -> list[str]:
    """Predictions under a name that elsewhere means the actual value."""
    names = list(table.columns)
    plain = [" ".join(words(name)) for name in names]
    if "truth" in plain and "response" in plain:  # mlr3
        return [names[plain.index("response")]]
    if len(names) < 3 or "label" not in plain:
        return []
    label = names[at := plain.index("label")]
    if plain[at + 1 : at + 2] == ["score"]:  # Hugging Face and PyCaret 2: a label, and the confidence in it
        score = names[at + 1]
        classes = {labels.key(cell) for cell in table.probe(label)}
        others = [name for name in names if name not in (label, score) and not has(name, "predicted")]
        has_actual = any(has(n, "actual") or {labels.key(c) for c in table.probe(n)} == classes for n in others)
        if has_actual and class_columns.holds_chances(table, score):
            is_confidence = np.nanmin(table.numbers(score), initial=1) >= 1 / max(table.spellings(label), 2)
            return [label] if is_confidence else []
    elif names[-1] == "Label" and not any(has(name, "predicted", "probability", "score") for name in names):
        return [label] if table.is_numeric(label) and class_columns.has_fractions(table, [label]) else []  # PyCaret 2
    return []


def partner(table: Table, prediction: str) -> str | None:
    """ "Sales" for "Predicted_Sales", and "churned" for "churn_probability"."""
    own = "".join(stem(prediction))
    if not own or own.isdecimal():
        return None
    others = [name for name in table.columns if name != prediction and not has(name, "predicted", "probability")]
    same = [name for name in others if "".join(stem(name)) == own and not _is_other_score(name, prediction)]
    same = same or [name for name in others if "".join(stem(name)) in (own + "ed", own + "d", own + "s")]
    same = [name for name in same if has(name, "actual")] or same
    return same[0] if len(same) == 1 else None


def _is_other_score(name: str, prediction: str) -> bool:
    return has(name, "score") and not has(name, "actual") and not set(words(name)) < set(words(prediction))


def find(table: Table, reading: Reading, actuals: list[str]) -> list[str]:
    """The plainest name first. Columns named after classes are found later."""
    if found := chosen(table, reading):
        if both := set(found) & set(actuals):
            raise InputError(
                "same_column",
                '"{column}" cannot be both the actual value and the prediction. Choose another column.',
                column=both.pop(),
            )
        return found
    sure, maybe = ([name for name in names if name not in actuals] for names in named(table))
    is_two_class, own = len(set(table.probe(actuals[0]))) <= 2, stem(actuals[0])
    found = sure + [name for name in maybe if is_two_class and class_columns.holds_chances(table, name)]
    if not found:
        models = [name for name in maybe if has(name, "score") and ("model" in words(name) or stem(name) == own)]
        found = models or (maybe if len(maybe) == 1 and (is_two_class or len(table.columns) == 2) else [])
    if not found and len(rest := _plausible(table, actuals)) == 1 and not has(rest[0], "actual"):
        found = rest
    return sorted(found, key=lambda name: (is_doubtful(name), stem(name) not in ((), own)))


def _plausible(table: Table, actuals: list[str]) -> list[str]:
    rest = [name for name in table.columns if name not in actuals and not has(name, "aside")]
    return [name for name in rest if not (table.is_index(name) or table.is_date(name) or is_bookkeeping(name))]


def question(table: Table, actual: str) -> InputError:
    if not (others := _plausible(table, [actual]) or [name for name in table.columns if name != actual]):
        return InputError(
            "one_column",
            'The file has only the column "{actual}". It needs actual values and predicted ones.',
            actual=actual,
        )
    return ask("which_predicted", "Which column holds the predictions?", "predicted", others, many=True)
