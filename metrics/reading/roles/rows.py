"""Which rows belong together: filters, and long files that hold several models or splits."""

import numpy as np

from ...errors import InputError, Option, Question
from ...language import N_, Message, gettext, listed
from ...settings import Reading
from .. import vocabulary
from ..tables import labels
from ..tables.table import Table

_MOST_GROUPS = 50
_COMPARISONS = {">=": np.greater_equal, "<=": np.less_equal, ">": np.greater, "<": np.less}


def filtered(table: Table, reading: Reading) -> Table:
    """Values for one column are alternatives; different columns must all match."""
    if not reading.where:
        return table
    keep = np.ones(len(table), dtype=bool)
    alternatives: dict[str, list[int]] = {}
    for condition in reading.where:
        name, sign, value = _column(table, condition.column), condition.sign, condition.value
        if sign in _COMPARISONS:
            try:
                if table.is_date(name):
                    days = table.dates(name, reading.date_order).astype("datetime64[D]")
                    keep &= _COMPARISONS[sign](days, np.datetime64(value, "D"))
                else:
                    keep &= _COMPARISONS[sign](table.numbers(name), float(value))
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
        keys = [*found.keys, ""]
        if labels.key(value) not in keys:
            if sign == "!=":
                continue
            raise InputError(
                "no_such_value",
                'No row has {name} = "{value}". Its values are {names}.',
                name=name,
                value=value,
                names=listed(found.names, 12),
            )
        code = keys.index(labels.key(value)) if value else -1
        if sign == "!=":
            keep &= found.codes != code
        else:
            alternatives.setdefault(name, []).append(code)
    for name, codes in alternatives.items():
        keep &= np.isin(table.categories(name).codes, codes)
    if not keep.any():
        raise InputError("no_rows", "No rows are left after the filters. Remove one.")
    return table.take(keep).noted(
        Message("The filters keep {kept:,} of {rows:,} rows.", kept=keep.sum(), rows=len(table))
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


def refuse_pooling(table: Table, reading: Reading, in_use: list[str]) -> None:
    """Ask before mixing several models' rows, or training with test rows. `in_use` starts with the actual."""
    asked = [
        *reading.pool,
        *in_use,
        *(condition.column for condition in reading.where if condition.sign != "!="),
    ]
    answered = {vocabulary.words(name) for name in asked}
    for name in table.columns:
        if vocabulary.words(name) in answered or not (kind := _long_kind(table, name, in_use[0])):
            continue
        values = table.categories(name).names
        answers: dict[str, dict[str, object]] = {
            gettext("Only {value}", value=value): {"where": (*reading.where, f"{name}={value}")} for value in values
        }
        options = {"where": Option("where", f"{name}=VALUE"), "pool": Option("pool", name)}
        remedy = Message("Keep one with {where}, or pool them with {pool}.", **options)
        if kind == "models" and not reading.model_column:
            answers = {gettext("Compare them"): {"model_column": name}, **answers}
            options["compare"] = Option("model_column", name)
            remedy = Message("Keep one with {where}, compare them with {compare}, or pool them with {pool}.", **options)
        answers[gettext("Pool all rows")] = {"pool": (*reading.pool, name)}
        if kind == "models":
            question = N_('"{column}" seems to hold several models ({names}), which should not be pooled.')
        else:
            question = N_('"{column}" seems to hold several splits ({names}), which should not be pooled.')
        raise Question("mixed_rows", question, remedy, answers, column=name, names=listed(values))


def _long_kind(table: Table, name: str, actual: str) -> str | None:
    named = next((role for role in ("model", "split") if vocabulary.is_named(name, role)), None)
    named = named or ("maybe_model" if vocabulary.has(name, "maybe_model") else None)
    splits = vocabulary.VALUES["split"]
    cells = {
        " ".join(word for word in vocabulary.words(cell) if word not in ("set", "data") and not word.isdecimal())
        for cell in set(table.probe(name)[::8])
    }
    is_flag = vocabulary.words(name)[:1] == ("is",) and " ".join(vocabulary.words(name)[1:]) in splits
    if not (named or is_flag or (cells and cells <= splits)) or not 1 < table.spellings(name) <= 4 * _MOST_GROUPS:
        return None
    groups = table.categories(name)
    if not 1 < len(groups.names) <= _MOST_GROUPS:
        return None
    if named == "maybe_model":
        values = table.numbers(actual) if table.is_numeric(actual) else table.classes(actual).codes
        sizes, sums = (np.bincount(groups.codes + 1, weights)[1:] for weights in (None, np.nan_to_num(values)))
        return "models" if np.ptp(sizes) == 0 and np.allclose(sums, sums[0]) else None
    return "models" if named == "model" else "splits"
