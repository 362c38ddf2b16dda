"""Whether a column's groups are all that there will be, or a sample of future ones. In doubt, they are a sample."""

import math
import re
from collections import Counter

import numpy as np

from ...stats.estimate import Array
from .. import vocabulary
from ..predictions import Predictions
from ..tables.table import Table

FEWEST_SAMPLED = 5
"""Fewer groups than this are fixed ones, such as channels, unless they are times or ids."""
MANY, MOST_CATEGORIES = 8, 20
_EVEN = 4
"""Natural categories, such as occupations, differ in size by more than this."""
_MANY_FEATURES = 5
_PARTS = vocabulary.VALUES["parts_of_a_whole"]


def numbered_features(table: Table) -> set[str]:
    """One of a series of numbers, such as pixel_1 to pixel_64, is an input and no id."""
    shapes = {name: re.sub(r"\d+", "0", name) for name in table.columns}
    series = {shape for shape, count in Counter(shapes.values()).items() if count >= _MANY_FEATURES}
    return {name for name, shape in shapes.items() if shape in series and table.is_numeric(name)}


def is_exhaustive(table: Table, name: str) -> bool:
    """A short list covers every future case if it has a place for "other", or is such as the points of the compass."""
    cells = set(table.probe(name))
    if len(cells) > MOST_CATEGORIES:
        return False
    has_a_rest = any(cell.casefold() in vocabulary.VALUES["catch_all"] for cell in cells)
    return has_a_rest or {word for cell in cells for word in vocabulary.words(cell)} <= _PARTS


def names_a_kind(name: str) -> bool:
    return vocabulary.has(name, "fixed") or vocabulary.is_named(name, "fixed")


def are_fixed(predictions: Predictions, name: str, codes: Array) -> bool:
    """A few groups are fixed on one sign of it, and more on two. A name alone never speaks for many."""
    weights, table = next(iter(predictions.models.values())).weights, predictions.table
    sizes = np.sort(weights.cases_by_code(codes + 1, 2)[1:])[::-1]
    sizes = sizes[sizes > 0]
    main = int(np.searchsorted(np.cumsum(sizes), 0.9 * sizes.sum())) + 1
    if len(sizes) < FEWEST_SAMPLED or main < MANY / 2:
        return True
    if main > MOST_CATEGORIES:
        return False
    if is_exhaustive(table, name):
        return True
    # Among a model's many inputs, groups of unequal frequency may be one more input.
    is_an_input = len(predictions.other_columns) > _MANY_FEATURES and bool(sizes[0] >= _EVEN * sizes[-1])
    if names_a_kind(name):
        return len(sizes) < MANY or is_an_input
    if len(sizes) >= MANY or vocabulary.has(name, "thing"):
        return False
    cells = set(table.probe(name))
    if all(cell.isdecimal() and len(cell) < 10 for cell in cells) and math.gcd(*map(int, cells)) > 1:
        return True  # such as a term of 12, 24 or 36 months
    are_words = all(len(cell) > 2 and not any(map(str.isdecimal, cell)) for cell in cells)
    return is_an_input and (are_words or table.is_numeric(name))
