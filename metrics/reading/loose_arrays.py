"""Arrays of actual values and predictions, as scikit-learn has them, put together as one table."""

import os
from collections.abc import Mapping
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from ..errors import InputError, Option
from ..language import N_
from ..tasks.catalogue import TASKS
from . import vocabulary
from .roles import rivals
from .tables import labels, limits
from .tables.frames import as_array, bad_shape
from .tables.table import distinct_names

Columns = dict[str, pd.Series]
_SCIKIT_LEARNS = {"sample_weight": "weight", "pos_label": "positive"}
_SEVERAL = ("actual", "predicted", "by", "total_by")
_BESIDE = ("weight", "count", "amount", "baseline", "time", "lower", "upper", "id", "by", "total_by")


def as_frame(actual: Any, predicted: Any, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The frame, and the options with a column's name in the place of each array."""
    options = {name: value for name, value in options.items() if value is not None}
    for theirs, ours in _SCIKIT_LEARNS.items():
        if theirs in options and ours not in options:
            options[ours] = options.pop(theirs)
    today = options.get("baseline", "")
    if not (np.isscalar(today) or isinstance(today, os.PathLike)) and _are_matrices({"today": today}):
        models = predicted if isinstance(predicted, Mapping) else {"new": predicted}
        predicted, options["baseline"] = {**models, "today": today}, "today"
    given = [*_sides(actual, predicted, options.get("task")), *_beside(options)]
    _refuse_misfits([(role, values) for role, _, values in given])
    columns: Columns = {}
    chosen: dict[str, list[str]] = {}
    for name, (role, _, values) in zip(distinct_names(name for _, name, _ in given), given, strict=True):
        columns[name] = values.reset_index(drop=True)
        chosen.setdefault(role, []).append(name)
    return pd.DataFrame(columns), options | {role: own if role in _SEVERAL else own[0] for role, own in chosen.items()}


def _sides(actual: Any, predicted: Any, task: Any) -> list[tuple[str, str, pd.Series]]:
    """Each column's role, name and values."""
    actuals = _by_name(actual, "actual")
    if len(actuals) > 1 and isinstance(predicted, Mapping) and _are_matrices(predicted):
        each = {
            m: _of_several(actuals, _in_order_of(actuals, _by_name(v, "predicted")), task) for m, v in predicted.items()
        }
        if len(actuals := next(iter(each.values()))[0]) > 1 and any(own.nunique() > 2 for own in actuals.values()):
            raise rivals.one_output_at_a_time()
        predictions = {
            f"{name.removesuffix('_pred')}_{model}" if len(actuals) > 1 else f"{model}: {name}": values
            for model, (_, own) in each.items()
            for name, values in own.items()
        }
    elif len(actuals) > 1:
        actuals, predictions = _of_several(actuals, _in_order_of(actuals, _by_name(predicted, "predicted")), task)
    else:
        [(name, values)] = actuals.items()
        predictions = {"predicted" if own == name else own: v for own, v in _of_models(values, predicted).items()}
    sides = {"actual": actuals, "predicted": predictions}
    return [(role, name, values) for role, columns in sides.items() for name, values in columns.items()]


def _are_matrices(models: Mapping[Any, Any]) -> bool:
    return bool(models) and all(len(_by_name(values, "predicted")) > 1 for values in models.values())


def _not_arrays() -> InputError:
    template = N_("Give two arrays, or else one file or frame. A second file of actual values goes in {option}.")
    return InputError("bad_source", template, option=Option("actuals"))


def _by_name(given: Any, role: str) -> Columns:
    if isinstance(given, Mapping) and given:
        return {str(name): own for name, values in given.items() for own in _lone(values, role).values()}
    if isinstance(given, pd.DataFrame) and given.size:
        return dict(zip(distinct_names(map(str, given.columns)), (own for _, own in given.items()), strict=True))
    if isinstance(given, pd.Series) and given.size:
        return {given.name if isinstance(given.name, str) and given.name else role: given}
    if isinstance(given, pd.Categorical | pd.Index):
        return _by_name(pd.Series(given), role)
    if hasattr(given, "toarray"):  # SciPy's sparse matrices
        limits.check_shape(*given.shape)
        return _by_name(given.toarray(), role)
    if isinstance(given, list) and given and all(isinstance(item, np.ndarray) and item.ndim == 2 for item in given):
        if len({item.shape for item in given}) > 1 or given[0].shape[1] != 2:
            raise _not_arrays()
        return _by_name(np.column_stack([item[:, 1] for item in given]), role)  # `predict_proba` for each label
    if isinstance(given, list) and given and all(map(_is_a_row, given)) and len(set(map(len, given))) > 1:
        return {role: pd.Series([list(labels) for labels in given])}
    held = nw.from_native(given, pass_through=True, allow_series=True)
    if isinstance(held, nw.DataFrame | nw.Series) and len(held):
        return _by_name(held.to_pandas(), role)
    if isinstance(held, nw.LazyFrame) or (array := as_array(given)).ndim not in (1, 2) or not array.size:
        raise _not_arrays()
    columns = [pd.Series(column) for column in array.reshape(len(array), -1).T]
    return {role: columns[0]} if len(columns) == 1 else {f"y{at}": column for at, column in enumerate(columns)}


def _is_a_row(item: Any) -> bool:
    """Of labels, since chances that differ in number are a fault."""
    return isinstance(item, list | tuple) and not any(isinstance(value, float) for value in item)


def _lone(given: Any, role: str) -> Columns:
    if np.isscalar(given) or len(columns := _by_name(given, role)) > 1:
        raise InputError("bad_shape", "Give {option} one value for each row.", option=Option(role))
    return columns


def _of_models(actual: pd.Series, predicted: Any) -> Columns:
    """A dictionary holds models. So does a frame, unless it holds one model's chances of the classes."""
    if isinstance(predicted, Mapping) and predicted:
        each = {str(model): _of_models(actual, values) for model, values in predicted.items()}
        return {f"{m}: {name}" if len(own) > 1 else m: v for m, own in each.items() for name, v in own.items()}
    columns = _by_name(predicted, "predicted")
    if len(columns) > 1 and (not hasattr(predicted, "columns") or _add_up_to_one(columns)):
        is_numbered = list(columns) == list(map(str, range(len(columns))))  # as pandas does unasked
        return _of_classes(actual, columns, has_names=hasattr(predicted, "columns") and not is_numbered)
    return columns


def _add_up_to_one(columns: Columns) -> bool:
    if not all(map(pd.api.types.is_float_dtype, columns.values())):
        return False
    totals = np.sum([values.to_numpy(float, na_value=np.nan) for values in columns.values()], axis=0)
    return not (np.abs(totals - 1) > 0.02).any()


def _in_order_of(actuals: Columns, predictions: Columns) -> list[pd.Series]:
    """By their names if those agree, and by position if they have nothing in common."""
    if any(map(vocabulary.is_id, actuals)):
        raise _not_arrays()
    if len(actuals) != len(predictions):
        raise bad_shape(*(pd.DataFrame(side) for side in (actuals, predictions)))
    wanted, stems = list(map(vocabulary.stem, actuals)), list(map(vocabulary.stem, predictions))
    if len(set(wanted)) == len(wanted) and set(wanted) == set(stems):
        return [list(predictions.values())[stems.index(stem)] for stem in wanted]
    if any(stem != own and stem in wanted for stem, own in zip(stems, wanted, strict=True)):
        raise InputError("bad_shape", "The two sides have different columns. Name them alike.")
    return list(predictions.values())


def _of_several(actuals: Columns, predictions: list[pd.Series], task: Any) -> tuple[Columns, Columns]:
    """Several outputs, several labels a row, or one class a row written one-hot."""
    takes_one_class = task not in TASKS or (TASKS[task].has_classes and not TASKS[task].has_sets)
    if takes_one_class and (classes := _one_hot(actuals)) is not None:
        if (guesses := _one_hot(dict(zip(actuals, predictions, strict=True)))) is not None:
            return {"actual": classes}, {"predicted": guesses}
        return {"actual": classes}, {f"proba_{name}": own for name, own in zip(actuals, predictions, strict=True)}
    predicted = {f"{name}_pred": values for name, values in zip(actuals, predictions, strict=True)}
    return {f"{name}_true": values for name, values in actuals.items()}, predicted


def _one_hot(columns: Columns) -> pd.Series | None:
    """The name of each row's marked column, if every row has just one."""
    marks = pd.DataFrame({name: values.to_numpy() for name, values in columns.items()})
    if not (marks.isin([0, 1]).all(axis=None) and (marks.sum(axis=1) == 1).all()):
        return None
    return marks.idxmax(axis=1).set_axis(next(iter(columns.values())).index)


def _of_classes(actual: pd.Series, columns: Columns, *, has_names: bool) -> Columns:
    """`predict_proba` has a column for each class, in sorted order. Names that hold the classes overrule that."""
    found = sorted(actual.explode().dropna().unique().tolist(), key=lambda label: (isinstance(label, str), label))
    classes = [f"{label:.15g}" if isinstance(label, float) else str(label) for label in found]
    if has_names and set(classes) <= set(columns):
        return {f"proba_{name}": values for name, values in columns.items()}
    if has_names and all(any(vocabulary.stem(own) == vocabulary.words(name) for own in columns) for name in classes):
        return columns
    meant = {labels.convention(name): values for name, values in columns.items()}
    if len(columns) == 2 and set(meant) == set(map(labels.convention, classes)) == {True, False}:  # "pos" and "neg"
        return {f"proba_{name}": meant[labels.convention(name)] for name in classes}
    if len(classes) != len(columns):
        if 0 not in found or not set(found) <= set(range(len(columns))):
            template = N_("There are {columns} columns of scores for {classes} classes. Pass a frame that names them.")
            raise InputError("bad_shape", template, columns=len(columns), classes=len(classes))
        classes = list(map(str, range(len(columns))))
    return {f"proba_{name}": values for name, values in zip(classes, columns.values(), strict=True)}


def _beside(options: dict[str, Any]) -> list[tuple[str, str, pd.Series]]:
    found = []
    for role, given in options.items():
        if role not in _BESIDE or isinstance(given, str | os.PathLike):
            continue
        is_several = role in _SEVERAL and isinstance(given, list | tuple) and all(map(np.ndim, given))
        for each in given if is_several else [given]:
            columns = _by_name(each, "segment") if role in _SEVERAL else _lone(each, role)
            found += [(role, name, values) for name, values in columns.items()]
    return found


def _refuse_misfits(given: list[tuple[str, pd.Series]]) -> None:
    """Rows are matched by position, as in scikit-learn. The same labels in another order show that to be wrong."""
    rows = given[0][1].index
    for role, values in given:
        if len(values) != len(rows):
            template = N_("There are {rows:,} actual values, but {count:,} for {option}.")
            raise InputError("bad_shape", template, rows=len(rows), count=len(values), option=Option(role))
        is_labelled = not values.index.equals(pd.RangeIndex(len(values)))
        if is_labelled and not values.index.equals(rows) and values.index.isin(rows).all():
            raise InputError(
                "bad_order", "The series hold the same rows in different orders. Align their indexes first."
            )
