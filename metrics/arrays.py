"""Each metric as a function of two arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .core.binary import BinarySample
from .core.catalogue import METRICS, applicable
from .core.estimate import Figure
from .core.metric import Metric
from .errors import InputError
from .evaluation import Evaluation
from .evaluation.conditions import conditions_for
from .reading.dataset import Dataset
from .reading.tables.source import Source
from .settings import Settings

KEYS = list(dict.fromkeys(key for metrics in METRICS.values() for key in metrics))


def _evaluation(actual: Any, predicted: Any, settings: Settings) -> Evaluation:
    import pandas as pd

    y, p = np.asarray(actual), np.asarray(predicted)
    y = y[:, 0] if y.ndim == 2 and y.shape[1] == 1 else y
    if y.ndim != 1 or p.ndim not in (1, 2) or len(y) != len(p):
        raise InputError(
            "bad_option",
            "Give one actual value and one prediction for each row, not shapes {shape} and {other_shape}.",
            shape=y.shape,
            other_shape=p.shape,
        )
    columns = {"actual": y}
    if p.ndim == 1 or p.shape[1] == 1:
        columns["predicted"] = p.reshape(-1)
    else:
        columns |= {f"probability[{place}]": p[:, place] for place in range(p.shape[1])}
    settings = settings.changed(actual="actual")
    predictions = Dataset([Source.of(pd.DataFrame(columns, copy=False))]).predictions(settings.reading)
    if predictions.skipped:  # a bare number has no place to say that rows were left out
        first = predictions.skipped[0]
        raise InputError(
            "bad_option",
            "Position {value} has {reason}. Drop such rows, or use evaluate().",
            value=first.first_rows[0] - 1,
            reason=first.reason,
        )
    return Evaluation(predictions, settings)


def measure(actual: Any, predicted: Any, **options: Any) -> dict[str, Figure]:
    """Every metric with its interval, from two arrays. Options are those of `evaluate`."""
    settings = Settings().changed(**options)
    if (sample := _plain_binary(actual, predicted, settings)) is None:
        return _evaluation(actual, predicted, settings).figures
    conditions = conditions_for(sample, settings, settings.threshold)
    return {key: m.estimate(sample, conditions).figure() for key, m in applicable(sample, conditions).items()}


def _plain_binary(actual: Any, predicted: Any, settings: Settings) -> BinarySample | None:
    """0/1 labels with finite scores need no reading."""
    y, p = np.asarray(actual), np.asarray(predicted)
    is_plain = y.ndim == 1 and y.shape == p.shape and y.dtype.kind in "biu" and p.dtype == np.float64 and len(y) > 0
    if not is_plain or settings != Settings().changed(threshold=settings.threshold, rule=settings.rule):
        return None
    if y.min() < 0 or y.max() > 1 or not np.isfinite(p).all() or not (p[:100] % 1).any():
        return None
    return BinarySample(y.astype(bool), p)


def function(key: str) -> Callable[..., float | None]:
    tasks = [task for task, metrics in METRICS.items() if key in metrics]
    declared: Metric = METRICS[tasks[0]][key]

    def compute(actual: Any, predicted: Any, **options: Any) -> float | None:
        settings = Settings().changed(
            **({"task": tasks[0]} if len(tasks) == 1 and tasks != ["binary"] else {}) | options
        )
        if "binary" in tasks and (sample := _plain_binary(actual, predicted, settings)) is not None:
            conditions = conditions_for(sample, settings, settings.threshold)
            if declared.applies(sample, conditions):
                return declared.estimate(sample, conditions).figure().value
        evaluation = _evaluation(actual, predicted, settings)
        if evaluation.task == "regression" and "regression" not in tasks:
            evaluation = _evaluation(actual, predicted, settings.changed(task=tasks[-1]))
        if key not in evaluation.metrics:
            raise InputError(
                "bad_option",
                "{name} does not apply to these {task} predictions and options.",
                name=declared.name,
                task=evaluation.task,
            )
        if key == "within_tolerance" and not settings.tolerance:
            raise InputError("bad_option", 'within_tolerance needs a margin, such as tolerance=5 or tolerance="10%".')
        return evaluation.metrics[key].estimate(evaluation.sample, evaluation.conditions).figure().value

    compute.__name__ = compute.__qualname__ = key
    compute.__doc__ = f"{declared.name}: {declared.formula}. None where undefined. Options are those of `evaluate`."
    return compute
