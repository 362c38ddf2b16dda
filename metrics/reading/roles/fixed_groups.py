"""Whether a column's groups are all that there will be, or a sample of future ones. In doubt, they are a sample."""

import math
import re
from collections import Counter
from typing import Literal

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
_MANY_FEATURES, _MOST_OF_A_KIND = 5, 24
_THIN, _HEAPED = 15, 3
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


def standing(predictions: Predictions, name: str, codes: Array) -> Literal["fixed", "input", "sample"]:
    """An "input" looks like one of the model's, and is a sample only if the model leans one way in its groups."""
    weights, table = next(iter(predictions.models.values())).weights, predictions.table
    sizes = np.sort(weights.cases_by_code(codes + 1, 2)[1:])[::-1]
    sizes = sizes[sizes > 0]
    main = int(np.searchsorted(np.cumsum(sizes), 0.9 * sizes.sum())) + 1
    is_few = len(sizes) < MANY
    if len(sizes) < FEWEST_SAMPLED or main < MANY / 2 or (is_few and (names_a_kind(name) or _are_terms(table, name))):
        return "fixed"
    if main <= MOST_CATEGORIES and is_exhaustive(table, name):
        return "fixed"
    if (main <= _MOST_OF_A_KIND and names_a_kind(name)) or _is_spread_like_a_measure(table, name):
        return "input"
    if main > MOST_CATEGORIES or len(predictions.other_columns) <= _MANY_FEATURES:
        return "sample"
    if vocabulary.has(name, "thing") and not is_few:
        return "sample"
    return "input" if sizes[0] >= _EVEN * sizes[-1] else "sample"


def _are_terms(table: Table, name: str) -> bool:
    """Such as 12, 24 or 36 months."""
    cells = set(table.probe(name))
    return all(cell.isdecimal() and len(cell) < 4 for cell in cells) and math.gcd(*map(int, cells)) > 1


def _is_spread_like_a_measure(table: Table, name: str) -> bool:
    """Counts and ages thin out gradually, and amounts heap on 0 and on round numbers. Codes do neither."""
    if (numbers := table.some_numbers(name)) is None:
        return False
    values, sizes = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if len(values) < FEWEST_SAMPLED or sizes.max() < _THIN * min(sizes[0], sizes[-1]):
        return False
    if values[sizes.argmax()] == 0 and sizes.max() >= _THIN * np.median(sizes):
        return True
    logs = np.log(sizes)
    if np.mean(np.square(np.diff(logs))) < logs.var():  # neighbours correlate by over a half
        return True
    fives = values / (5 * 10 ** np.floor(np.log10(np.diff(values).min()) + 1e-6))
    is_round = np.abs(fives - fives.round()) < 1e-6
    return bool(0 < is_round.mean() < 1 and sizes[is_round].mean() >= _HEAPED * sizes[~is_round].mean())
