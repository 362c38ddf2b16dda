"""A score for each class, as probabilities."""

import numpy as np
from scipy import special

from .estimate import Array

_ROUNDING = 0.03


def of_scores(scores: Array, *, are_logits: bool = False) -> Array:
    """One column a class. Percentages are scaled, and logits go through softmax. Chances are returned as they are."""
    is_unsigned, totals = not (scores < 0).any(), scores[:: len(scores) // 2000 + 1].sum(axis=1)
    if is_unsigned and np.isfinite(totals).any() and not (np.abs(totals / 100 - 1) > _ROUNDING).any():
        return scores / 100
    if is_unsigned and not (scores > 1).any() and not (are_logits and (np.abs(totals - 1) > _ROUNDING).any()):
        return scores
    return special.softmax(scores, axis=1)
