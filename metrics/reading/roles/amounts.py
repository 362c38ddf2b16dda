"""A column with what it costs to miss each positive."""

from dataclasses import replace
from typing import cast

import numpy as np

from ...errors import InputError
from ...tasks.binary.sample import BinarySample
from ..predictions import Predictions


def attached(predictions: Predictions, column: str) -> Predictions:
    """Positives without an amount get the mean, so that no row is lost."""
    table, models = predictions.table, cast(dict[str, BinarySample], predictions.models)
    name, first = table.find(column, "amount"), next(iter(models.values()))
    values, positives = predictions.of_used(table.numbers(name)), first.actual
    if (negative := (values < 0) & positives).any():
        raise InputError(
            "negative_amount",
            "{cell} is negative, so it cannot be the cost of a miss. Correct it, or choose another column.",
            cell=table.cell(name, int(predictions.positions[negative.argmax()])),
        )
    known = np.isfinite(values)
    if positives.any() and not (known & positives).any():
        raise InputError(
            "empty_column", '"{name}" has no amount for any positive row. Choose another column.', name=name
        )
    usual = first.weights.take(known & positives).mean(values[known & positives]) if positives.any() else 0.0
    amounts = np.where(known, values, usual)
    return replace(
        predictions,
        models={title: replace(sample, amounts=amounts) for title, sample in models.items()},
        missing_amounts=first.weights.take(positives & ~known).cases,
    )
