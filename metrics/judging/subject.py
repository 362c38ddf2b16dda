"""A file's models, and the ways of cutting up their rows that no slider or target changes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import InputError, ask
from ..language import listed
from ..reading import features
from ..reading.predictions import Predictions
from ..stats.estimate import Array
from ..stats.groups import BLANK, Groups
from ..tasks.metric import Metric
from ..tasks.sample import Conditions, Sample
from ..tasks.task import ClassView
from . import weak_spots
from .baseline import Pair
from .segments import Part
from .trend import Decline, Timeline
from .verdict import Scope

MOST_CLASSES_IN_TIME = 30

_MOST_COPIES = 3


class Subject:
    """One model's rows. Each cut is made once, and serves every later setting."""

    def __init__(self, file: Predictions, name: str, kept: Array | None = None) -> None:
        """`kept` narrows it to some rows of the table."""
        predictions = file.of_model(name)
        self._file, self.predictions, self.name = file, predictions, name
        self.sample, self._gaps = predictions.models[name], predictions.gaps(name)
        self._used, self._skipped = predictions.used, ~predictions.used
        self.class_names = predictions.negative, predictions.positive
        self._elsewhere: dict[object, Sample] = {}
        if kept is not None:
            self.sample, self._gaps = self.sample.take(kept[self._used]), self._gaps.take(kept[self._skipped])
            self._used, self._skipped = self._used & kept, self._skipped & kept
        self._kept, self._pairs = kept, dict[Part | None, Pair]()
        self._class_pairs: dict[str, list[tuple[Scope, Pair]]] = {}
        self._parts: dict[str, list[Part]] = {}
        self._scopes: dict[str, list[Scope]] = {}
        self._classes: dict[str, list[Scope]] = {}
        self._timelines: dict[str | None, Timeline] = {}
        self._class_timelines: dict[tuple[bool, str], Timeline | None] = {}
        self._recent: dict[tuple[str, int], Subject] = {}
        self._candidates: dict[tuple[str, Conditions], list[weak_spots.Candidate]] = {}

    @cached_property
    def worst_cases(self) -> Sequence[Sample]:
        return self.sample.worst_cases(self._gaps) if len(self._gaps) else ()

    def cut(self, column: str, groups: Groups) -> list[Part]:
        rows = (groups if len(self.sample) == len(self._used) else groups.take(self._used)).rows()
        return [Part(column, name, self.sample.take(members), members) for name, members in rows.items()]

    def parts(self, column: str) -> list[Part]:
        if column not in self._parts:
            has_codes = any(link.column == column for link in self.sample.suspects)  # errors jump from value to value
            groups = features.segments(self.predictions, column, pooled=True, has_codes=has_codes)
            self._parts[column] = self.cut(column, groups)
        return self._parts[column]

    def elsewhere(self, part: Part) -> Sample:
        """All rows but those of one part."""
        if (key := (part.column, part.name)) not in self._elsewhere:
            self._elsewhere = dict(list(self._elsewhere.items())[-_MOST_COPIES:])
            outside = np.ones(len(self.sample), dtype=bool)
            outside[part.rows] = False
            self._elsewhere[key] = self.sample.take(outside)
        return self._elsewhere[key]

    def scopes(self, column: str) -> list[Scope]:
        """The segments that a target is judged on. A skipped row counts against its own."""
        if column not in self._scopes:
            groups = features.segments(self.predictions, column, pooled=False)
            parts, lost = self.cut(column, groups), groups.take(self._skipped).rows()
            in_file = groups.take(self.predictions.used).rows() if lost else {}
            if gone := [name for name in lost if name not in in_file and name != BLANK]:
                raise InputError(
                    "segment_skipped",
                    'All rows where "{column}" is {names} were skipped, so no target can be judged there. Fill them'
                    " in, or filter them out.",
                    column=column,
                    names=listed(gone),
                )
            if not any(part.is_named for part in parts) and len(self.sample) == len(self.predictions.positions):
                raise InputError(
                    "empty_column", 'Every value in "{name}" is missing. Choose another column.', name=column
                )
            self._scopes[column] = [
                Scope(p.sample, p.sample.worst_cases(self._gaps.take(lost[p.name])) if p.name in lost else (), p)
                for p in parts
            ]
        return self._scopes[column]

    def class_scopes(self, metric: Metric) -> list[Scope]:
        """Each class that occurs, against the rest."""
        if metric.key not in self._classes:
            views = self.predictions.task.class_views(self.sample, self.worst_cases, metric, self.class_names)
            self._classes[metric.key] = list(map(self._scope, views))
        return self._classes[metric.key]

    @cached_property
    def _today(self) -> "Subject":
        assert self.predictions.baseline is not None
        return Subject(self._file, self.predictions.baseline, self._kept)

    @cached_property
    def beside_today(self) -> "Subject":
        """Without the rows that the baseline lacks. Only such a subject has pairs."""
        if self._file.baseline not in self._file.own_gaps or not (lacking := self._used & ~self._today._used).any():
            return self
        return Subject(self._file, self.name, ~lacking if self._kept is None else self._kept & ~lacking)

    def pair(self, part: Part | None = None) -> Pair:
        """These rows, or those of one part, with the baseline's."""
        if part not in self._pairs:
            old = self._today.sample
            self._pairs[part] = (
                Pair(self.sample, old) if part is None or part.rows is None else Pair(part.sample, old.take(part.rows))
            )
        return self._pairs[part]

    def class_pairs(self, metric: Metric) -> list[tuple[Scope, Pair]]:
        """Each class against the rest, on rows that serve both models."""
        if metric.key not in self._class_pairs:
            new, old, views = self.sample, self._today.sample, self.predictions.task.class_views
            theirs = {view.name: view.sample for view in views(old, (), metric, self.class_names, new)}
            own = (view for view in views(new, self.worst_cases, metric, self.class_names, old) if view.name in theirs)
            self._class_pairs[metric.key] = [(self._scope(view), Pair(view.sample, theirs[view.name])) for view in own]
        return self._class_pairs[metric.key]

    def _scope(self, view: ClassView) -> Scope:
        part = Part(self.predictions.actual_columns[self.name], view.name, view.sample)
        return Scope(view.sample, view.worst_cases, part, view=view)

    def timeline(self, step: str | None = None) -> Timeline:
        """Raises if the dates cannot be read."""
        if step not in self._timelines:
            self._timelines[step] = self._in_time(self.sample, slice(None), step)
        return self._timelines[step]

    def _in_time(self, sample: Sample, rows: Array | slice, step: str | None = None) -> Timeline:
        periods = self.predictions.periods(step)
        return Timeline(sample, periods, periods.codes[self._used][rows], self.predictions.task.signs_of_decline)

    @cached_property
    def has_timeline(self) -> bool:
        try:
            return bool(self.predictions.time_column and self.timeline())
        except InputError:
            return False

    def declines(self, metric: Metric, conditions: Conditions) -> list[Decline]:
        """Dates that cannot be read show none. They widen the ranges instead."""
        found = self.timeline().declines(metric, conditions) if self.has_timeline else []
        # A collapse in the last days of a month would pass for a mild decline of all of it.
        late = [decline.holds for decline in found if decline.start == self.timeline().starts[-1]]
        closer = self._last_days.declines(metric, conditions) if late and self._last_days else []
        begun = self.timeline().starts[-1] if closer else ""
        return [
            *found,
            *(replace(d, holds=d.holds & late[0]) for d in closer if np.datetime64(d.start) > np.datetime64(begun)),
        ]

    @cached_property
    def _last_days(self) -> Timeline | None:
        """The last two weeks or months, day by day."""
        periods = self.predictions.periods()
        if periods.step not in ("week", "month"):
            return None
        codes = periods.codes[self._used]
        rows = np.flatnonzero(codes >= max(codes.max() - 1, 0))
        return self._in_time(self.sample.take(rows), rows, "day")

    def class_declines(self, metric: Metric, conditions: Conditions) -> Iterator[tuple[ClassView, Decline]]:
        """One class can fall while the average over them hardly moves."""
        views = [scope.view for scope in self.class_scopes(metric) if scope.view]
        for view in views if self.has_timeline and len(views) <= MOST_CLASSES_IN_TIME else ():
            if (key := (metric.moves, view.name)) not in self._class_timelines:
                self._class_timelines[key] = None
                with suppress(InputError):  # none of its rows has a date
                    self._class_timelines[key] = self._in_time(view.sample, view.rows)
            if timeline := self._class_timelines[key]:
                yield from ((view, each) for each in timeline.declines(metric, view.conditions(conditions), len(views)))

    def since(self, decline: Decline) -> "Subject":
        if (key := (decline.step, decline.first)) not in self._recent:
            kept = np.asarray(self.predictions.periods(decline.step).codes >= decline.first)
            self._recent[key] = Subject(self._file, self.name, kept)
        return self._recent[key]

    def candidates(self, metric: Metric, conditions: Conditions) -> list[weak_spots.Candidate]:
        if (key := metric.under(conditions)) not in self._candidates:
            self._candidates[key] = weak_spots.search(self.predictions, self.sample, metric, conditions)
        return self._candidates[key]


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
