"""Actual and predicted values, added up for each value of some columns."""

from dataclasses import replace
from typing import cast

import numpy as np
import pyarrow as pa

from ...errors import InputError, Option
from ...language import N_, Message, listed
from ...settings import LAST_PERIOD, Reading
from ...stats.estimate import Array
from ...stats.weights import Weights
from ...tasks.regression.sample import RegressionSample
from ..forecasts import PERIODS, item_columns, names_a_horizon, ways_to_total
from ..predictions import Predictions
from ..tables.table import Table
from ..vocabulary import is_named

_MOST_CARRIED = 60
_MOST_LACKING = 0.05
_INCOMPLETE = Message("a total that lacks over 5% of its rows or its volume")


def added_up(found: Predictions, reading: Reading) -> Predictions:
    """Each total is then one row. Columns that are the same throughout every total are kept."""
    table, keys = _with_periods(found, reading)
    keys = list(dict.fromkeys([*keys, *_overlapping_runs(found)]))
    codes = _combined(table, keys)
    firsts = np.unique(codes, return_index=True)[1]

    def total(values: Array) -> Array:
        return np.bincount(codes, found.weights.weighted(values), len(firsts))

    def lacking(lost: Array, actual: Array) -> Array:
        sizes = np.ones(len(lost)), np.abs(np.nan_to_num(actual))
        return np.any([total(size * lost) > _MOST_LACKING * total(size) for size in sizes], axis=0)

    others = (n for n in found.other_columns[:_MOST_CARRIED] if _is_constant_within(table, n, codes, firsts))
    totals = table.take(firsts, dict.fromkeys([*keys, *others]))
    models, columns, own_gaps = {}, dict(totals.columns), {}
    for name, sample in cast(dict[str, RegressionSample], found.models).items():
        lost = np.any([~found.used, *found.own_gaps.get(name, {}).values()], axis=0)
        sides = np.zeros((2, len(table)))
        sides[:, found.used] = sample.actual, sample.predicted
        if found.has_outputs:  # each is added up over its own rows
            sides[:, lost] = 0
            own_gaps[name] = {_INCOMPLETE: lacking(lost, table.numbers(found.actual_columns[name]))}
        elif name in found.own_gaps:  # the baseline, whose totals must be of the model's rows
            own_gaps[name] = {why: total(rows & found.used) > 0 for why, rows in found.own_gaps[name].items()}
        models[name] = RegressionSample(total(sides[0]), total(sides[1]))
        sums = {found.actual_columns[name]: models[name].actual, name: models[name].predicted}
        columns |= {column: pa.chunked_array([values]) for column, values in sums.items()}
    times = (*(key for key in keys if key in PERIODS), found.time_column)
    time = next((name for name in times if name in totals.columns), None)
    added = replace(
        found,
        table=replace(totals, columns=columns, unmatched={}),
        weights=Weights(len(firsts)),
        used=np.ones(len(firsts), dtype=bool),
        first_actuals=total(np.nan_to_num(found.first_actuals)),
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
    added = _with_last_total(added, keys) if reading.baseline == LAST_PERIOD else added
    added = added.without({_INCOMPLETE: lacking(~found.used, found.first_actuals)})
    if bare := next((name for name in added.models if not added.of_model(name).used.any()), None):
        template = N_('Every total of "{name}" has gaps. Fill them in, filter those rows out, or change {option}.')
        raise InputError("no_rows", template, name=bare, option=Option("total_by"))
    return added


def _combined(table: Table, columns: list[str]) -> Array:
    """A code for each combination. A blank is a value like any other, so that no volume is lost."""
    codes = np.zeros(len(table), dtype=np.int64)
    for own in map(table.categories, columns):
        codes = np.unique(codes * (len(own.names) + 1) + own.codes + 1, return_inverse=True)[1]
    return codes


def _overlapping_runs(found: Predictions) -> list[str]:
    """The cutoff or horizon, if one item's date is forecast several times. Its actual value must count once a total."""
    runs = [n for n in found.other_columns if is_named(n, "cutoff") or names_a_horizon(n)][:1]
    if not runs or found.time_column in (None, *runs):
        return []
    case = [str(found.time_column), *(name for name in item_columns(found) if name not in runs)]
    return runs if _combined(found.table, [*case, *runs]).max() > _combined(found.table, case).max() else []


def _with_last_total(found: Predictions, keys: list[str]) -> Predictions:
    """As the baseline. The rows' own last values would add up to nearly the actual total itself."""
    if found.time_column not in keys or found.has_outputs:
        template = N_("With {total_by}, {baseline} needs one output, and totals by date, week or month.")
        raise InputError(
            "no_last_period", template, total_by=Option("total_by"), baseline=Option("baseline", LAST_PERIOD)
        )
    items, (name, lead) = (
        _combined(found.table, [k for k in keys if k != found.time_column]),
        next(iter(found.models.items())),
    )
    order, values = np.lexsort((found.periods().moments, items)), np.full(len(items), np.nan)
    follows = items[order][1:] == items[order][:-1]
    values[order[1:][follows]] = lead.actual[order[:-1][follows]]
    return replace(
        found,
        models={**found.models, LAST_PERIOD: RegressionSample(lead.actual, values)},
        actual_columns={**found.actual_columns, LAST_PERIOD: found.actual_columns[name]},
        predicted_columns={**found.predicted_columns, LAST_PERIOD: [LAST_PERIOD]},
        own_gaps={LAST_PERIOD: {Message("no total in the period before"): np.isnan(values)}},
        baseline=LAST_PERIOD,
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
