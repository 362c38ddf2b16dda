"""Tables in which each row is one combination of values, with how often it occurs."""

import math
from collections.abc import Collection

import numpy as np

from ...stats.estimate import Array
from .. import vocabulary
from ..tables.table import Table
from .keys import is_unique

_BOTH_SIDES = (("actual", "target", "event"), ("predicted", "probability", "score"))
_MOST_KEYS = 8
_LARGEST_UNNAMED = 2_000


def tally_columns(table: Table) -> list[str]:
    """The numeric columns of a cross table, in which the others repeat their values and yet no two rows are alike."""
    names = [name for name in table.columns if name == list(table.columns)[-1] or not table.is_index(name)]
    counted = [name for name in names if vocabulary.is_named(name, "count")]
    if not 3 <= len(names) <= _MOST_KEYS + 3 or (len(table) > _LARGEST_UNNAMED and not counted):
        return []
    varied = [n for n in names if not vocabulary.has_role(n) and table.spellings(n) > 0.75 * len(table)]
    tallies = [name for name in names if name in (*counted, *varied) and table.is_numeric(name)]
    if not tallies and len(names) == 3 and table.is_numeric(names[-1]) and not vocabulary.has_role(names[-1]):
        tallies = names[-1:]
    keys = [name for name in names if name not in tallies]
    has_roles = all(any(vocabulary.has(name, *roles) for name in keys) for roles in _BOTH_SIDES)
    if not tallies or not 2 <= len(keys) <= _MOST_KEYS or not (has_roles or len(keys) == 2):
        return []
    sizes = [table.spellings(name) for name in keys]
    is_dense = max(sizes) <= 0.75 * len(table) and math.prod(sizes) <= 4 * len(table)
    is_dense |= has_roles and len(keys) == 2 and bool(counted) and min(sizes) <= 2  # each class and score
    return tallies if is_dense and is_unique(table, keys) else []


def margins(table: Table, counts: Array, tallies: Collection[str]) -> Array:
    """The rows of a value such as "All" or "Sum" that does add up the rest. It could also be a class of that name."""
    found = np.zeros(len(table), dtype=bool)
    names = [name for name in table.columns if name not in tallies] if len(table) <= _LARGEST_UNNAMED else []
    for name in names[: _MOST_KEYS + 3]:
        values = table.categories(name)
        for code, key in enumerate(values.keys):
            if (key == "all" or key in vocabulary.VALUES["total"]) and len(values.keys) > 2:
                own = values.codes == code
                # One grand total, or a total for each combination of the other columns.
                keys = [n for n in names if n != name and own.sum() > 1 and table.spellings(n) <= 0.75 * len(table)]
                combinations = np.array([np.zeros(len(table)), *(table.categories(n).codes for n in keys)])
                cells = np.unique(combinations, axis=1, return_inverse=True)[1].ravel()
                totals, sums = (np.bincount(cells, counts * (side & ~found)) for side in (own, ~own))
                found |= own & np.allclose(totals, sums)
    return found
