"""Each metric as a function of two arrays. No column is guessed here, and no row is ever left out."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from .errors import InputError, Option
from .language import Message
from .reading.tables import frames, numbers
from .reading.tables.table import as_text, is_typed_number
from .settings import TASK_OPTIONS, Settings, TaskKey
from .stats.estimate import Array, Figure
from .stats.weights import first_fault
from .tasks.catalogue import TASKS
from .tasks.pair import Pair
from .tasks.task import Task

KEYS = list(dict.fromkeys(key for task in TASKS.values() for key in task.metrics))


def measure(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weight: ArrayLike | None = None,
    count: ArrayLike | None = None,
    task: TaskKey | None = None,
    positive: object = None,
    threshold: float | None = None,
    rule: Literal["at-or-above", "above"] | None = None,
    rate: float | str | None = None,
    tolerance: float | str | None = None,
    tolerance_low: float | str | None = None,
    features: int | None = None,
    cost_miss: float | None = None,
    cost_false_alarm: float | None = None,
    cost_review: float | None = None,
    cost_high: float | None = None,
    cost_low: float | None = None,
    monthly_cases: int | None = None,
) -> dict[str, Figure]:
    """Every metric with its interval.

    `predicted` holds scores, labels or amounts, or one column of probabilities for each class in sorted order.
    `weight` and `count` hold one number a row. The other keywords are those of `evaluate`.
    """
    chosen, sample, conditions = _prepared(list(TASKS.values()), **locals())
    return {key: metric.figure(sample, conditions) for key, metric in chosen.shown_metrics(sample, conditions).items()}


def function(key: str) -> Callable[..., float | None]:
    tasks = [task for task in TASKS.values() if key in task.metrics]
    whole, declared = inspect.signature(measure), tasks[0].metrics[key]
    foreign = set(TASK_OPTIONS).difference(*(task.options for task in tasks))
    signature = whole.replace(
        parameters=[item for item in whole.parameters.values() if item.name not in foreign],
        return_annotation=float | None,
    )

    def compute(*arrays: Any, **options: Any) -> float | None:
        task, sample, conditions = _prepared(tasks, **signature.bind(*arrays, **options).arguments)
        metric = task.find_metric(key)
        metric.require(sample, conditions)
        return metric.figure(sample, conditions).value

    compute.__name__ = compute.__qualname__ = key
    compute.__doc__ = f"{declared.name}: {declared.formula}. None where undefined. See `measure` for the arguments."
    compute.__dict__["__signature__"] = signature
    return compute


def _prepared(
    tasks: list[Task[Any, Any]], /, actual: Any, predicted: Any, weight: Any = None, count: Any = None, **options: Any
) -> tuple[Task[Any, Any], Any, Any]:
    """The first of the tasks that the options and the values suit, with its sample and conditions."""
    settings = Settings().changed(**options)
    pair = _pair(actual, predicted, settings.positive)
    if settings.task:
        tasks = [TASKS[settings.task]]
    tasks = [task for task in tasks if not task.foreign_options(settings)] or tasks
    task = next((task for task in tasks[:-1] if task.suits(pair)), tasks[-1])
    task.check_options(settings)
    given = {"weight": weight, "count": count}
    weights = {role: _weights(values, role, len(pair.actual)) for role, values in given.items() if values is not None}
    sample = replace(task.sample_of(pair), **weights)
    if weights and not (counts := sample.weights.masses > 0).all():
        if not counts.any():
            raise InputError("bad_weight", "Every row has a weight or a count of zero.")
        sample = sample.take(counts)
    return task, sample, task.conditions(sample, settings, settings.threshold)


def _pair(actual: Any, predicted: Any, positive: str | None) -> Pair:
    y, p = (a[:, 0] if a.ndim == 2 and a.shape[1] == 1 else a for a in map(_as_array, (actual, predicted)))
    if y.ndim != 1 or p.ndim not in (1, 2) or len(y) != len(p) or not p.size:
        raise InputError(
            "bad_shape",
            "Give one actual value and one prediction for each row, not shapes {actual} and {predicted}.",
            actual=y.shape,
            predicted=p.shape,
        )
    truths, guesses = _values(y), _values(p)
    if isinstance(truths, np.ndarray) and isinstance(guesses, np.ndarray):
        return Pair(truths, guesses, positive=positive)
    if isinstance(truths, np.ndarray) or (p.ndim == 2 and not isinstance(guesses, np.ndarray)):
        raise InputError("not_a_number", "The predictions are text, but the actual values are not. Spell them alike.")
    texts = [values for values in (truths, guesses) if not isinstance(values, np.ndarray)]
    names = sorted({name for values in texts for name in values.unique().to_pylist()})
    codes = [pc.index_in(values, pa.array(names)).to_numpy() for values in texts]
    return Pair(codes[0], codes[1] if len(codes) > 1 else guesses, tuple(names), len(codes) > 1, positive)


def _as_array(values: Any) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError("bad_shape", "Every row must have as many values as the others.") from None
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array  # NumPy would spell a gap "nan"


def _values(array: Array) -> Any:
    """Numbers as an array, or text as an Arrow column."""
    if array.dtype.kind in "biu":
        return array.view(np.int8) if array.dtype == bool else array
    if array.dtype != np.float64:
        column = frames.arrow_column(array.ravel())
        if not is_typed_number(column):
            _refuse_gaps(column.is_null().to_numpy().reshape(array.shape))
            return as_text(column)
        array = numbers.floats(column).reshape(array.shape)
    _refuse_gaps(~np.isfinite(array))
    return array


def _position(row: int) -> Message:
    return Message("Position {row}", row=row)


def _refuse_gaps(gaps: Array) -> None:
    if gaps.any():
        raise InputError(
            "gap",
            "{cell} has a blank, NA or infinite value. Drop such rows, or use evaluate().",
            cell=_position(int(np.argwhere(gaps)[0, 0])),
        )


def _weights(given: Any, role: str, rows: int) -> Array:
    if (array := _as_array(given)).shape != (rows,) or not isinstance(values := _values(array), np.ndarray):
        raise InputError("bad_weight", "Give {option} one number for each row.", option=Option(role))
    if fault := first_fault(values := values.astype(float), are_counts=role == "count"):
        raise InputError("bad_weight", fault[1], cell=_position(fault[0]))
    return values
