"""The baseline's column: one of the file's, or the last period's actual value."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from ...errors import InputError, Option
from ...language import Message, Plural
from ...settings import LAST_PERIOD, Reading
from ...stats.estimate import Array
from .. import forecasts, vocabulary
from ..predictions import Predictions
from ..tables.table import Table
from . import keys, times
from .proposals import Proposals

_MOST_OFFERED_ROWS = 2_000_000


def column(table: Table, reading: Reading) -> str | None:
    """None if the baseline is a file, or a model of a long file."""
    is_column = reading.baseline and (reading.baseline in table.columns or table.has(reading.baseline))
    return table.find(reading.baseline, "baseline") if reading.baseline and is_column else None


def among(models: Iterable[str], reading: Reading) -> str | None:
    """Which file, or model of a long file, is the baseline."""
    if not reading.baseline:
        return None
    spellings = {vocabulary.words(name) for name in (reading.baseline, PurePath(reading.baseline).stem)}
    return next((n for n in models if spellings & {vocabulary.words(part) for part in (n, *n.split(": "))}), None)


def with_last_period(table: Table, reading: Reading, actual: str, time: str | None) -> tuple[Table, Array]:
    """With each item's last known actual value as a column, and the rows that have one."""
    if time is None or (found := _last_known(table, reading, actual, time)) is None:
        raise InputError(
            "no_last_period",
            "{option} needs a date column, and one row for each item and date. Name the item's column with {id}.",
            option=Option("baseline", LAST_PERIOD),
            id=Option("id"),
        )
    sources, column = found
    values = np.where(sources >= 0, table.numbers(actual)[sources], np.nan)
    lacking = int(np.isnan(values).sum())
    left_out = Plural(
        "Left out {n:,} row with no earlier actual value.", "Left out {n:,} rows with no earlier actual value.", lacking
    )
    notes = [Message('Today is the last actual value known by "{column}".', column=column)] if column else []
    table = replace(table, columns=table.columns | {LAST_PERIOD: pa.chunked_array([values])})
    return table.noted(*notes, left_out), np.isfinite(values)


def _last_known(table: Table, reading: Reading, actual: str, time: str) -> tuple[Array, str | None] | None:
    """The rows that stand for the last period, and the column that says when each forecast was made."""
    runs = forecasts.runs_to_try(table, time)
    each = ((_earlier_rows(table, reading, actual, time, run), run) for run in runs)
    return next(((rows, run) for rows, run in each if rows is not None), None)


def _earlier_rows(table: Table, reading: Reading, actual: str, time: str, run: str | None) -> Array | None:
    """For each row, the same item's latest row from before its forecast was made, or -1."""
    is_numbered = times.is_numbered(table, time, is_chosen=True)
    when = table.numbers(time) if is_numbered else table.dates(time, reading.date_order).astype(float)
    ahead = forecasts.steps_ahead(table, run, time, reading.date_order, is_numbered=is_numbered) if run else 1
    runs = table.categories(run).codes + 1 if run else np.zeros(1)
    dates, periods = np.unique(when, return_inverse=True)
    named = [n for n in table.columns if n not in (actual, time, run) and not forecasts.names_a_horizon(n)]
    named = [name for name in named if not (table.has_decimals(name) or vocabulary.has_role(name))]
    named = [name for name in named[:12] if not table.is_date(name) and table.spellings(name) <= len(table) / 2]
    labels = [n for n in named if not table.is_numeric(n) or vocabulary.is_id(n) or vocabulary.has(n, "entity", "code")]
    chosen = [[name for name in table.find_key(reading.id) if name not in (time, run)]] if reading.id else []
    for key in chosen or [[], *([name] for name in labels), labels]:
        items = keys.codes([table], [key])[0].astype(np.int64) if key else np.zeros(len(table), dtype=np.int64)
        cases = items * len(dates) + periods
        known, rows = np.unique(cases, return_index=True)
        if len(known if run is None else np.unique(cases * (runs.max() + 1) + runs)) == len(table):
            places = np.searchsorted(known, cases - ahead, "right") - 1
            has_one = (places >= 0) & (items[rows[places]] == items) & (ahead > 0) & np.isfinite(when)
            if has_one.any():
                return np.where(has_one, rows[places], -1)
    return None


def offered(predictions: Predictions, lead: str, reading: Reading) -> list[str]:
    """What could be the baseline: other models, columns like them, and the last period. The likeliest come first."""
    table, actual = predictions.table, predictions.actual_columns[lead]
    if predictions.has_outputs:
        return []
    return table.once(("baselines", lead, actual, reading.id), lambda: _offered(predictions, lead, reading))


def suggested(predictions: Predictions, lead: str) -> list[str]:
    """The other models whose names say that they are in use today."""
    rivals = [] if predictions.baseline or predictions.has_outputs else [*predictions.models, *predictions.left_out]
    return [name for name in rivals if name != lead and vocabulary.has(name, "today")]


def _offered(predictions: Predictions, lead: str, reading: Reading) -> list[str]:
    table, actual = predictions.table, predictions.actual_columns[lead]
    proposals = [] if predictions.labels else Proposals(table, [actual], [], None).ranked
    like = [
        p.columns[0] for p in proposals if p.fit.is_alike and (p.fit.goes_with or vocabulary.has(p.columns[0], "today"))
    ]
    unused = [name for name in like if name in predictions.other_columns and not vocabulary.has(name, "aside")]
    found = [name for name in dict.fromkeys([*predictions.models, *predictions.left_out, *unused]) if name != lead]
    with suppress(InputError):
        time = predictions.time_column
        is_series = time and not predictions.task.has_classes and len(table) <= _MOST_OFFERED_ROWS
        if time and is_series and _last_known(table, reading, actual, time) is not None:
            found.append(LAST_PERIOD)
    return sorted(dict.fromkeys(found), key=lambda name: not vocabulary.has(name, "today") or name == LAST_PERIOD)
