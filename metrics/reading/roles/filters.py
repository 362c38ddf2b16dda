"""Which rows the analyst wants."""

import msgspec
import numpy as np

from ...errors import InputError, Question
from ...language import listed
from ...settings import Reading
from ...stats.estimate import Array
from ..tables import labels
from ..tables.table import Table
from . import keys

_COMPARISONS = {">=": np.greater_equal, "<=": np.less_equal, ">": np.greater, "<": np.less}


def kept(table: Table, reading: Reading) -> Array | None:
    """Values for one column are alternatives; different columns must all match. None without filters."""
    if not reading.where:
        return None
    matches: list[tuple[str, Array]] = []
    alternatives: dict[str, list[int]] = {}
    for condition in reading.where:
        name, sign, value = _column(table, condition.column), condition.sign, condition.value
        if sign in _COMPARISONS:
            try:
                if table.is_date(name):
                    days = table.dates(name, reading.date_order).astype("datetime64[D]")
                    matches.append((name, _COMPARISONS[sign](days, np.datetime64(value, "D"))))
                else:
                    matches.append((name, _COMPARISONS[sign](table.numbers(name), float(value))))
            except InputError:
                raise
            except ValueError:
                raise InputError(
                    "bad_filter",
                    'In the filter "{condition}", write a number or a date like 2026-01-31.',
                    condition=condition,
                ) from None
            continue
        found = table.categories(name)
        known = [*found.keys, ""]
        if labels.key(value) not in known:
            if sign == "!=":
                continue
            raise InputError(
                "no_such_value",
                'No row has {name} = "{value}". Its values are {names}.',
                name=name,
                value=value,
                names=listed(found.names, 12),
            )
        code = known.index(labels.key(value)) if value else -1
        if sign == "!=":
            matches.append((name, found.codes != code))
        else:
            alternatives.setdefault(name, []).append(code)
    matches += [(name, np.isin(table.categories(name).codes, codes)) for name, codes in alternatives.items()]
    keep = np.all([rows | _cannot_tell(table, name) for name, rows in matches], axis=0)
    if not keep.any():
        raise InputError("no_rows", "No rows are left after the filters. Remove one.")
    return keep


def _cannot_tell(table: Table, name: str) -> Array | bool:
    """An unmatched id whose value would have come from the other file stays in sight, as a skipped row."""
    return (
        bool(table.unmatched)
        and np.any(list(table.unmatched.values()), axis=0) & table.columns[name].is_null().to_numpy()
    )


def _column(table: Table, name: str) -> str:
    try:
        return table.find(name, "where")
    except Question:
        raise InputError(
            "no_such_column",
            'There is no column "{name}" to filter on. The columns are {names}.',
            name=name,
            names=listed(table.columns, 12),
        ) from None


def orphaned(table: Table, reading: Reading, keep: Array) -> Array:
    """In a long file that was joined: a row for each actual value that only the models left out have predicted."""
    if not table.key:
        return np.zeros(0, dtype=int)
    cases = keys.codes([table], [list(table.key)])[0]

    def separates_models(name: str) -> bool:
        own = table.categories(_column(table, name)).codes
        return len(np.unique(cases.astype(np.int64) * (own.max() + 2) + own)) > 1.1 * len(np.unique(cases))

    of_cases = tuple(item for item in reading.where if item.sign in _COMPARISONS or not separates_models(item.column))
    wanted = kept(table, msgspec.structs.replace(reading, where=of_cases))
    rows = np.flatnonzero(~np.isin(cases, cases[keep]) & (wanted is None or wanted))
    return rows[np.unique(cases[rows], return_index=True)[1]]
