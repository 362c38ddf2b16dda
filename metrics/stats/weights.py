"""How much each row counts. Weights and counts enter every figure through the summaries here."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .estimate import Array, Numbers, ratio

_NEIGHBOURS = 20


@dataclass(frozen=True)
class Tally:
    """Some cases, added up. An array holds one entry for each stop of the slider, or for each class."""

    mass: Numbers
    """The sum of their weights."""
    squares: Numbers | None = None
    """The sum of their squared weights; None where every case weighs 1."""
    unseen: Numbers = 0.0
    """What one more such case might weigh, where other rows show it to be more than these do."""

    def __add__(self, other: "Tally") -> "Tally":
        if self.squares is None or other.squares is None:
            return Tally(self.mass + other.mass)
        return Tally(self.mass + other.mass, self.squares + other.squares, np.fmax(self.unseen, other.unseen))

    @property
    def typical(self) -> Numbers:
        """The weight of the case that a random unit of the mass belongs to; NaN if there is none."""
        return 1.0 if self.squares is None else ratio(self.squares, self.mass)

    @property
    def evidence(self) -> Numbers:
        """How many equally weighted cases would tell as much (Kish)."""
        return self.mass if self.squares is None else np.nan_to_num(ratio(self.mass, self.typical))

    def expecting(self, unseen: Numbers) -> "Tally":
        return self if self.squares is None else Tally(self.mass, self.squares, unseen)


@dataclass(frozen=True, eq=False)
class Weights:
    """Each row stands for `count` identical cases, each of this `weight`. Either is None where it is 1 throughout."""

    rows: int
    weight: Array | None = None
    count: Array | None = None

    def take(self, rows: Array | slice) -> "Weights":
        weight, count = (None if values is None else values[rows] for values in (self.weight, self.count))
        if isinstance(rows, slice):
            return Weights(len(range(self.rows)[rows]), weight, count)
        return Weights(int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows), weight, count)

    @cached_property
    def masses(self) -> Array | None:
        if self.weight is None or self.count is None:
            return self.count if self.weight is None else self.weight
        return self.weight * self.count

    @cached_property
    def squares(self) -> Array | None:
        return None if self.weight is None or self.masses is None else self.masses * self.weight

    @cached_property
    def cases(self) -> int:
        return self.rows if self.count is None else int(self.count.sum())

    @cached_property
    def mass(self) -> float:
        return float(self.cases if self.weight is None or self.masses is None else self.masses.sum())

    @cached_property
    def total(self) -> Tally:
        return Tally(self.mass, None if self.squares is None else float(self.squares.sum()))

    @property
    def evidence(self) -> float:
        return float(self.total.evidence)

    @property
    def unweighted(self) -> "Weights":
        """The same cases, each weighing 1."""
        return Weights(self.rows, count=self.count)

    def in_cases(self) -> "Weights":
        """Weights that are shares of one are scaled to average 1, so that totals read as numbers of cases."""
        if self.weight is None or self.mass > 1.001 or self.mass == self.cases:
            return self
        return Weights(self.rows, self.weight * (self.cases / self.mass), self.count)

    def weighted(self, values: Array) -> Array:
        return values if self.masses is None else values * self.masses

    def sum(self, values: Array) -> float:
        return float(self.weighted(values).sum())

    def mean(self, values: Array) -> float:
        return self.sum(values) / self.mass

    def pulls(self, deviations: Array) -> Array:
        """How hard one case of each row pulls on a mean. A case of average weight pulls with its deviation."""
        return deviations if self.weight is None else deviations * (self.weight * (self.cases / self.mass))

    def over_cases(self, first: Array, second: Array) -> float:
        """The sum of a product over the cases, whatever they weigh."""
        return float(np.einsum("i,i", first if self.count is None else first * self.count, second))

    def variance_of_mean(self, values: Array) -> float:
        pulls = self.pulls(values - self.mean(values))
        return self.over_cases(pulls, pulls) / self.cases**2 * self.evidence / max(self.evidence - 1, 1)

    def tally(self, rows: Array) -> Tally:
        return self.take(rows).total

    def by_code(self, codes: Array, size: int) -> Tally:
        squares = None if self.squares is None else np.bincount(codes, self.squares, size)
        return Tally(np.bincount(codes, self.masses, size), squares)

    def cases_by_code(self, codes: Array, size: int) -> Array:
        return np.bincount(codes, self.count, size).astype(np.int64, copy=False)

    def rows_of_cases(self, cases: Array) -> Array:
        """The row of each case, if the rows were repeated by their counts."""
        return cases if self.count is None else np.searchsorted(np.cumsum(self.count), cases, "right")


def _running(values: Array) -> Array:
    return np.append(0.0, np.cumsum(values))


@dataclass(frozen=True, eq=False)
class Ordered:
    """Sorted values with their weights. A place is the number of rows before a cut."""

    values: Array
    weights: Weights

    @staticmethod
    def of(values: Array, weights: Weights) -> "Ordered":
        """`values` must be the caller's own copy, since sorting in place saves memory."""
        if weights.masses is None:
            values.sort()
            return Ordered(values, weights)
        order = np.argsort(values)
        return Ordered(values[order], weights.take(order))

    def __len__(self) -> int:
        return len(self.values)

    def place(self, cuts: Numbers, *, past_ties: bool = False) -> Array:
        return np.asarray(np.searchsorted(self.values, cuts, "right" if past_ties else "left"))

    @cached_property
    def _from_below(self) -> list[Array]:
        return [_running(sums) for sums in (self.weights.masses, self.weights.squares) if sums is not None]

    @cached_property
    def _from_above(self) -> list[Array]:
        """Summed on their own, since a small tail would drown in the total less the rest."""
        return [_running(sums[::-1])[::-1] for sums in (self.weights.masses, self.weights.squares) if sums is not None]

    def below(self, places: Array) -> Tally:
        return Tally(*([sums[places] for sums in self._from_below] or [places * 1.0]))

    def above(self, places: Array) -> Tally:
        return Tally(*([sums[places] for sums in self._from_above] or [len(self) - places * 1.0]))

    def running_sum(self, values: Array) -> Array:
        """The weighted sum of `values`, in this order, before each place."""
        return _running(self.weights.weighted(values))

    def ranked(self, ranks: Array) -> Array:
        """The values at these ranks among the cases, from 0. A heavier case takes up more ranks."""
        if self.weights.masses is None:
            return self.values[ranks]
        masses = (ranks + 0.5) * (self.weights.mass / self.weights.cases)
        return self.values[np.minimum(np.searchsorted(self._from_below[0][1:], masses), len(self) - 1)]

    def typical_around(self, places: Array) -> tuple[Numbers, Numbers]:
        """The typical weight below, and above, each place, counting the nearest cases on its other side too.

        One side of a cut may hold no heavy case by chance, while the next cases show that it could.
        """
        cases = self.by_cases
        ranks, last = np.asarray(cases.below(places).mass, dtype=np.int64), self.weights.cases - 1
        upper, lower = (cases.ranked(np.clip(ranks + step, 0, last)) for step in (_NEIGHBOURS - 1, -_NEIGHBOURS))
        return self.below(self.place(upper, past_ties=True)).typical, self.above(self.place(lower)).typical

    @cached_property
    def by_cases(self) -> "Ordered":
        return Ordered(self.values, self.weights.unweighted)

    def spaced(self, shares: Array) -> Array:
        """The values at these shares of the way from the first case to the last."""
        return self.ranked((shares * (self.weights.cases - 1)).astype(np.int64))

    def quantiles(self, shares: Array) -> Array:
        """Interpolated, as NumPy's are."""
        ranks = shares * (self.weights.cases - 1)
        low, high = (self.ranked(rounded(ranks).astype(np.int64)) for rounded in (np.floor, np.ceil))
        return low + (high - low) * (ranks % 1)

    @property
    def median(self) -> float:
        """Halfway between two values where the mass splits evenly, as in scikit-learn."""
        if self.weights.masses is None:
            return float(self.values[(len(self) - 1) // 2] + self.values[len(self) // 2]) / 2
        running = self._from_below[0][1:]
        return float(self.values[np.searchsorted(running, running[-1] / 2 * np.array([1 - 1e-13, 1 + 1e-13]))].mean())


def quantiles(values: Array, shares: Array, weights: Weights) -> Array:
    if weights.masses is None:
        return np.quantile(values, shares)
    return Ordered.of(values, weights).quantiles(shares)
