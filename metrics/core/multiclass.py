"""Three or more classes, held as codes into `classes`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .binary import BinarySample
from .estimate import Array
from .intervals import Moments
from .sample import Conditions, Sample


@dataclass(frozen=True, eq=False)
class MulticlassSample(Sample):
    task = "multiclass"
    predicted: Array
    classes: tuple[str, ...]
    probabilities: Array | None = None
    """One column a class."""
    confidence: Array | None = None
    """The probability of the predicted class."""

    @cached_property
    def matrix(self) -> Array:
        k = len(self.classes)
        return np.bincount(self.actual.astype(np.int64) * k + self.predicted, minlength=k * k).reshape(k, k)

    @cached_property
    def margins(self) -> tuple[Array, Array, Array]:
        """For each class: rows that are right, rows that are in it, and rows predicted to be in it."""
        return np.diag(self.matrix) * 1.0, self.matrix.sum(axis=1) * 1.0, self.matrix.sum(axis=0) * 1.0

    def variance(self, by_right: Array, by_actual: Array, by_predicted: Array) -> float:
        """Delta-method variance of a function of `margins`, from its slopes along the three."""
        rows, columns = np.nonzero(self.matrix)
        slopes = np.where(rows == columns, by_right[rows], 0) + by_actual[rows] + by_predicted[columns]
        counts = self.matrix[rows, columns]
        return float((counts * (slopes - np.average(slopes, weights=counts)) ** 2).sum())

    def against_rest(self, code: int) -> BinarySample:
        if self.probabilities is None:
            return BinarySample(self.actual == code, (self.predicted == code) * 1.0, has_scores=False)
        return BinarySample(self.actual == code, np.ascontiguousarray(self.probabilities[:, code]))

    @cached_property
    def rankings(self) -> dict[int, tuple[tuple[float, float], tuple[float, float, float]]]:
        """For each class with rows: its ROC AUC and its average precision, each with a variance."""
        found = {}
        for code in np.flatnonzero((self.margins[1] > 0) & (self.margins[1] < len(self))):
            one = self.against_rest(int(code))
            found[int(code)] = one.area, one.average_precision(1.0)
        return found

    @cached_property
    def log_losses(self) -> Moments | None:
        """None unless each row's probabilities add up to 1, give or take rounding."""
        if self.probabilities is None or self.probabilities.min() < 0:
            return None
        if np.abs(self.probabilities.sum(axis=1) - 1).max() > min(0.005 * len(self.classes) + 1e-9, 0.1):
            return None
        tiny = np.finfo(float).eps
        return Moments.of(-np.log(np.clip(self.probabilities[np.arange(len(self)), self.actual], tiny, 1 - tiny)))

    @cached_property
    def decisions(self) -> BinarySample | None:
        """Right answers ranked by confidence: its recall and precision describe deciding only the sure cases."""
        if self.confidence is None:
            return None
        return BinarySample(self.actual == self.predicted, self.confidence, links=self.links)

    def influences(self) -> Iterator[Array]:
        yield (self.actual == self.predicted) * 1.0

    def losses(self, conditions: Conditions) -> Array:
        return (self.actual != self.predicted) * 1.0

    def worst_cases(self, skipped_actuals: Array) -> list["MulticlassSample"]:
        sizes = self.margins[1]
        rarest, commonest = np.argmin(np.where(sizes > 0, sizes, np.inf)), np.argmax(sizes)
        actual = np.nan_to_num(skipped_actuals, nan=float(rarest)).astype(int)
        predicted = np.where(actual == commonest, (commonest + 1) % len(sizes), commonest)
        probabilities = self.probabilities
        if probabilities is not None:
            probabilities = np.vstack([probabilities, np.eye(len(sizes))[predicted]])
        wrong = MulticlassSample(
            np.append(self.actual, actual), np.append(self.predicted, predicted), self.classes, probabilities
        )
        if self.confidence is None:
            return [wrong]
        # Sure mistakes are the worst for accuracy, and unsure ones for the share automated.
        return [
            replace(wrong, confidence=np.append(self.confidence, np.full(len(actual), sure))) for sure in (1.0, 0.0)
        ]
