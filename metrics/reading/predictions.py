"""Validated predictions: one sample a model, on the same rows, with an account of how the file was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..language import Message
from ..stats.estimate import Array
from ..stats.periods import Periods, of_numbers
from ..stats.weights import Weights
from ..tasks.sample import Gaps, Sample
from ..tasks.task import Task
from .tables.source import Source
from .tables.table import STRIDE, Table

_ROWS_NAMED = 20


@dataclass(frozen=True)
class Skipped:
    reason: Message
    count: int
    first_rows: list[int]

    @staticmethod
    def of(reason: Message, row_numbers: Array) -> "Skipped":
        return Skipped(reason, len(row_numbers), row_numbers[:_ROWS_NAMED].tolist())


@dataclass(frozen=True, eq=False)
class Predictions:
    task: Task[Any, Any]
    table: Table
    weights: Weights
    """Of every row of the table."""
    used: Array
    """Which of the table's rows the samples hold."""
    first_actuals: Array
    """For every row of the table, coded as in the first sample; NaN where unknown."""
    models: dict[str, Sample]
    actual_columns: dict[str, str]
    predicted_columns: dict[str, list[str]]
    notes: tuple[Message, ...]
    skipped: tuple[Skipped, ...] = ()
    positive: str | None = None
    negative: str | Message | None = None
    is_one_against_rest: bool = False
    may_be_amounts: bool = False
    """Numbers were taken as classes, and no name says that they are."""
    own_gaps: Mapping[str, Mapping[Message, Array]] = field(default_factory=dict)
    """For the baseline, or each of several outputs: by reason, the rows that only it lacks. See `of_model`."""
    left_out: tuple[str, ...] = ()
    """Rival models that nobody chose, and that have gaps."""
    time_column: str | None = None
    is_time_numbered: bool = False
    date_order: str | None = None
    weight_column: str | None = None
    count_column: str | None = None
    weightless: int = 0
    """Rows of the file with a weight or count of 0. The table does not hold them."""
    missing_amounts: int = 0
    baseline: str | None = None
    """The model in use today."""
    contenders: int = 1
    """The models in the data, whether or not they are all evaluated."""
    independent: tuple[str, ...] = ()
    """Columns that the analyst has declared to tie no rows together."""
    sources: tuple[Source, ...] = ()
    range_columns: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    aside_columns: tuple[str, ...] = ()
    """They have no role, and yet are no features."""
    label_columns: tuple[str, ...] = ()
    """Where the actual values are a column for each label."""
    labels: tuple[str, ...] = ()
    """Where a row can have several."""
    left_out_of_totals: int = 0
    ways_to_total: tuple[str, ...] = ()
    """These two are set once the rows have been added up."""

    @property
    def has_outputs(self) -> bool:
        """Whether the models are several outputs of one regression, not rivals."""
        return len(set(self.actual_columns.values())) > 1

    @cached_property
    def positions(self) -> Array:
        """Where each of the samples' rows is in the table."""
        return np.arange(len(self.used), dtype=np.int32)[self.used]

    @property
    def used_count(self) -> int:
        """The file's rows, whatever their weights or counts."""
        return len(next(iter(self.models.values()))) + self.weightless

    @cached_property
    def skipped_weights(self) -> Weights:
        return self.weights.take(~self.used)

    @property
    def skipped_share(self) -> float:
        return self.skipped_weights.mass / self.weights.mass

    @property
    def skipped_count(self) -> int:
        return sum(item.count for item in self.skipped)

    @property
    def other_columns(self) -> list[str]:
        taken = {*self.actual_columns.values(), *(name for names in self.predicted_columns.values() for name in names)}
        taken |= {*self.aside_columns, *self.label_columns, STRIDE}
        return [name for name in self.table.columns if name not in {*taken, self.weight_column, self.count_column}]

    def columns_of_actuals(self, model: str) -> tuple[str, ...]:
        return self.label_columns or (self.actual_columns[model],)

    def of_model(self, name: str) -> "Predictions":
        """As one model sees them. Rivals share their rows, but a gap in an output or the baseline costs it alone."""
        if name not in self.own_gaps:
            return self
        own = replace(self, models={name: self.models[name], **self.models}, own_gaps={})
        return own.without(self.own_gaps[name])

    def with_shared_rows(self) -> "Predictions":
        """Without the rows that any output lacks."""
        gaps = {reason: rows for own in self.own_gaps.values() for reason, rows in own.items()}
        return replace(self, own_gaps={}).without(gaps)

    def with_absent(self, reason: Message, rows: Table) -> "Predictions":
        """With skipped rows for cases that only another file has."""
        if not (count := len(rows)):
            return self
        weight, counts = (
            v if v is None else np.append(v, np.full(count, v.max())) for v in (self.weights.weight, self.weights.count)
        )
        return replace(
            self,
            table=self.table.padded(rows),
            weights=Weights(len(self.table) + count, weight, counts),
            own_gaps={
                name: {why: np.append(lost, np.zeros(count, dtype=bool)) for why, lost in gaps.items()}
                for name, gaps in self.own_gaps.items()
            },
            used=np.append(self.used, np.zeros(count, dtype=bool)),
            first_actuals=np.concatenate([self.first_actuals, np.full((count, *self.first_actuals.shape[1:]), np.nan)]),
            skipped=(*self.skipped, Skipped.of(reason, rows.row_numbers)),
        )

    def gaps(self, model: str) -> Gaps:
        values = self.table.numbers(self.actual_columns[model]) if self.has_outputs else self.first_actuals
        return Gaps(values[~self.used], self.skipped_weights)

    def periods(self, step: str | None = None) -> Periods:
        """For every row of the table. Raises if the dates cannot be read."""
        assert self.time_column is not None
        table, name, order = self.table, self.time_column, self.date_order
        if self.is_time_numbered:
            return table.once(("numbered periods", name), lambda: of_numbers(table.numbers(name)))
        return table.periods(name, order, step)

    def guesses(self) -> dict[str, Any]:
        """The settings that would read another file as this one was read."""
        found = {"task": self.task.key, "positive": self.positive}
        found |= {role: name for role, name in (("weight", self.weight_column), ("count", self.count_column)) if name}
        columns = {"actual": list(dict.fromkeys(self.label_columns or self.actual_columns.values()))}
        if len(self.sources) == 1:
            columns["predicted"] = list(dict.fromkeys(n for names in self.predicted_columns.values() for n in names))
        return {**found, **columns}

    def of_used(self, values: Array) -> Array:
        return values[self.used] if self.skipped else values

    def without(self, gaps: Mapping[Message, Array]) -> "Predictions":
        """Skip, for each reason, these rows of the table. A row counts once, under its first reason."""
        used, skipped = self.used, list(self.skipped)
        for reason, rows in gaps.items():
            if (lost := rows & used).any():
                skipped.append(Skipped.of(reason, self.table.row_numbers[lost]))
                used = used & ~lost
        if len(skipped) == len(self.skipped):
            return self
        kept = used[self.used]
        # Every link is kept: which of them matter cannot be told while the gaps are in.
        models = {
            name: replace(replace(sample, links=()).take(kept), links=tuple(link.take(kept) for link in sample.links))
            for name, sample in self.models.items()
        }
        return replace(self, used=used, models=models, skipped=tuple(skipped))
