"""Which columns tell the time."""

from contextlib import suppress

import numpy as np

from ...errors import InputError
from ...settings import Reading
from .. import vocabulary
from ..tables.table import Table

_MOST_TRIED = 200


def trend_column(table: Table, reading: Reading, taken: list[str]) -> str | None:
    """When the predictions were made, as opposed to when an account was opened."""
    if reading.time == "none" and "none" not in table.columns:
        return None
    if reading.time:
        name = table.find(reading.time, "time")
        if not is_numbered(table, name, is_chosen=True):
            table.dates(name, reading.date_order)
        return name
    names = [name for name in list(table.columns)[:_MOST_TRIED] if name not in taken]
    dated = [name for name in names if is_dated(table, name) and not vocabulary.has(name, "birth")]
    if dated:
        return min(dated, key=lambda name: (vocabulary.has(name, "origin"), not vocabulary.has(name, "date")))
    # "month" may be a season of any year, so it is time only in a file that runs in its order.
    return next((name for name in names if is_numbered(table, name) and is_in_order(table.numbers(name))), None)


def is_dated(table: Table, name: str) -> bool:
    """Dates as text, or as numbers such as 20260131 or Unix time."""
    if not table.is_numeric(name):
        return table.is_date(name)
    cells, is_named = table.probe(name)[:20], vocabulary.has(name, "date", "period")
    is_calendar = all(
        len(cell) in (8, 6 * is_named) and cell[:2] in ("19", "20") and "01" <= cell[4:6] <= "12" and cell[6:] <= "31"
        for cell in cells
    )
    is_unix = all(len(cell.partition(".")[0]) in (10, 13) and cell[0] == "1" for cell in cells)
    if vocabulary.is_id(name) and not is_named:
        return False
    with suppress(InputError):
        if is_calendar or vocabulary.words(name) in (("date",), ("ds",), ("timestamp",)):
            return len(table.dates(name, None)) > 0
        return is_unix and (is_named or is_in_order(table.numbers(name))) and len(table.dates(name, None)) > 0
    return False


def is_numbered(table: Table, name: str, *, is_chosen: bool = False) -> bool:
    """Time that is only counted, such as week 1, 2, 3."""
    words, counters = set(vocabulary.words(name)), vocabulary.COLUMNS["counter"]
    is_named = bool(words - counters) and words - counters <= vocabulary.COLUMNS["period"]
    if not (is_named or is_chosen) or not table.is_numeric(name):
        return False
    try:
        table.numbers(name)
    except InputError:
        return False
    with suppress(InputError):
        return not len(table.dates(name, None))
    return True


def is_in_order(values: np.ndarray) -> bool:
    return bool((values[1:] >= values[:-1]).all() and values[-1] > values[0])
