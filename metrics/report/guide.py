"""The metric guide, from the metrics' own declarations."""

from typing import cast

from ..core.catalogue import METRICS
from ..core.estimate import Figure
from ..settings import Task
from .model import Block, Table, Text
from .wording import Wording

_BETTER = {"higher": "Higher", "lower": "Lower", "zero": "Nearer zero"}
_EXAMPLES = {"share": 0.8, "number": 0.8, "units": 4.0, "squared": 25.0, "money": 12_000.0}
_SYMBOLS = {
    "binary": "TP is caught, FN missed, FP a false alarm, TN cleared, and n the number of rows.",
    "multiclass": "“Right”, “actual” and “predicted” count a class's rows; n is the number of all rows.",
    "regression": "y is the actual value, p the prediction, ȳ the mean of y, and n the number of rows.",
}


def blocks(task: str) -> list[Block]:
    words, rows = Wording(unit="minutes", per="a month"), []
    for metric in METRICS[cast(Task, task)].values():
        example = 0.1 if metric.better != "higher" and metric.unit in ("share", "number") else _EXAMPLES[metric.unit]
        meaning = words.sentence(metric, Figure(example), 5)
        rows.append(
            [
                f"{metric.name} ({metric.key})",
                meaning,
                metric.formula,
                _BETTER[metric.better],
                metric.use,
                metric.misleads,
            ]
        )
    columns = ["Metric (key)", "Meaning, by example", "Formula", "Better", "When to use it", "How it misleads"]
    return [Text(_SYMBOLS[task], "note"), Table("Metrics", columns, rows, list(range(len(columns))))]
