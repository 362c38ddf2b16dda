"""The metric guide, from the metrics' own declarations."""

from ..language import N_, gettext
from ..stats.estimate import Figure
from ..tasks.task import Task
from .model import Block, TableBlock, Text
from .wording import Wording

_BETTER = {"higher": N_("Higher"), "lower": N_("Lower"), "zero": N_("Nearer zero")}
_EXAMPLES = {"share": 0.8, "number": 0.8, "units": 4.0, "squared": 25.0, "money": 12_000.0}
_COLUMNS = (
    N_("Metric (key)"),
    N_("Meaning, by example"),
    N_("Formula"),
    N_("Better when"),
    N_("When to use it"),
    N_("How it misleads"),
)


def blocks(task: Task) -> list[Block]:
    words = Wording(gettext("minutes"), per=gettext("a month"), describe=lambda at, own: own.in_units(f"±{at:g}"))
    rows = []
    for metric in task.metrics.values():
        example = 0.1 if metric.better != "higher" and metric.unit in ("share", "number") else _EXAMPLES[metric.unit]
        advice = map(gettext, (metric.formula, _BETTER[metric.better], metric.use, metric.misleads))
        rows.append([f"{gettext(metric.name)} ({metric.key})", words.sentence(metric, Figure(example), 5), *advice])
    table = TableBlock("guide", gettext("Metrics"), list(map(gettext, _COLUMNS)), rows, list(range(len(_COLUMNS))))
    return [Text(gettext(task.symbols), "note"), table]
