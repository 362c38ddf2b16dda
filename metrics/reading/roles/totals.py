"""Actual and predicted values, added up for each value of some columns."""

from dataclasses import replace
from typing import cast

import numpy as np
import pyarrow as pa

from ...errors import InputError, Option
from ...language import N_, Message, listed
from ...settings import Reading
from ...stats.estimate import Array
from ...stats.weights import Weights
from ...tasks.regression.sample import RegressionSample
from ..forecasts import PERIODS, ways_to_total
from ..predictions import Predictions
from ..tables.table import Table

_MOST_CARRIED = 60


def added_up(found: Predictions, reading: Reading) -> Predictions:
    """Each total is then one row. Columns that are the same throughout every total are kept."""
    found = found.with_shared_rows() if found.has_outputs else found
    table, keys = _with_periods(found, reading)
    table, weights = table.take(found.used), found.weights.take(found.used)
    codes = np.zeros(len(table), dtype=np.int64)
    for name in keys:  # a blank is a value like any other, so that no volume is lost
        own = table.categories(name)
        codes = np.unique(codes * (len(own.names) + 1) + own.codes + 1, return_inverse=True)[1]
    firsts = np.unique(codes, return_index=True)[1]
    others = (n for n in found.other_columns[:_MOST_CARRIED] if _is_constant_within(table, n, codes, firsts))
    totals = table.take(firsts, dict.fromkeys([*keys, *others]))
    models, columns, own_gaps = {}, dict(totals.columns), {}
    for name, sample in cast(dict[str, RegressionSample], found.models).items():
        actual, predicted = (np.bincount(codes, weights.weighted(each)) for each in (sample.actual, sample.predicted))
        models[name] = RegressionSample(actual, predicted)
        if name in found.own_gaps:
            own_gaps[name] = {
                why: np.bincount(codes, found.of_used(lost)) > 0 for why, lost in found.own_gaps[name].items()
            }
        sums = {found.actual_columns[name]: models[name].actual, name: models[name].predicted}
        columns |= {column: pa.chunked_array([values]) for column, values in sums.items()}
    time = next(
        (name for name in (*(key for key in keys if key in PERIODS), found.time_column) if name in totals.columns), None
    )
    return replace(
        found,
        table=replace(totals, columns=columns, unmatched={}),
        weights=Weights(len(firsts)),
        used=np.ones(len(firsts), dtype=bool),
        first_actuals=next(iter(models.values())).actual,
        models=dict(models),
        aside_columns=tuple(models),
        notes=(*found.notes, *_notes(found, keys, len(firsts))),
        skipped=(),
        left_out_of_totals=found.skipped_weights.cases,
        ways_to_total=ways_to_total(found),
        own_gaps=own_gaps,
        range_columns={},
        time_column=time,
        is_time_numbered=found.is_time_numbered and time == found.time_column,
        weightless=0,
    )


def _with_periods(found: Predictions, reading: Reading) -> tuple[Table, list[str]]:
    """ "month" and "week" need no column of their own."""
    table, keys = found.table, []
    for name in reading.total_by:
        if name in PERIODS and not table.has(name) and found.time_column and not found.is_time_numbered:
            periods = found.periods(name)
            starts = pa.array(periods.starts).take(pa.array(periods.codes, mask=periods.codes < 0))
            table = replace(table, columns=table.columns | {name: pa.chunked_array([starts])})
        elif (name := table.find(name, "total_by", many=True)) not in found.other_columns:
            template = N_('"{column}" cannot have two roles. Choose another column for {option}.')
            raise InputError("same_column", template, column=name, option=Option("total_by"))
        keys.append(name)
    return table, keys


def _is_constant_within(table: Table, name: str, codes: Array, firsts: Array) -> bool:
    if len(set(table.probe(name))) > len(firsts):
        return False
    values = table.encoded(name).indices.fill_null(-1).to_numpy()
    return bool((values[firsts][codes] == values).all())


def _notes(found: Predictions, keys: list[str], count: int) -> list[Message]:
    template = N_("{rows:,} rows were added up to {count:,} totals, by {names}.")
    notes = [Message(template, rows=found.used_count, count=count, names=listed(keys))]
    return notes + ([Message("Ranges do not add up, so the totals have none.")] if found.range_columns else [])
