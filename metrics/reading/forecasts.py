"""The columns that make a file a forecast: its items, and how far ahead each row looks."""

from contextlib import suppress

import numpy as np

from ..errors import InputError
from ..stats import groups
from ..stats.estimate import Array
from . import vocabulary
from .predictions import Predictions

PERIODS = ("month", "week")
_MOST_ITEMS = 20_000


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


def horizons(predictions: Predictions) -> tuple[str, groups.Groups] | None:
    """From a column that counts the steps, or from the dates after each cutoff."""
    table = predictions.table
    for name in predictions.other_columns:
        with suppress(InputError):
            if vocabulary.is_named(name, "horizon") and 1 < table.spellings(name) <= groups.MOST_GROUPS:
                found = table.categories(name)
                return name, groups.pooled(found.codes, found.names, predictions.weights)
            if vocabulary.is_named(name, "cutoff") and predictions.time_column not in (None, name):
                steps, codes = np.unique(_steps_ahead(predictions, name), return_inverse=True)
                names = [str(step) for step in steps]
                return name, groups.pooled(np.where(steps[codes] > 0, codes, -1), names, predictions.weights)
    return None


def _steps_ahead(predictions: Predictions, cutoff: str) -> Array:
    """How many of the file's dates lie after a row's cutoff, up to its own. 0 where either is missing."""
    table, names = predictions.table, (str(predictions.time_column), cutoff)
    if predictions.is_time_numbered:
        when, since = map(table.numbers, names)
    else:
        when, since = (table.dates(name, predictions.date_order).astype("datetime64[s]") for name in names)
    is_known = ~(np.isnan(when) | np.isnan(since))
    dates = np.unique(when[is_known])
    return (np.searchsorted(dates, when, "right") - np.searchsorted(dates, since, "right")) * is_known
