"""Every declared metric, by task and key."""

import difflib
import re

from ..errors import InputError
from ..settings import Task
from .binary_metrics import BINARY
from .metric import Metric
from .multiclass_metrics import MULTICLASS
from .regression_metrics import REGRESSION
from .sample import Conditions, Sample

METRICS: dict[Task, dict[str, Metric]] = {
    "binary": {metric.key: metric for metric in BINARY},
    "multiclass": {metric.key: metric for metric in MULTICLASS},
    "regression": {metric.key: metric for metric in REGRESSION},
}
_ALSO_CALLED = {"auc": "roc_auc", "sensitivity": "recall", "bias": "mean_error", "spec_in": "within_tolerance"}


def applicable(sample: Sample, conditions: Conditions) -> dict[str, Metric]:
    return {key: metric for key, metric in METRICS[sample.task].items() if metric.applies(sample, conditions)}


def find(task: Task, name: str) -> Metric:
    """The metric with this key or name, in any letter case."""
    known = METRICS[task]
    by_name = {_as_key(metric.name): key for key, metric in known.items()}
    key = _as_key(name)
    key = key if key in known else (_ALSO_CALLED | by_name).get(key, key)
    if key in known:
        return known[key]
    hint = "".join(f' Did you mean "{close}"?' for close in difflib.get_close_matches(key, known, 1))
    raise InputError(
        "bad_option",
        'There is no {task} metric "{name}".{hint} The metrics are: {value}.',
        task=task,
        name=name,
        hint=hint,
        value=", ".join(known),
    )


def _as_key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())
