"""Numeric predictions. Metrics are means of per-row losses, and margins are look-ups in sorted errors."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .estimate import Array, Numbers
from .intervals import Moments
from .sample import Conditions, Sample

Loss = Callable[["RegressionSample"], Array]


@dataclass(frozen=True, eq=False)
class RegressionSample(Sample):
    task = "regression"
    predicted: Array
    made_up: int = 0
    """Rows at the end that stand for skipped ones, and so are within no margin."""

    @property
    def errors(self) -> Array:
        """Positive where the model predicts too high."""
        return self.predicted - self.actual

    @property
    def sizes(self) -> Array:
        errors = self.errors  # quick to redo, and large to keep
        return np.abs(errors, out=errors)

    @cached_property
    def sorted_sizes(self) -> Array:
        sizes = self.sizes
        sizes.sort()
        return sizes

    @cached_property
    def is_constant(self) -> bool:
        return bool(self.actual.min() == self.actual.max())

    @cached_property
    def mean_model(self) -> "RegressionSample":
        """The no-model baseline: always predict the mean."""
        return RegressionSample(self.actual, np.broadcast_to(self.actual.mean(), len(self)))

    @cached_property
    def _moments(self) -> dict[Loss, Moments]:
        return {}

    def moments(self, loss: Loss) -> Moments:
        if loss not in self._moments:
            self._moments[loss] = Moments.of(loss(self))
        return self._moments[loss]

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
    def _sides(self) -> dict[bool, tuple[Array, Array]]:
        return {}

    def sides(self, relative: bool) -> tuple[Array, Array]:
        """Sorted needed margins of the rows predicted too high (or exactly), and too low."""
        if relative not in self._sides:
            needed, high = self.needed_margins(relative), self.predicted >= self.actual
            self._sides[relative] = needed.compress(high), needed.compress(~high)
            for side in self._sides[relative]:
                side.sort()
        return self._sides[relative]

    def outside(self, conditions: Conditions) -> tuple[Numbers, Numbers]:
        """How many rows are too high, and how many too low."""
        high, low = self.sides(conditions.relative)
        return (
            len(high) - np.searchsorted(high, conditions.at, "right") * 1.0,
            len(low) - np.searchsorted(low, conditions.below, "right") * 1.0,
        )

    def rows_within(self, conditions: Conditions) -> Array:
        return self.needed_margins(conditions.relative) <= np.where(
            self.predicted >= self.actual, conditions.at, conditions.below
        )

    def margin_holding(self, share: float, relative: bool) -> float:
        """The smallest margin, the same on both sides, that holds this share of the rows."""
        wanted, sides = max(math.ceil(share * len(self) - 1e-9), 1), self.sides(relative)

        def held(margin: float) -> int:
            return sum(int(np.searchsorted(side, margin, "right")) for side in sides)

        places = (bisect_left(side, wanted, key=held) for side in sides)
        return min(float(side[place]) for side, place in zip(sides, places, strict=True) if place < len(side))

    def influences(self) -> Iterator[Array]:
        yield self.errors
        yield self.sizes

    def losses(self, conditions: Conditions) -> Array:
        return self.sizes

    def worst_cases(self, skipped_actuals: Array) -> list["RegressionSample"]:
        """No error is impossible, so skipped rows get the largest one seen, too high and too low."""
        actual = np.append(self.actual, np.nan_to_num(skipped_actuals, nan=self.actual.mean()))
        added = actual[len(self) :]
        return [
            RegressionSample(actual, np.append(self.predicted, added + sign * self.sizes.max()), len(added))
            for sign in (1, -1)
        ]


def signed_error(sample: RegressionSample) -> Array:
    return sample.errors


def absolute_error(sample: RegressionSample) -> Array:
    return sample.sizes


def squared_error(sample: RegressionSample) -> Array:
    errors = sample.errors
    return np.square(errors, out=errors)


def percentage_error(sample: RegressionSample) -> Array:
    """(y − p)/y, without the rows where y is 0."""
    usable = sample.actual != 0
    with np.errstate(over="ignore"):
        shares = sample.errors / sample.actual if usable.all() else sample.errors[usable] / sample.actual[usable]
    return np.negative(shares, out=shares)


def absolute_percentage_error(sample: RegressionSample) -> Array:
    shares = percentage_error(sample)
    return np.abs(shares, out=shares)


def symmetric_percentage_error(sample: RegressionSample) -> Array:
    scale = np.abs(sample.actual)
    scale += np.abs(sample.predicted)
    return np.divide(sample.sizes, scale, out=scale, where=scale > 0)


def unexplained_influence(sample: RegressionSample) -> Array:
    """Each row's pull on the logarithm of MSE over variance, which is 1 − R²."""
    model, baseline = squared_error(sample), squared_error(sample.mean_model)
    model /= model.mean()
    baseline /= baseline.mean()
    return np.subtract(model, baseline, out=model)
