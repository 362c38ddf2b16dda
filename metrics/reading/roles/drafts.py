"""Samples over all of a table's rows, gaps included."""

from dataclasses import dataclass, field, replace
from typing import Any

from ...language import Message
from ...stats.estimate import Array
from ...tasks.sample import Sample
from ...tasks.task import Task


@dataclass
class Draft:
    task: Task[Any, Any]
    actual: Array
    """As floats, NaN for a gap: an amount, 1 for positive and 0 for negative, or a class's code."""
    models: dict[str, Sample] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)
    gaps: dict[str, dict[str, Array]] = field(default_factory=dict)
    """For each model and each of its columns, the rows that lack a value."""
    flags: dict[str, tuple[str, Array]] = field(default_factory=dict)
    """For a model with scores and labels: the labels' column, and 1 where it is positive, 0 if not, -1 for a gap."""
    ranges: dict[str, tuple[str, str]] = field(default_factory=dict)
    aside: list[str] = field(default_factory=list)
    """Columns that say something about a prediction, and so are no features."""
    labels: tuple[str, ...] = ()
    """Where a row can have several."""
    notes: list[Message] = field(default_factory=list)
    positive: str | None = None
    negative: str | Message | None = None
    is_one_against_rest: bool = False

    def take(self, rows: Array) -> "Draft":
        return replace(
            self,
            actual=self.actual[rows],
            models={name: sample.take(rows) for name, sample in self.models.items()},
            gaps={name: {column: lost[rows] for column, lost in own.items()} for name, own in self.gaps.items()},
            flags={name: (column, flags[rows]) for name, (column, flags) in self.flags.items()},
        )
