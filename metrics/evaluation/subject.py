"""One model's rows, and the ways of cutting them up that no slider or target changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..core import segments, weak_spots
from ..core.binary import BinarySample
from ..core.metric import Metric
from ..core.sample import Sample
from ..core.trend import Timeline
from ..core.verdict import Scope
from ..errors import InputError
from ..language import listed
from ..reading import features
from ..reading.predictions import Predictions
from ..settings import Settings


class Subject:
    def __init__(self, predictions: Predictions, name: str, settings: Settings) -> None:
        self.predictions, self.name, self.date_order = predictions, name, settings.date_order
        self.chosen_id = settings.id
        self.sample, self.missing_amounts = predictions.models[name], 0
        if settings.amount and isinstance(self.sample, BinarySample):
            amounts, self.missing_amounts = features.amounts(predictions, settings.amount, self.sample.actual)
            self.sample = replace(self.sample, amounts=amounts)
        self._segments: dict[str, dict[str, Sample]] = {}
        self._judged: dict[str, dict[str, Scope]] = {}
        self._timelines: dict[str | None, Timeline] = {}
        self._searchable: dict[str, tuple[Sample, dict[str, weak_spots.Feature]]] = {}

    @cached_property
    def worst_cases(self) -> Sequence[Sample]:
        return self.sample.worst_cases(self.predictions.skipped_actuals(self.name)) if self.predictions.skipped else ()

    def _cut(self, groups: segments.Groups) -> dict[str, Sample]:
        rows = segments.Groups(self.predictions.of_used(groups.codes), groups.names).rows()
        return {name: self.sample.take(members) for name, members in rows.items()}

    def segments(self, column: str, *, anonymous: bool) -> dict[str, Sample]:
        if column not in self._segments:
            self._segments[column] = self._cut(
                features.groups(self.predictions.table, column, self.date_order, pooled=True)
            )
        parts = self._segments[column]
        return dict(zip(self._names(column, parts, anonymous), parts.values(), strict=True))

    def judged_segments(self, column: str, *, anonymous: bool) -> dict[str, Scope]:
        """A skipped row counts against its own segment."""
        if column not in self._judged:
            groups = features.groups(self.predictions.table, column, self.date_order, pooled=False)
            parts, actuals = self._cut(groups), self.predictions.skipped_actuals(self.name)
            lost = segments.Groups(groups.codes[~self.predictions.used], groups.names).rows()
            if gone := [name for name in lost if name not in parts]:
                raise InputError(
                    "bad_option",
                    'All rows where "{column}" is {names} were skipped, so no target can be judged there. Fill them in,'
                    " or filter them out.",
                    column=column,
                    names=listed(gone),
                )
            self._judged[column] = {
                n: Scope(p, p.worst_cases(actuals[lost[n]]) if n in lost else ()) for n, p in parts.items()
            }
        judged = self._judged[column]
        names = self._names(column, {name: scope.sample for name, scope in judged.items()}, anonymous)
        return dict(zip(names, judged.values(), strict=True))

    def _names(self, column: str, parts: dict[str, Sample], anonymous: bool) -> list[str]:
        """Reports that travel hold no ids, so the segments of an id column, and tiny ones, are numbered instead."""
        table = self.predictions.table
        if not anonymous:
            return list(parts)
        is_id = features.identifies(table, column, self.chosen_id)
        hidden = [
            n
            for n, part in parts.items()
            if (is_id or len(part) < segments.FEWEST_ROWS) and n not in (segments.BLANK, segments.POOLED)
        ]
        places = {name: place for place, name in enumerate(table.categories(column).names, 1)} if hidden else {}
        return [f"#{places.get(name, at)}" if name in hidden else name for at, name in enumerate(parts)]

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
