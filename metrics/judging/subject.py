"""A file's models, and the ways of cutting up their rows that no slider or target changes."""

from collections.abc import Sequence
from functools import cached_property

from ..errors import InputError, ask
from ..language import listed
from ..reading import features
from ..reading.predictions import Predictions
from ..stats.groups import Groups
from ..tasks.metric import Metric, Subset
from ..tasks.sample import Sample
from . import weak_spots
from .segments import Part
from .trend import Timeline
from .verdict import Scope


class Subject:
    """One model's rows. Each cut is made once, and serves every later setting."""

    def __init__(self, predictions: Predictions, name: str) -> None:
        self.predictions, self.name, self.sample = predictions, name, predictions.models[name]
        self._parts: dict[str, list[Part]] = {}
        self._scopes: dict[str, list[Scope]] = {}
        self._timelines: dict[str | None, Timeline] = {}
        self._searchable: dict[Subset | None, tuple[Sample, dict[str, features.Feature]]] = {}

    @cached_property
    def worst_cases(self) -> Sequence[Sample]:
        gaps = self.predictions.gaps(self.name)
        return self.sample.worst_cases(gaps) if len(gaps) else ()

    def _cut(self, column: str, groups: Groups) -> list[Part]:
        rows = Groups(self.predictions.of_used(groups.codes), groups.names).rows()
        return [Part(column, name, self.sample.take(members)) for name, members in rows.items()]

    def parts(self, column: str) -> list[Part]:
        if column not in self._parts:
            self._parts[column] = self._cut(column, features.segments(self.predictions, column, pooled=True))
        return self._parts[column]

    def scopes(self, column: str) -> list[Scope]:
        """The segments that a target is judged on. A skipped row counts against its own."""
        if column not in self._scopes:
            groups = features.segments(self.predictions, column, pooled=False)
            parts, gaps = self._cut(column, groups), self.predictions.gaps(self.name)
            lost = groups.take(~self.predictions.used).rows()
            if gone := [name for name in lost if name not in {part.name for part in parts}]:
                raise InputError(
                    "segment_skipped",
                    'All rows where "{column}" is {names} were skipped, so no target can be judged there. Fill them'
                    " in, or filter them out.",
                    column=column,
                    names=listed(gone),
                )
            self._scopes[column] = [
                Scope(p.sample, p.sample.worst_cases(gaps.take(lost[p.name])) if p.name in lost else (), p)
                for p in parts
            ]
        return self._scopes[column]

    def timeline(self, step: str | None) -> Timeline:
        if step not in self._timelines:
            self._timelines[step] = Timeline(self.sample, self.predictions.times(), step)
        return self._timelines[step]

    def searchable(self, metric: Metric) -> tuple[Sample, dict[str, features.Feature]]:
        if metric.subset not in self._searchable:
            rows, sample = weak_spots.cases_to_search(self.sample, metric)
            self._searchable[metric.subset] = sample, features.searchable(self.predictions, rows)
        return self._searchable[metric.subset]


class Study:
    """The models of one reading of the data. Keep it while settings change, and nothing is sorted twice."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions
        self.subjects = {name: Subject(predictions, name) for name in predictions.models}

    def find(self, name: str) -> Subject:
        alike = [subject for own, subject in self.subjects.items() if own.casefold() == name.strip().casefold()]
        if name not in self.subjects and not alike:
            raise ask("no_such_model", 'There is no model "{name}".', "model", self.subjects, name=name)
        return self.subjects.get(name) or alike[0]
