"""From one table to predictions. All that is guessed is guessed on the whole table, and a filter only picks rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np

from ...errors import InputError, Option
from ...language import N_, Message, Plural, gettext
from ...settings import LAST_PERIOD, Reading
from ...stats.estimate import Array
from ...tasks.regression.sample import LARGEST, RegressionSample
from ...tasks.regression.task import REGRESSION
from .. import vocabulary
from ..predictions import Predictions
from ..tables import labels
from ..tables.table import STRIDE, Table
from . import (
    baselines,
    choice,
    classification,
    labelling,
    models,
    pooling,
    ranges,
    scores,
    shapes,
    times,
    value_kind,
    weighting,
)
from .drafts import Draft
from .profiles import IGNORED

_FEW_BLANKS = 0.1


@dataclass(frozen=True)
class _Read:
    """A draft of the rows that are cases."""

    weighted: weighting.Weighting
    draft: Draft
    kind: value_kind.Guess
    is_case: Array
    is_weightless: Array
    """These two have an entry for every row that was read."""


class Assembly:
    def __init__(self, table: Table, reading: Reading, second_file: list[str] | None = None) -> None:
        self.table, second_file = shapes.reshaped(table, reading, second_file)
        self._reading, self._weighting = reading, weighting.columns(self.table, reading)
        unweighted = self.table.without(list(self._weighting.values()))
        self._layout = labelling.find(unweighted, reading, second_file)
        if self._layout:
            self._actuals, self._predicted = self._layout.actual_columns[:1], self._layout.predicted_columns
            self._roles, self._today = choice.Roles({}, [], {}), baselines.among(self._layout.models, reading)
            self._time = times.trend_column(unweighted, reading, [*self._layout.actual_columns, *self._predicted])
        else:
            self._choose_roles(unweighted, reading, second_file)

    def _choose_roles(self, unweighted: Table, reading: Reading, second_file: list[str] | None) -> None:
        today = baselines.column(unweighted, reading)
        others = tuple(n for n in reading.predicted if vocabulary.words(n) != vocabulary.words(reading.baseline or ""))
        self._roles = choice.choose(
            unweighted.without([*ranges.columns(unweighted, reading), *([today] if today else [])]),
            msgspec.structs.replace(reading, predicted=others),
            second_file,
        )
        self._predicted, self._actuals = list(self._roles.actuals), list(dict.fromkeys(self._roles.actuals.values()))
        for name in (*self._actuals, *self._predicted[: len(self._actuals)]):
            if not self.table.probe(name):
                template = N_('Every value in "{name}" is missing. Choose another column, or export it again.')
                raise InputError("empty_column", template, name=name)
        if not self.table.unmatched and labels.convention(self.table.probe(self._actuals[0])[0]):
            _refuse_lone_label(self.table, self._actuals[0], "only_marks", _FEW_BLANKS)
        self._time = times.trend_column(unweighted, reading, [*self._actuals, *self._predicted])
        if reading.baseline == LAST_PERIOD and not today:
            table, has_one = baselines.with_last_period(self.table, reading, self._actuals[0], self._time)
            self.table, today = table.take(has_one), LAST_PERIOD
        self._today = today
        if today:
            _refuse_lone_label(self.table, today, "bad_baseline", 0)
            if len(self._actuals) > 1:
                raise InputError(
                    "bad_baseline",
                    "{option} takes one output at a time. Choose it with {actual}.",
                    option=Option("baseline"),
                    actual=Option("actual"),
                )
            self._roles = replace(
                self._roles, actuals=self._roles.actuals | {today: self._actuals[0]}, free=[*self._roles.free, today]
            )

    def predictions(self, keep: Array | None = None) -> Predictions:
        """Of the rows that `keep` marks, or of all."""
        read, rows = self._read_for(keep)
        table, weights, draft = read.weighted.table, read.weighted.weights, read.draft
        weightless = read.is_weightless if rows is None else read.is_weightless & rows
        if rows is not None:
            rows = rows[read.is_case]
            table, weights, draft = table.take(rows), weights.take(rows), draft.take(rows)
        pooling.refuse(table, self._reading, self._actuals[0], self._predicted)
        gaps = dict(table.unmatched)
        if len(self._actuals) == 1:
            gaps[_gap(self._actuals[0])] = np.asarray(np.isnan(draft.actual).reshape(len(table), -1).any(axis=1))
        own_gaps = {name: {_gap(column): lost for column, lost in each.items()} for name, each in draft.gaps.items()}
        today = next((name for name, columns in draft.columns.items() if self._today in (name, *columns)), None)
        compared, notes = (
            _compared(own_gaps, gaps, self._reading, today) if len(self._actuals) == 1 else (list(own_gaps), [])
        )
        if len(self._actuals) == 1:
            gaps |= {r: lost for name in compared if name != today for r, lost in own_gaps[name].items()}
            own_gaps = {today: own_gaps[today]} if today and np.any(list(own_gaps[today].values())) else {}
        samples = {name: scores.started(read.draft, draft, name) for name in compared}
        found = Predictions(
            draft.task,
            table,
            weights,
            np.ones(len(table), dtype=bool),
            draft.actual,
            {
                name: replace(sample, weight=weights.weight, count=weights.count)
                for name, (sample, _) in samples.items()
            },
            {name: self._roles.actuals.get(name, self._actuals[0]) for name in compared},
            {name: draft.columns[name] for name in compared},
            tuple(
                dict.fromkeys(
                    filter(
                        None, (*table.notes, read.kind.note, *draft.notes, *(n for _, n in samples.values()), *notes)
                    )
                )
            ),
            positive=draft.positive,
            negative=draft.negative,
            is_one_against_rest=draft.is_one_against_rest,
            may_be_amounts=read.kind.has_classes
            and not self._layout
            and value_kind.may_be_amounts(table, self._actuals[0], self._predicted),
            left_out=tuple(name for name in draft.models if name not in compared),
            baseline=today,
            own_gaps=own_gaps,
            range_columns=draft.ranges,
            aside_columns=tuple(draft.aside),
            label_columns=tuple(self._layout.actual_columns) if self._layout else (),
            labels=draft.labels,
            time_column=self._time,
            is_time_numbered=bool(self._time and times.is_numbered(table, self._time, is_chosen=True)),
            date_order=self._reading.date_order,
            weight_column=self._weighting.get("weight"),
            count_column=self._weighting.get("count"),
            weightless=int(weightless.sum()),
        ).without(gaps)
        for own in map(found.of_model, [compared[0], *own_gaps]):
            if not own.used.any():
                causes = (gettext("{count:,} with {reason}", count=s.count, reason=s.reason) for s in own.skipped)
                raise InputError("no_rows", "No rows are left: {causes}.", causes="; ".join(causes))
        weighting.refuse_blanks(table, self._weighting.values(), found.used)
        return found

    def _read_for(self, keep: Array | None) -> tuple[_Read, Array | None]:
        """Only a filter that leaves out faulty rows, or a stray class, has the rest read afresh."""
        if keep is None:
            return self._whole, None
        try:
            whole = self._whole
        except InputError:
            return self._read(self.table.take(keep), None), None
        filtered = {vocabulary.words(condition.column) for condition in self._reading.where}
        if whole.kind.has_classes and vocabulary.words(self._actuals[0]) in filtered:
            return self._read(self.table.take(keep), whole.kind), None
        if not keep[whole.is_case].any():
            raise InputError("no_rows", "No rows are left after the filters. Remove one.")
        return whole, keep

    @cached_property
    def _whole(self) -> _Read:
        return self._read(self.table, None)

    def _read(self, table: Table, kind: value_kind.Guess | None) -> _Read:
        if not self._layout and (ignored := value_kind.ignored_rows(table, self._actuals[0])) is not None:
            note = Plural(
                "Left out {n:,} row marked {mark}, to be ignored.",
                "Left out {n:,} rows marked {mark}, to be ignored.",
                int(ignored.sum()),
                mark=IGNORED,
            )
            found = self._read(table.take(~ignored).noted(note), kind)
            if found.kind.has_classes:
                is_case, is_weightless = np.zeros((2, len(table)), dtype=bool)
                is_case[~ignored], is_weightless[~ignored] = found.is_case, found.is_weightless
                return replace(found, is_case=is_case, is_weightless=is_weightless)
        weighted = weighting.find(table, self._weighting)
        table = weighted.table.without(list(self._weighting.values()))
        counts = weighted.table.numbers(STRIDE) if table.sampled_from else weighted.weights.count
        kind = value_kind.Guess(has_classes=True) if self._layout else kind
        kind = kind or value_kind.guess(table, self._reading, self._actuals, self._predicted, counts)
        if self._layout:
            draft = labelling.draft(table, self._layout, self._reading)
        elif kind.has_classes:
            classes = models.Classes(table, self._actuals[0], counts)
            draft = classification.draft(
                classes, models.group(table, self._reading, classes, self._roles), self._reading
            )
        else:
            draft = _regression(table, self._roles.actuals, is_chosen=bool(self._reading.predicted), today=self._today)
            ranges.attach(draft, table, self._reading)
        return _Read(weighted, draft, kind, weighted.is_case, weighted.is_weightless)


def _refuse_lone_label(table: Table, name: str, code: str, allowed: float) -> None:
    """Its blanks probably mean "no", and skipping them would leave only the cases that it marks."""
    if (
        len(set(table.probe(name))) == 1
        and len((found := table.categories(name)).names) == 1
        and (found.codes < 0).mean() > allowed
    ):
        template = N_('"{name}" holds only "{value}" and blanks. Fill in the blanks, as with "no" or 0.')
        raise InputError(code, template, name=name, value=table.probe(name)[0])


def _gap(column: str) -> Message:
    return Message('a blank, NA or infinite value in "{column}"', column=column)


def _compared(
    own_gaps: dict[str, dict[Message, Array]], gaps: dict[Message, Array], reading: Reading, today: str | None
) -> tuple[list[str], list[Message]]:
    """A rival that nobody asked for must not cost the first model rows, so it is left out instead."""
    lead, *rivals = own_gaps
    if reading.predicted or not rivals:
        return list(own_gaps), []
    lost = np.any([*gaps.values(), *own_gaps[lead].values()], axis=0)
    extra = {
        name: int((np.any(list(own_gaps[name].values()), axis=0) & ~lost).sum()) for name in rivals if name != today
    }
    notes = [
        Message(
            '"{name}" lacks {count:,} predictions and is not compared. Choose it as a prediction to compare on'
            " the rows that it has.",
            name=name,
            count=count,
        )
        for name, count in extra.items()
        if count
    ]
    return [name for name in own_gaps if not extra.get(name)], notes


def _regression(table: Table, actuals: dict[str, str], *, is_chosen: bool, today: str | None) -> Draft:
    names = [name for name in actuals if name != today]
    if not is_chosen:  # beside a predicted amount, a probability or a score is something else
        names = [name for name in names if table.is_numeric(name)] or names[:1]
        is_other = {
            n for n in names if vocabulary.has(n, "probability", "score") and not vocabulary.has(n, "predicted")
        }
        names = [name for name in names if name not in is_other or "model" in vocabulary.words(name)] or names
    draft = Draft(REGRESSION, table.numbers(actuals[names[0]]))
    for name in (*names, *filter(None, [today])):
        values = {column: table.numbers(column) for column in (actuals[name], name)}
        for column, numbers in values.items():
            if (huge := np.abs(numbers) > LARGEST).any():
                raise InputError(
                    "number_too_large",
                    "{cell} is too large to compute with. Correct it, or leave it blank.",
                    cell=table.cell(column, int(huge.argmax())),
                )
        draft.models[name], draft.columns[name] = RegressionSample(values[actuals[name]], values[name]), [name]
        draft.gaps[name] = {column: np.isnan(numbers) for column, numbers in values.items()}
    return draft
