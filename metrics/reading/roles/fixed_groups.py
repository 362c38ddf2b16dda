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


def numbered_features(table: Table) -> set[str]:
    """One of a series of numbers, such as pixel_1 to pixel_64, is an input and no id."""
    shapes = {name: re.sub(r"\d+", "0", name) for name in table.columns}
    series = {shape for shape, count in Counter(shapes.values()).items() if count >= _MANY_FEATURES}
    return {name for name, shape in shapes.items() if shape in series and table.is_numeric(name)}


def is_exhaustive(table: Table, name: str) -> bool:
    """A short list with a place for "other" covers every future case."""
    cells = {cell.casefold() for cell in table.probe(name)}
    return len(cells) <= MOST_CATEGORIES and not cells.isdisjoint(vocabulary.VALUES["catch_all"])


def are_fixed(predictions: Predictions, name: str, codes: Array) -> bool:
    weights, table = next(iter(predictions.models.values())).weights, predictions.table
    sizes = np.sort(weights.cases_by_code(codes + 1, 2)[1:])[::-1]
    sizes, cells = sizes[sizes > 0], set(table.probe(name))
    main = int(np.searchsorted(np.cumsum(sizes), 0.9 * sizes.sum())) + 1
    if len(sizes) < FEWEST_SAMPLED or main < MANY / 2:
        return True
    if main > MOST_CATEGORIES or vocabulary.has(name, "fixed") or vocabulary.is_named(name, "fixed"):
        return main <= MOST_CATEGORIES
    if is_exhaustive(table, name):
        return True
    # Among a model's many inputs, a few words or small numbers of unequal frequency are one more input.
    is_an_input = len(predictions.other_columns) > _MANY_FEATURES and sizes[0] >= _EVEN * sizes[-1]
    if all(len(cell) > 2 and not any(map(str.isdecimal, cell)) for cell in cells):
        return bool(is_an_input or vocabulary.has(name, "thing"))
    if len(sizes) >= MANY or not all(cell.isdecimal() for cell in cells):
        return len(sizes) < MANY and table.is_numeric(name) and bool(is_an_input)
    values = [int(cell) for cell in cells if len(cell) < 10]
    return bool(is_an_input or math.gcd(*values) > 1)  # such as a term of 12, 24 or 36 months
