"""Each metric as a function of two arrays. No column is guessed here, and no row is ever left out."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError, Option
from .language import Message
from .reading.roles.weighting import refuse_faults
from .reading.tables import frames, labels, numbers
from .reading.tables.frames import as_array, bad_shape
from .reading.tables.labels import Labels
from .reading.tables.table import as_text, is_typed_number
from .settings import TASK_OPTIONS, Direction, Settings, TaskKey
from .stats.estimate import Array, Figure
from .stats.weights import Weights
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
    direction: Direction | None = None,
    threshold: float | None = None,
    rule: Literal["at-or-above", "above"] | None = None,
    rate: float | str | None = None,
    tolerance: float | str | None = None,
    tolerance_low: float | str | None = None,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    level: float | str | None = None,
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
    For several labels a row, both have a column for each label.
    `weight`, `count`, `lower` and `upper` hold one number a row. The other keywords are those of `evaluate`.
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
        if "sample_weight" in options:
            raise TypeError(f"{key}() takes sample weights as weight=")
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
    ends = [options.pop(name, None) for name in ("lower", "upper")]
    settings = Settings().changed(**options, lower=None if ends[0] is None else "lower")
    y, p = _columns(actual, predicted)
    bounds = None if all(end is None for end in ends) else np.array([_numbers(end, "lower", len(y)) for end in ends])
    given = {"weight": weight, "count": count}
    weights = Weights(len(y), **{role: _weights(v, role, len(y)) for role, v in given.items() if v is not None})
    if weights.masses is not None and not (counted := weights.masses > 0).all():
        if not counted.any():
            raise InputError("bad_weight", "Every row has a weight or a count of zero.")
        for values in (y, p):
            _values(values)  # a gap is named by its place before rows are dropped
        y, p, weights = y[counted], p[counted], weights.take(counted)
        bounds = None if bounds is None else bounds[:, counted]
    pair = replace(
        _pair(_values(y), _values(p), settings.positive),
        is_reversed=settings.direction == "lower",
        bounds=None if bounds is None else (bounds[0], bounds[1]),
        level=settings.level,
    )
    if settings.task:
        tasks = [TASKS[settings.task]]
    if not (tasks := [task for task in tasks if task.has_sets == (y.ndim == 2)]):
        raise bad_shape(y, p)
    tasks = [task for task in tasks if not task.foreign_options(settings)] or tasks
    task = next((task for task in tasks[:-1] if task.suits(pair)), tasks[-1])
    task.check_options(settings)
    sample = replace(task.sample_of(pair), weight=weights.in_cases().weight, count=weights.count)
    return task, sample, task.conditions(sample, settings, settings.threshold)


def _columns(actual: Any, predicted: Any) -> tuple[Array, Array]:
    y, p = (a[:, 0] if a.ndim == 2 and a.shape[1] == 1 else a for a in map(as_array, (actual, predicted)))
    if p.ndim not in (1, 2) or y.shape not in (p.shape[:1], p.shape) or not p.size:
        raise bad_shape(y, p)
    return y, p


def _pair(actual: Array | Labels, predicted: Array | Labels, positive: str | None) -> Pair:
    if not isinstance(actual, Labels):
        if isinstance(predicted, Labels):
            raise InputError(
                "not_a_number", "The predictions are text, but the actual values are not. Spell them alike."
            )
        return Pair(actual, predicted, positive=positive)
    sides = [side for side in (actual, predicted) if isinstance(side, Labels)]
    spellings = {name.casefold(): name for side in reversed(sides) for name in side.names}
    names = sorted(spellings.values())
    places = {name.casefold(): place for place, name in enumerate(names)}
    codes = [side.recoded([places[key] for key in side.keys]) for side in sides]
    return Pair(
        codes[0], codes[1] if isinstance(predicted, Labels) else predicted, tuple(names), len(codes) > 1, positive
    )


def _values(array: Array) -> Array | Labels:
    """Numbers, as which yes and no count too, or else labels. Spellings of one label are made one, as in a file."""
    if array.dtype.kind in "biu":
        return array.view(np.int8) if array.dtype == bool else array
    if array.dtype != np.float64:
        column = frames.arrow_column(array.ravel())
        if is_typed_number(column):
            array = numbers.floats(column).reshape(array.shape)
        else:
            found = labels.encode(as_text(column).dictionary_encode().combine_chunks())
            _refuse_gaps(found.codes.reshape(array.shape) < 0)
            meant: list[Any] = [labels.order(name)[0] for name in found.names]
            if np.isinf(meant).any() and None in (meant := [labels.convention(name) for name in found.names]):
                if array.ndim == 1:
                    return found
                raise InputError("not_a_number", "The scores of the classes must be numbers.")
            array = np.array(meant, dtype=float)[found.codes].reshape(array.shape)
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


def _numbers(given: Any, role: str, rows: int) -> Array:
    if (array := as_array(given)).shape != (rows,) or not isinstance(values := _values(array), np.ndarray):
        raise InputError("bad_weight", "Give {option} one number for each row.", option=Option(role))
    return values.astype(float)


def _weights(given: Any, role: str, rows: int) -> Array:
    refuse_faults(values := _numbers(given, role, rows), role, _position)
    return values
