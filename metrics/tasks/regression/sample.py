"""Metrics are means of per-row losses, and margins are look-ups in sorted errors."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...stats.estimate import Array, Numbers
from ...stats.stepwise import Steps
from ...stats.weights import Ordered, Tally
from ..sample import Conditions, Gaps, Sample

LARGEST = 1e60
"""Intervals need the fourth power of a squared error."""


def central(level: float | None) -> tuple[float, float] | None:
    """The quantiles at the ends of a range that leaves as much out on either side."""
    return None if level is None else ((1 - level) / 2, (1 + level) / 2)


@dataclass(frozen=True)
class Costs:
    """Per unit of error."""

    too_high: float = 0.0
    too_low: float = 0.0


@dataclass(frozen=True)
class Tolerance(Conditions):
    """`at` is the margin."""

    relative: bool = False
    """Margins are shares of the actual value."""
    low_margin: float | None = None
    is_chosen: bool = True
    features: int | None = None
    costs: Costs | None = None
    volume: float = 1.0
    """The number of cases that money is stated for."""

    def without_money(self) -> Self:
        return replace(self, costs=None, volume=1.0)

    @property
    def below(self) -> Numbers:
        """The margin for predictions that are too low: its own, or else the slider's."""
        return self.at if self.low_margin is None else self.low_margin


@dataclass(frozen=True, eq=False)
class RegressionSample(Sample):
    predicted: Array
    made_up: int = 0
    """Rows at the end that stand for skipped ones, and so are within no margin."""
    lower: Array | None = None
    upper: Array | None = None
    """Each prediction's range."""
    quantiles: tuple[float, float] | None = None
    """What the range's two ends stand for, if that is known."""

    @property
    def level(self) -> float:
        """The share of the actual values that the ranges promise to hold."""
        return round(self.quantiles[1] - self.quantiles[0], 12) if self.quantiles else np.nan

    @cached_property
    def share_of_zeros(self) -> float:
        return self.weights.mean(self.actual == 0)

    @cached_property
    def has_mixed_scales(self) -> bool:
        """Amounts that are often zero, or whose errors are twice as large in the larger half of the predictions."""
        if self.is_constant or self.weights.mean(self.actual < 0) > 0.01:
            return False
        is_large, sizes = self.predicted > self.weights.mean(self.predicted), self.sizes
        share, of_errors = (
            self.weights.mean(is_large),
            self.weights.sum(sizes * is_large) / (self.weights.sum(sizes) or 1),
        )
        return self.share_of_zeros >= 0.1 or of_errors * (1 - share) > 2 * (1 - of_errors) * share > 0

    @property
    def errors(self) -> Array:
        """Positive where the model predicts too high."""
        return self.predicted - self.actual

    @property
    def sizes(self) -> Array:
        errors = self.errors  # quick to redo, and large to keep
        return np.abs(errors, out=errors)

    @cached_property
    def sorted_sizes(self) -> Ordered:
        return Ordered.of(self.sizes, self.weights)

    @cached_property
    def is_constant(self) -> bool:
        return bool(self.actual.min() == self.actual.max())

    @cached_property
    def mean_model(self) -> "RegressionSample":
        """The rule that needs no model: always predict the mean."""
        always = np.broadcast_to(self.weights.mean(self.actual), len(self))
        return RegressionSample(self.actual, always, weight=self.weight, count=self.count)

    def needed_margins(self, relative: bool) -> Array:
        """The smallest margin that holds each row.

        A few units in the last place are forgiven, so that 1.1 against 1.0 is inside 0.1, as it was written.
        """
        slack = np.abs(self.actual)
        slack += np.abs(self.predicted)
        slack *= 2 * np.finfo(float).eps
        needed = np.maximum(np.subtract(self.sizes, slack, out=slack), 0, out=slack)
        if relative:
            with np.errstate(divide="ignore", over="ignore"):
                np.divide(needed, np.abs(self.actual), out=needed, where=needed > 0)
        needed[len(self) - self.made_up :] = np.inf
        return needed

    @cached_property
    def _sides(self) -> dict[bool, tuple[Ordered, Ordered]]:
        return {}

    def sides(self, relative: bool) -> tuple[Ordered, Ordered]:
        """The needed margins of the rows predicted too high (or exactly), and too low."""
        if relative not in self._sides:
            needed, is_high = self.needed_margins(relative), self.predicted >= self.actual
            high, low = (Ordered.of(needed.compress(rows), self.weights.take(rows)) for rows in (is_high, ~is_high))
            self._sides[relative] = high, low
        return self._sides[relative]

    def tallies(self, tolerance: Tolerance) -> tuple[Tally, Tally, Tally]:
        """What is within the margins, too high, and too low."""
        high, low = self.sides(tolerance.relative)
        upper, lower = high.place(tolerance.at, past_ties=True), low.place(tolerance.below, past_ties=True)
        return high.below(upper) + low.below(lower), high.above(upper), low.above(lower)

    def rows_within(self, tolerance: Tolerance) -> Array:
        allowed = np.where(self.predicted >= self.actual, tolerance.at, tolerance.below)
        return self.needed_margins(tolerance.relative) <= allowed

    def margin_holding(self, share: float, relative: bool, low: float | None = None) -> float:
        """The smallest margin that holds this share of the cases: on both sides, or beside a `low` one."""
        wanted = max(share * (1 - 1e-12), 1e-300) * self.weights.mass

        def held(margin: float) -> float:
            return float(self.tallies(Tolerance(margin, relative, low))[0].mass)

        if low is not None and not held(0.0) < wanted <= held(np.inf):
            return 0.0 if wanted <= held(0.0) else np.inf

        sides = [side.values for side in self.sides(relative) if len(side)]
        places = (bisect_left(side, wanted, key=held) for side in sides)
        enough = (float(side[place]) for side, place in zip(sides, places, strict=True) if place < len(side))
        return min(enough, default=max(float(side[-1]) for side in sides))

    def error_costs(self, tolerance: Tolerance) -> Array:
        costs, errors = tolerance.costs or Costs(), self.errors
        return np.maximum(errors * costs.too_high, -errors * costs.too_low)

    def total_cost(self, tolerance: Tolerance) -> float:
        return self.weights.mean(self.error_costs(tolerance)) * tolerance.volume

    def error_series(self) -> Iterator[Array]:
        for values in (self.errors, self.sizes):
            yield values - self.weights.mean(values)

    def probes(self, conditions: Tolerance) -> list[float]:
        return [self.margin_holding(0.6, conditions.relative)]

    def steps(self, conditions: Tolerance) -> Steps:
        """A row that has been passed is within the margin."""
        needed, low = self.needed_margins(conditions.relative), conditions.low_margin
        if low is not None:
            needed = np.where(self.predicted >= self.actual, needed, np.where(needed <= low, -np.inf, np.inf))
        return Steps(np.zeros(len(self), dtype=bool), np.searchsorted(conditions.at, needed))

    @property
    def fingerprint(self) -> tuple[Array, Array]:
        return self.predicted, self.predicted > self.actual

    def losses(self, conditions: Tolerance) -> Array:
        return self.sizes

    def worst_cases(self, gaps: Gaps) -> list[Self]:
        """No error is impossible, so skipped rows get the largest one seen, too high and too low."""
        actual, largest = np.nan_to_num(gaps.actual, nan=self.weights.mean(self.actual)), self.sizes.max()
        return [
            replace(self.extended(gaps, actual=actual, predicted=wrong, lower=wrong, upper=wrong), made_up=len(gaps))
            for wrong in (actual + largest, actual - largest)
        ]
