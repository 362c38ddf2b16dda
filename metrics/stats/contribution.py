"""A metric as a weighted mean over the rows, at least for small changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..language import N_
from .estimate import Array
from .weights import Weights


@dataclass(frozen=True)
class Contribution:
    values: Array
    """One a row. The metric moves as their weighted mean does."""
    rows: Array | None = None
    """The rows that the mean is over, if not all. They are the same for every model."""
    stratum: Array | None = None
    """Splits the rows in two parts whose shares of the whole do not matter to the metric."""
    are_hits: bool = False
    """The values are 1 and 0, and the metric is the share of ones."""
    test: str = N_("Paired t")
    """The usual name of the paired test that these values lead to."""

    def scaled(self, slope: float) -> "Contribution":
        """For a function of the metric, with this slope."""
        return replace(self, values=self.values * slope, are_hits=False)

    def parts(self) -> Iterator[Array | slice]:
        if self.stratum is None:
            yield slice(None) if self.rows is None else self.rows
        else:
            yield from (self.stratum, ~self.stratum)

    def influence(self, weights: Weights) -> Array:
        """For every row: how the metric changes as the row's share of all the mass grows."""
        if self.rows is None and self.stratum is None:
            return self.values - weights.mean(self.values)
        found, mass = np.zeros(len(self.values)), 0.0
        for rows in self.parts():
            own, values = weights.take(rows), self.values[rows]
            if own.rows:
                found[rows] = values - own.mean(values)
                mass += own.mass
        return found if mass in (0, weights.mass) else found * (weights.mass / mass)
