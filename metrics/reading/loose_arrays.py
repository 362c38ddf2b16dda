"""Arrays of actual values and predictions, as scikit-learn has them, put together as one table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, Option
from ..language import N_
from .tables.table import distinct_names

_COLUMN_OPTIONS = ("weight", "count", "amount", "baseline", "time", "lower", "upper", "id", "by")


def as_frame(actual: Any, predicted: Any, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The frame, and the options with a column's name in the place of each array."""
    if "sample_weight" in options:
        options = {"weight" if name == "sample_weight" else name: value for name, value in options.items()}
    given = [*_sides(actual, predicted), *_beside(options)]
    _refuse_misfits([(role, values) for role, _, values in given])
    names = distinct_names(name for _, name, _ in given)
    columns = {name: _column(values) for name, (_, _, values) in zip(names, given, strict=True)}
    chosen: dict[str, list[str]] = {}
    for name, (role, _, _) in zip(names, given, strict=True):
        chosen.setdefault(role, []).append(name)
    named = {role: own if role in ("actual", "predicted", "by") else own[0] for role, own in chosen.items()}
    return pd.DataFrame(columns), options | named


def _sides(actual: Any, predicted: Any) -> list[tuple[str, str, Any]]:
    """Each column's role, name and values."""
    actuals, predictions = _by_name(actual, "actual"), _by_name(predicted, "predicted")
    if len(actuals) > 1:
        if len(actuals) != len(predictions):
            template = N_("Give one actual value and one prediction for each row, not shapes {actual} and {predicted}.")
            raise InputError("bad_shape", template, actual=np.shape(actual), predicted=np.shape(predicted))
        ordered = [predictions[name] for name in (actuals if predictions.keys() == actuals.keys() else predictions)]
        return [
            *(("actual", f"{name}_true", values) for name, values in actuals.items()),
            *(("predicted", f"{name}_pred", values) for name, values in zip(actuals, ordered, strict=True)),
        ]
    [(name, values)] = actuals.items()
    if len(predictions) > 1 and not hasattr(predicted, "columns") and not isinstance(predicted, Mapping):
        predictions = _of_classes(values, list(predictions.values()))
    elif name in predictions:
        predictions = {"predicted" if own == name else own: column for own, column in predictions.items()}
    return [("actual", name, values), *(("predicted", own, column) for own, column in predictions.items())]


def _by_name(given: Any, role: str) -> dict[str, Any]:
    if isinstance(given, Mapping) and given:
        return {str(name): values for name, values in given.items()}
    if hasattr(given, "columns") and len(given.columns):
        return {str(name): given[name] for name in getattr(given, "column_names", given.columns)}
    try:
        array = given if getattr(given, "ndim", None) == 1 or hasattr(given, "null_count") else _array(given)
    except ValueError:
        raise InputError("bad_shape", "Every row must have as many values as the others.") from None
    if (dimensions := getattr(array, "ndim", 1)) not in (1, 2) or 0 in getattr(array, "shape", ()):
        template = N_("Give two arrays, or else one file or frame. A second file of actual values goes in {option}.")
        raise InputError("bad_source", template, option=Option("actuals"))
    if dimensions == 2 and array.shape[1] > 1:
        return {f"y{at}": array[:, at] for at in range(array.shape[1])}
    name = getattr(array, "name", None)
    return {name if isinstance(name, str) and name else role: array[:, 0] if dimensions == 2 else array}


def _array(given: Any) -> Any:
    array = np.asarray(given)
    return np.asarray(given, dtype=object) if array.dtype.kind == "U" else array  # NumPy would spell a gap "nan"


def _of_classes(actual: Any, columns: list[Any]) -> dict[str, Any]:
    """`predict_proba` has a column for each class, in sorted order."""
    classes = sorted(_column(actual).dropna().unique().tolist(), key=lambda label: (isinstance(label, str), label))
    if len(classes) != len(columns):
        if not set(classes) <= set(range(len(columns))):
            template = N_("There are {columns} columns of scores for {classes} classes. Pass a frame that names them.")
            raise InputError("bad_shape", template, columns=len(columns), classes=len(classes))
        classes = list(range(len(columns)))
    names = (f"{label:g}" if isinstance(label, float) else label for label in classes)
    return {f"proba_{name}": column for name, column in zip(names, columns, strict=True)}


def _beside(options: dict[str, Any]) -> list[tuple[str, str, Any]]:
    arrays = {role: options[role] for role in _COLUMN_OPTIONS if not isinstance(options.get(role), str | None)}
    found = []
    for role, given in arrays.items():
        is_several = role == "by" and isinstance(given, list | tuple) and any(np.ndim(item) for item in given[:1])
        for each in given if is_several else [given]:
            columns = _by_name(each, "segment" if role == "by" else role)
            if len(columns) > 1 and role != "by":
                raise InputError("bad_shape", "Give {option} one value for each row.", option=Option(role))
            found += [(role, name, values) for name, values in columns.items()]
    return found


def _refuse_misfits(given: list[tuple[str, Any]]) -> None:
    """Rows are matched by position, as in scikit-learn. The same labels in another order show that to be wrong."""
    for role, values in given:
        if len(values) != len(given[0][1]):
            template = N_("There are {rows:,} actual values, but {count:,} for {option}.")
            raise InputError("bad_shape", template, rows=len(given[0][1]), count=len(values), option=Option(role))
    labelled = [v.index for _, v in given if isinstance(v, pd.Series) and not v.index.equals(pd.RangeIndex(len(v)))]
    if any(not index.equals(labelled[0]) and index.isin(labelled[0]).all() for index in labelled[1:]):
        raise InputError("bad_order", "The series hold the same rows in different orders. Align their indexes first.")


def _column(values: Any) -> pd.Series:
    if hasattr(values, "to_pandas"):
        values = values.to_pandas()
    return pd.Series(values).reset_index(drop=True)
