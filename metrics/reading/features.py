"""The other columns of a file, as segments, costs and inputs to the search for weak spots."""

from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..stats import groups
from ..stats.estimate import Array
from ..stats.weights import Weights
from . import vocabulary
from .predictions import Predictions
from .tables.table import Table

Feature = Array | groups.Groups

_MOST_NUMERIC_CODES = 12
_MOST_SEARCHED = 40
_MOST_JUDGED = 300


def _is_measure(table: Table, name: str, most_codes: int = _MOST_NUMERIC_CODES) -> bool:
    """Numbers to put in ranges, as opposed to codes such as store 7 or postcode 01234."""
    if not table.is_numeric(name) or vocabulary.names_a_person(name):
        return False
    cells = set(table.probe(name))
    if any(len(cell) > 1 and cell[0] == "0" and cell[1].isdecimal() for cell in cells):
        return False
    if vocabulary.has(name, "code") and set(vocabulary.words(name)) <= vocabulary.COLUMNS["code"] | {"no", "number"}:
        return False
    if len(cells) <= most_codes and table.spellings(name) <= most_codes:
        return False
    try:
        return bool(np.isfinite(table.numbers(name)).any())
    except InputError:
        return False


def segments(predictions: Predictions, name: str, *, pooled: bool) -> groups.Groups:
    """Every row's segment: its label, its range of numbers, or its month.

    A target on every segment is judged unpooled, or a failing one could hide among others.
    """
    table, weights = predictions.table, predictions.weights

    def by_label(codes: Array, names: Sequence[groups.Name]) -> groups.Groups:
        return groups.pooled(codes, names, weights) if pooled else groups.unpooled(codes, names)

    if table.is_date(name):
        months = table.dates(name, predictions.date_order).astype("datetime64[M]")
        distinct, codes = np.unique(months, return_inverse=True)
        return by_label(np.where(np.isnat(months), -1, codes), [str(month) for month in distinct])
    if _is_measure(table, name, _MOST_NUMERIC_CODES if pooled else groups.MOST_GROUPS):
        return by_label(*groups.ranges(table.numbers(name), weights))
    if not pooled and table.spellings(name) > _MOST_JUDGED:
        raise InputError(
            "too_many_segments",
            '"{name}" has over {limit} values, too many to require a target in each. Choose a coarser column.',
            name=name,
            limit=_MOST_JUDGED,
        )
    found = table.categories(name)
    return by_label(found.codes, found.names)


def identifies(table: Table, name: str, chosen_id: str | None) -> bool:
    """Whether a column's values could point to a person or a case, and so stay out of reports that travel."""
    is_key = chosen_id is not None and name in table.find_key(chosen_id)
    return is_key or vocabulary.names_a_person(name) or any("@" in cell for cell in table.probe(name)[:20])


def segment_columns(predictions: Predictions) -> list[str]:
    """Columns worth offering as segments, those with a few labels first."""
    table, found = predictions.table, {}
    for name in predictions.other_columns[:200]:
        cells = table.probe(name)
        is_prediction = vocabulary.has(name, "predicted", "probability") or (
            vocabulary.has_role(name) and not vocabulary.stem(name)
        )
        if is_prediction or name == predictions.time_column or table.is_date(name) or len(set(cells)) < 2:
            continue
        if table.is_numeric(name) and not table.is_index(name):
            found[name] = 1
        elif len(set(cells)) <= max(len(cells) // 3, 2):
            found[name] = 2 if vocabulary.is_id(name) else 0
    return sorted(found, key=lambda name: found[name])


def amount_columns(predictions: Predictions) -> list[str]:
    numeric = filter(predictions.table.is_numeric, segment_columns(predictions))
    return [name for name in numeric if not vocabulary.names_a_person(name)]


def filter_choices(table: Table) -> list[str]:
    """A filter for each value of the columns that have only a few."""
    few = [
        name for name in list(table.columns)[:60] if len(set(table.probe(name))) <= 30 and table.spellings(name) <= 30
    ]
    few = [name for name in few if not vocabulary.has_role(name) or vocabulary.is_named(name, "model")]
    return [f"{name}={value}" for name in few for value in table.categories(name).names]


def searchable(predictions: Predictions, rows: Array) -> dict[str, Feature]:
    """The other columns on some of the used rows. Ids are left out, and columns that restate the outcome."""
    names = [
        name
        for name in segment_columns(predictions)
        if not vocabulary.names_a_person(name) and not vocabulary.has(name, "outcome")
    ][:_MOST_SEARCHED]
    positions = predictions.positions[rows]
    mask = np.zeros(len(predictions.table), dtype=bool)
    mask[positions] = True
    table, order = predictions.table.take(mask, names), np.unique(positions, return_inverse=True)[1]
    found: dict[str, Feature] = {}
    for name in names:
        if _is_measure(table, name):
            found[name] = table.numbers(name)[order]
        else:
            labels = table.categories(name)
            found[name] = groups.pooled(labels.codes[order], labels.names, Weights(len(order)))
    return found
