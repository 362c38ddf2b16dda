"""One model's rows, and the ways of cutting them up that no slider or target changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..core import segments, weak_spots
from ..core.binary import BinarySample
from ..core.metric import Metric
from ..core.sample import Sample
from ..core.trend import Timeline
from ..reading import Predictions, features, vocabulary
from ..settings import Settings

Part = tuple[Sample, Sequence[Sample]]
"""Some rows, and their worst cases."""


class Subject:
    def __init__(self, predictions: Predictions, name: str, settings: Settings) -> None:
        self.predictions, self.name, self.date_order = predictions, name, settings.date_order
        self.sample, self.missing_amounts = predictions.models[name], 0
        if settings.amount and isinstance(self.sample, BinarySample):
            amounts, self.missing_amounts = features.amounts(predictions, settings.amount, self.sample.actual)
            self.sample = replace(self.sample, amounts=amounts)
        self._segments: dict[str, tuple[segments.Groups, dict[str, Sample]]] = {}
        self._judged: dict[str, dict[str, Part]] = {}
        self._timelines: dict[str | None, Timeline] = {}
        self._searchable: dict[str, tuple[Sample, dict[str, weak_spots.Feature]]] = {}

    @cached_property
    def worst_cases(self) -> Sequence[Sample]:
        skipped = self.predictions.all_actuals[~self.predictions.used]
        return self.sample.worst_cases(skipped) if len(skipped) else ()

    def _cut(self, column: str) -> tuple[segments.Groups, dict[str, Sample]]:
        if column not in self._segments:
            groups = features.groups(self.predictions.table, column, self.date_order)
            rows = segments.Groups(self.predictions.of_used(groups.codes), groups.names).rows()
            self._segments[column] = groups, {name: self.sample.take(members) for name, members in rows.items()}
        return self._segments[column]

    def segments(self, column: str, *, anonymous: bool) -> dict[str, Sample]:
        parts = self._cut(column)[1]
        return dict(zip(_names(column, list(parts), anonymous), parts.values(), strict=True))

    def judged_segments(self, column: str, *, anonymous: bool) -> dict[str, Part]:
        """A skipped row counts against its own segment."""
        if column not in self._judged:
            groups, parts = self._cut(column)
            skipped = np.flatnonzero(~self.predictions.used)
            lost = segments.Groups(groups.codes[skipped], groups.names).rows()
            actuals = self.predictions.all_actuals[skipped]
            self._judged[column] = {
                name: (part, part.worst_cases(actuals[lost[name]]) if name in lost else ())
                for name, part in parts.items()
            }
        judged = self._judged[column]
        return dict(zip(_names(column, list(judged), anonymous), judged.values(), strict=True))

    def lost_segments(self, column: str) -> int:
        """How many segments have only skipped rows."""
        groups, parts = self._cut(column)
        return len(groups.rows()) - len(parts) if self.predictions.skipped else 0

    def timeline(self, column: str, step: str | None) -> Timeline:
        if step not in self._timelines:
            times = self.predictions.of_used(self.predictions.table.dates(column, self.date_order))
            self._timelines[step] = Timeline(self.sample, times, step)
        return self._timelines[step]

    def searchable(self, metric: Metric) -> tuple[Sample, dict[str, weak_spots.Feature]]:
        if metric.key not in self._searchable:
            rows = weak_spots.rows_to_search(self.sample, metric)
            self._searchable[metric.key] = self.sample.take(rows), features.searchable(self.predictions, rows)
        return self._searchable[metric.key]


def _names(column: str, names: list[str], anonymous: bool) -> list[str]:
    """Reports that travel hold no ids, so segments of an id column are numbered instead."""
    if not (anonymous and vocabulary.is_id(column)):
        return names
    return [name if name in (segments.BLANK, segments.POOLED) else f"#{place}" for place, name in enumerate(names, 1)]
