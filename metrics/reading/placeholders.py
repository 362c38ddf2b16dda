"""Numbers such as -999, which some systems write for "unknown". They may be real, so they are named and kept."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ..errors import InputError
from .predictions import Predictions

_USUAL = {-1, *(sign * (10**digits - 1) for sign in (1, -1) for digits in range(2, 10))}
_FINELY_GRADED = 20


def find(predictions: Predictions, model: str) -> Iterator[tuple[str, float, int]]:
    """Each column that has one far from all its other numbers, the number, and how many rows have it."""
    table = predictions.table
    for name in (predictions.actual_columns[model], predictions.predicted_columns[model][0]):
        if name not in table.columns or not table.is_numeric(name) or len(set(table.probe(name))) < _FINELY_GRADED:
            continue
        with suppress(InputError):
            values = table.numbers(name)
            for end in sorted({float(np.fmin.reduce(values)), float(np.fmax.reduce(values))} & _USUAL):
                rest, rows = values[np.isfinite(values) & (values != end)], predictions.of_used(values == end).sum()
                if rows and np.abs(rest - end).min() > np.ptp(rest) / 2:
                    yield name, end, int(rows)
