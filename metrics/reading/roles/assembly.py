"""From one table to predictions."""

from dataclasses import replace

import numpy as np

from ...errors import InputError, Option, ask
from ...language import Message, gettext
from ...settings import Reading
from ...stats.estimate import Array
from ...stats.weights import Weights
from ...tasks.regression.sample import LARGEST, RegressionSample
from ...tasks.regression.task import REGRESSION
from .. import vocabulary
from ..predictions import Predictions
from ..tables.table import Table
from . import actual_columns, classification, models, prediction_columns, rows, times, value_kind, weighting
from .classification import Draft


def assemble(table: Table, reading: Reading, from_second_file: list[str] | None = None) -> Predictions:
    weighted = weighting.find(table, reading)
    table, weights = weighted.table.without(weighted.columns), weighted.weights
    if from_second_file:
        from_second_file = [name for name in from_second_file if name in table.columns]
    actuals = actual_columns.find(table, reading, from_second_file)
    predicted = prediction_columns.find(table, reading, actuals)
    for name in (*actuals, *predicted[:1]):
        if not table.probe(name):
            raise InputError(
                "empty_column",
                'Every value in "{name}" is missing. Choose another column, or export it again.',
                name=name,
            )
    time_column = times.trend_column(table, reading, [*actuals, *predicted])
    rows.refuse_pooling(table, reading, [*actuals, *predicted])
    kind, note = _kind(table, reading, actuals, predicted, weights)
    if kind == "amounts":
        draft, actual_of = _regression(table, reading, actuals, predicted)
    else:
        classes = models.Classes(table, actuals[0], weights.count)
        draft = classification.draft(classes, models.group(table, reading, classes, predicted), reading)
        actual_of = dict.fromkeys(draft.models, actuals[0])
    gaps = {**table.unmatched, _gap(actuals[0]): np.isnan(draft.actual)}
    gaps |= _model_gaps(
        draft, np.any(list(gaps.values()), axis=0), optional=not reading.predicted and len(actuals) == 1
    )
    found = Predictions(
        draft.task,
        weighted.table,
        weights,
        np.ones(len(table), dtype=bool),
        draft.actual,
        {name: replace(sample, weight=weights.weight, count=weights.count) for name, sample in draft.models.items()},
        {name: actual_of[name] for name in draft.models},
        {name: draft.columns[name] for name in draft.models},
        (*table.notes, *filter(None, [note]), *dict.fromkeys(draft.notes)),
        positive=draft.positive,
        negative=draft.negative,
        is_one_against_rest=draft.is_one_against_rest,
        left_out=tuple(name for name in draft.columns if name not in draft.models),
        time_column=time_column,
        is_time_numbered=bool(time_column and times.is_numbered(table, time_column, is_chosen=True)),
        date_order=reading.date_order,
        weight_column=weighted.weight_column,
        count_column=weighted.count_column,
        weightless=weighted.weightless,
    ).without(gaps)
    if not found.used.any():
        raise InputError(
            "no_rows",
            "No rows are left: {causes}.",
            causes="; ".join(gettext("{count:,} with {reason}", count=s.count, reason=s.reason) for s in found.skipped),
        )
    weighted.refuse_blanks(found.used)
    return found


def _kind(
    table: Table, reading: Reading, actuals: list[str], predicted: list[str], weights: Weights
) -> tuple[value_kind.Kind, Message | None]:
    if reading.task == "regression" or (len(actuals) > 1 and not reading.task):
        return "amounts", None
    if len(actuals) > 1:
        raise ask("which_actual", "Classification takes one column of actual values.", "actual", actuals, many=True)
    return ("classes", None) if reading.task else value_kind.guess(table, actuals[0], predicted, weights.count)


def _gap(column: str) -> Message:
    return Message('a blank, NA or infinite value in "{column}"', column=column)


def _model_gaps(draft: Draft, lost: Array, *, optional: bool) -> dict[Message, Array]:
    """A rival that nobody asked for must not cost the first model rows, so it is dropped instead."""
    gaps: dict[Message, Array] = {}
    for place, (name, columns) in enumerate(draft.gaps.items()):
        own = np.any([lost, *columns.values()], axis=0)
        if place and optional and (extra := int((own & ~lost).sum())):
            draft.notes.append(
                Message(
                    '"{name}" lacks {count:,} predictions and is not compared. Choose it as a prediction to compare on'
                    " the rows that it has.",
                    name=name,
                    count=extra,
                )
            )
            del draft.models[name]
        else:
            gaps |= {_gap(column): rows for column, rows in columns.items()}
            lost = own
    return gaps


def _regression(
    table: Table, reading: Reading, actuals: list[str], predicted: list[str]
) -> tuple[Draft, dict[str, str]]:
    if not reading.predicted:
        predicted = [name for name in predicted if table.is_numeric(name)] or predicted[:1]
        predicted = [name for name in predicted if not vocabulary.has(name, "probability")] or predicted
        predicted = [name for name in predicted if vocabulary.has(name, "predicted")] or predicted
    if not predicted:
        raise prediction_columns.question(table, actuals[0])
    pairs = _pairs(table, reading, actuals, predicted)
    draft = Draft(REGRESSION, table.numbers(actuals[0]))
    for name, actual in pairs.items():
        values = {column: table.numbers(column) for column in (actual, name)}
        for column, numbers in values.items():
            if (huge := np.abs(numbers) > LARGEST).any():
                raise InputError(
                    "number_too_large",
                    "{cell} is too large to compute with. Correct it, or leave it blank.",
                    cell=table.cell(column, int(huge.argmax())),
                )
        draft.models[name], draft.columns[name] = RegressionSample(values[actual], values[name]), [name]
        draft.gaps[name] = {column: np.isnan(numbers) for column, numbers in values.items()}
    return draft, pairs


def _pairs(table: Table, reading: Reading, actuals: list[str], predicted: list[str]) -> dict[str, str]:
    """The actual column of each prediction."""
    if len(actuals) == 1:
        if not reading.predicted:  # "Predicted_Units" is no model of "Sales"
            others = {vocabulary.stem(name) for name in table.columns if name not in (*predicted, *actuals)} - {()}
            predicted = [
                name for name in predicted if vocabulary.stem(name) not in others - {vocabulary.stem(actuals[0])}
            ] or predicted
        return dict.fromkeys(predicted, actuals[0])
    by_stem = {vocabulary.stem(name): name for name in reversed(predicted)}
    if len({vocabulary.stem(name) for name in actuals} & set(by_stem)) == len(actuals):
        return {by_stem[vocabulary.stem(name)]: name for name in actuals}
    if reading.predicted and len(predicted) == len(actuals):
        return dict(zip(predicted, actuals, strict=True))
    raise InputError(
        "unpaired_outputs",
        "With several columns in {actual}, give one in {predicted} for each, in the same order.",
        actual=Option("actual"),
        predicted=Option("predicted"),
    )
