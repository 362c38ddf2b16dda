"""Rows that are copies of each other, where no column says so."""

import numpy as np

from .estimate import Array
from .weights import Weights

_MOST_COMPARED = 100_000
_FEWEST_VALUES = 40
_COPIES_Z = 3.5


def times_held(keys: Array, outcomes: Array, weights: Weights) -> float:
    """How many times over the cases seem to be held, going by a finely graded value such as the prediction.

    Different cases with the same value agree in their outcome no more than those with the next value do.
    """
    if weights.cases > _MOST_COMPARED:  # all rows of some of the values
        scrambled = (keys + 0.0).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        rows = scrambled < np.uint64(2**64 * _MOST_COMPARED // weights.cases)
        keys, outcomes, weights = keys[rows], outcomes[rows], weights.take(rows)
    distinct, codes = np.unique(keys, return_inverse=True)
    if not _FEWEST_VALUES <= len(distinct) < 0.9 * weights.cases:
        return 1.0
    sizes = weights.cases_by_code(codes, len(distinct))
    means = np.bincount(codes, weights.unweighted.weighted(outcomes)) / sizes
    within = (means * (1 - means))[1:-1]
    between = (means[1:-1] - means[:-2]) * (means[1:-1] - means[2:])  # each one's variance around its neighbours
    inner = sizes[1:-1] * 1.0
    excess = inner * ((inner - 1) * between - within)
    alone, evenly = (inner * (between + within)).sum(), float(np.gcd.reduce(sizes))
    if alone > 0 and excess.sum() > _COPIES_Z * np.sqrt(np.square(excess).sum()):
        found = min(1 + float(excess.sum() / alone), float(np.square(sizes * 1.0).sum() / sizes.sum()))
        return max(found, evenly) if found > 1.3 else 1.0
    return evenly if (within == 0).mean() > 0.5 else 1.0
