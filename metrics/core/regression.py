"""Numeric predictions. Metrics are means of per-row losses, and margins are look-ups in sorted errors."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .estimate import Array, Numbers, ratio
from .intervals import Moments
from .sample import Conditions, Sample

Loss = Callable[["RegressionSample"], Array]


@dataclass(frozen=True, eq=False)
class RegressionSample(Sample):
    task = "regression"
    predicted: Array
    made_up: int = 0
    """Rows at the end that stand for skipped ones, and so are within no margin."""

    @cached_property
    def errors(self) -> Array:
        """Positive where the model predicts too high."""
        return self.predicted - self.actual

    @cached_property
    def sizes(self) -> Array:
        return np.sort(np.abs(self.errors))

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
        slack = 2 * np.finfo(float).eps * (np.abs(self.actual) + np.abs(self.predicted))
        needed = np.maximum(np.abs(self.errors) - slack, 0)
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
            needed, high = self.needed_margins(relative), self.errors >= 0
            self._sides[relative] = np.sort(needed.compress(high)), np.sort(needed.compress(~high))
        return self._sides[relative]

    def outside(self, conditions: Conditions) -> tuple[Numbers, Numbers]:
        """How many rows are too high, and how many too low."""
        high, low = self.sides(conditions.relative)
        low_margin = conditions.at if conditions.low_margin is None else conditions.low_margin
        return (
            len(high) - np.searchsorted(high, conditions.at, "right") * 1.0,
            len(low) - np.searchsorted(low, low_margin, "right") * 1.0,
        )

    def rows_within(self, conditions: Conditions) -> Array:
        low_margin = conditions.at if conditions.low_margin is None else conditions.low_margin
        return self.needed_margins(conditions.relative) <= np.where(self.errors >= 0, conditions.at, low_margin)

    def margin_holding(self, share: float, relative: bool) -> float:
        """The smallest margin, the same on both sides, that holds this share of the rows."""
        needed = np.concatenate(self.sides(relative))
        rank = max(int(np.ceil(share * len(self) - 1e-9)) - 1, 0)
        return float(np.partition(needed, rank)[rank])

    def influences(self) -> Iterator[Array]:
        yield self.errors
        yield np.abs(self.errors)

    def losses(self, conditions: Conditions) -> Array:
        return np.abs(self.errors)

    def worst_cases(self, skipped_actuals: Array) -> list["RegressionSample"]:
        """No error is impossible, so skipped rows get the largest one seen, too high and too low."""
        actual = np.append(self.actual, np.nan_to_num(skipped_actuals, nan=self.actual.mean()))
        added = actual[len(self) :]
        return [
            RegressionSample(actual, np.append(self.predicted, added + sign * self.sizes[-1]), len(added))
            for sign in (1, -1)
        ]


def signed_error(sample: RegressionSample) -> Array:
    return sample.errors


def absolute_error(sample: RegressionSample) -> Array:
    return np.abs(sample.errors)


def squared_error(sample: RegressionSample) -> Array:
    return np.square(sample.errors)


def percentage_error(sample: RegressionSample) -> Array:
    """(y − p)/y, without the rows where y is 0."""
    usable = sample.actual != 0
    if usable.all():
        return -sample.errors / sample.actual
    return -sample.errors[usable] / sample.actual[usable]


def absolute_percentage_error(sample: RegressionSample) -> Array:
    return np.abs(percentage_error(sample))


def symmetric_percentage_error(sample: RegressionSample) -> Array:
    return np.nan_to_num(ratio(np.abs(sample.errors), np.abs(sample.actual) + np.abs(sample.predicted)), copy=False)


def unexplained_influence(sample: RegressionSample) -> Array:
    """Each row's pull on the logarithm of MSE over variance, which is 1 − R²."""
    model, baseline = squared_error(sample), squared_error(sample.mean_model)
    return model / model.mean() - baseline / baseline.mean()
