"""The columns that make a file a forecast: its items, and how far ahead each row looks."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..errors import InputError
from ..stats import groups
from ..stats.estimate import Array
from . import vocabulary
from .predictions import Predictions
from .tables.table import Table

PERIODS = ("month", "week")
_MOST_ITEMS = 20_000
_DAYS = {
    "h": 1 / 24,
    "hour": 1 / 24,
    "d": 1,
    "day": 1,
    "w": 7,
    "week": 7,
    "month": 30.44,
    "일": 1,
    "주": 7,
    "개월": 30.44,
}
_SURE = {"horizon", "forecast", "ahead", "step", "steps", "예측", "기간", *(f"{unit}s" for unit in _DAYS)}
_STEPS = re.compile(r"\D*(\d{1,4})(?:\.0)?\D*")
"""Such as 3, "t+3" or "3 weeks"."""


def item_columns(predictions: Predictions) -> list[str]:
    """Those whose values come back in several rows, the finest first."""
    table = predictions.table
    labels = (n for n in predictions.other_columns[:40] if not (table.is_date(n) or table.has_decimals(n)))
    sizes = {name: table.spellings(name) for name in labels if name != predictions.time_column}
    return sorted((n for n in sizes if 1 < sizes[n] <= min(len(table) / 3, _MOST_ITEMS)), key=lambda n: -sizes[n])


def ways_to_total(predictions: Predictions) -> tuple[str, ...]:
    """Of the rows as they were before any adding up."""
    time = predictions.time_column
    periods = [*([] if predictions.is_time_numbered else PERIODS), time] if time else []
    return predictions.ways_to_total or tuple(dict.fromkeys([*periods, *item_columns(predictions)]))


def names_a_horizon(name: str) -> bool:
    return vocabulary.is_named(name, "horizon") or "horizon" in vocabulary.words(name)


def horizons(predictions: Predictions) -> tuple[str, groups.Groups] | None:
    """From a column that counts the steps, or from the dates after each cutoff."""
    table = predictions.table
    for name in predictions.other_columns:
        with suppress(InputError):
            if names_a_horizon(name) and 1 < table.spellings(name) <= groups.MOST_GROUPS:
                found = table.categories(name)
                return name, groups.pooled(found.codes, found.names, predictions.weights)
            if vocabulary.is_named(name, "cutoff") and predictions.time_column not in (None, name):
                time, order, is_numbered = predictions.time_column, predictions.date_order, predictions.is_time_numbered
                ahead = steps_ahead(table, name, str(time), order, is_numbered=is_numbered)
                steps, codes = np.unique(ahead, return_inverse=True)
                names = [str(step) for step in steps]
                return name, groups.pooled(np.where(steps[codes] > 0, codes, -1), names, predictions.weights)
    return None


def runs_to_try(table: Table, time: str) -> list[str | None]:
    """What may say when each forecast was made: a cutoff, a horizon, or nothing."""
    others = [name for name in table.columns if name != time]
    cutoffs = [n for n in others if vocabulary.is_named(n, "cutoff") and (table.is_date(n) or not table.is_date(time))]
    counted = [n for n in others if names_a_horizon(n) and all(map(_STEPS.fullmatch, table.probe(n)))]
    # A "lag" or an "investment_horizon" may be a feature, unless it is constant or the dates repeat without it.
    sure = [n for n in counted if _SURE.issuperset(vocabulary.words(n)) or len(set(table.probe(n))) == 1]
    return [[*cutoffs, *sure][0]] if cutoffs or sure else [None, *counted[:1]]


def steps_ahead(table: Table, run: str, time: str, date_order: str | None, *, is_numbered: bool) -> Array:
    """How many of the file's dates lie after a row's cutoff, up to its own. 0 where either is missing."""

    def moments(name: str) -> Array:
        return table.numbers(name) if is_numbered else table.dates(name, date_order).astype("datetime64[s]")

    when = moments(time)
    dates = np.unique(when[~np.isnan(when)])
    if vocabulary.is_named(run, "cutoff"):
        since = moments(run)
        steps = np.searchsorted(dates, when, "right") - np.searchsorted(dates, since, "right")
        return steps * ~(np.isnan(when) | np.isnan(since))
    cells = table.categories(run)
    days = None if is_numbered or len(dates) < 2 else float(np.median(np.diff(dates) / np.timedelta64(1, "D")))
    return np.append(_in_periods(run, cells.names, days), 0)[cells.codes]


def _in_periods(name: str, cells: Sequence[str], days: float | None) -> Array:
    """Horizons as numbers of periods that are `days` long. Without a unit, 7 and 14 between weeks are days."""
    given = np.array([float(found[1]) if (found := _STEPS.fullmatch(cell)) else np.nan for cell in cells])
    words = [*vocabulary.words(" ".join(cells[:1]))[1:], *(word for word in vocabulary.words(name) if len(word) > 1)]
    unit = next((_DAYS[word.removesuffix("s")] for word in words if word.removesuffix("s") in _DAYS), None)
    if days and unit:
        given = np.ceil(given * unit / days - 0.1)
    elif (
        days
        and days >= 7
        and not (np.abs(given / days - np.round(given / days)) > 0.1).any()
        and given.max() >= days / 2
    ):
        given = np.round(given / days)
    return np.nan_to_num(given + (given == 0).any()).astype(np.int64)
