"""Two models' decisions on the same rows, at every stop of the slider at once."""

from dataclasses import dataclass

import numpy as np

from .estimate import Array, Numbers
from .weights import Weights


@dataclass(frozen=True)
class Steps:
    """For rising stops. Each row is of one of two kinds, and changes sides once, when the slider passes it."""

    kinds: Array
    passed_from: Array
    """The first stop at which each row has been passed."""


@dataclass(frozen=True)
class Stepwise:
    """A metric that moves with the slider, as what a row contributes on each side."""

    values: Array
    """By stop, kind and side. Their weighted mean over the rows is the metric's change, not its level."""
    sizes: Array | None = None
    """Multiplies each row's value."""


def joint(first: Steps, second: Steps, stops: int, masses: Array | None) -> Array:
    """The mass by stop, by the first model's kind and side, and by the second's."""
    pairs = (first.kinds.astype(np.intp) * 2 + second.kinds) * (stops + 1)

    def passed(places: Array) -> Array:
        return np.bincount(pairs + places, masses, 4 * (stops + 1)).reshape(2, 2, -1).cumsum(axis=2)

    a, b, both = map(passed, (first.passed_from, second.passed_from, np.maximum(first.passed_from, second.passed_from)))
    cells = np.array([[a[..., -1:] - a - b + both, b - both], [a - both, both]])[..., :-1]
    return np.maximum(cells.transpose(4, 2, 0, 3, 1), 0)


def squared_masses(weights: Weights, sizes: Array | None) -> Array | None:
    squares = weights.count if weights.squares is None else weights.squares
    return squares if sizes is None else np.square(sizes) * (1 if squares is None else squares)


def variance(squares: Array, first: Array, second: Array, weights: Weights) -> Numbers:
    """Of the difference, from the `joint` squared masses and each model's values.

    As in Bonett and Price's interval, one more case is supposed in each way in which the two can disagree.
    """
    unseen = np.zeros((2, 2, 2, 2))
    for kind in (0, 1):
        unseen[kind, 0, kind, 1] = unseen[kind, 1, kind, 0] = (
            squares[0, kind].sum() / weights.cases if squares[0, kind].any() else 0
        )
    gaps = first[:, :, :, None, None] - second[:, None, None, :, :]
    return (np.square(gaps) * (squares + unseen)).sum(axis=(1, 2, 3, 4)) / weights.mass**2
