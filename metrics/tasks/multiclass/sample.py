"""Classes are held as codes into `classes`. The slider is the confidence needed to decide without a person."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...stats.estimate import Array
from ...stats.stepwise import Steps
from ...stats.weights import Tally
from ..binary.ranking import Summary
from ..binary.sample import BinarySample, Cut
from ..sample import Gaps, Sample


class Totals(NamedTuple):
    """For each class, the mass that is right, that is in it, and that is predicted to be in it."""

    right: Array
    actual: Array
    predicted: Array


@dataclass(frozen=True, eq=False)
class MulticlassSample(Sample):
    predicted: Array
    classes: tuple[str, ...]
    probabilities: Array | None = None
    """One column a class."""
    confidence: Array | None = None
    """The probability of the predicted class."""

    @cached_property
    def cells(self) -> Tally:
        """The confusion matrix, row after row."""
        k = len(self.classes)
        return self.weights.by_code(self.actual.astype(np.int64) * k + self.predicted, k * k)

    def square(self, cells: object) -> Array:
        return np.asarray(cells).reshape(len(self.classes), -1)

    @property
    def matrix(self) -> Array:
        masses = self.square(self.cells.mass)
        return masses.astype(np.int64, copy=False) if self.weight is None else masses

    @cached_property
    def totals(self) -> Totals:
        return Totals(np.diag(self.matrix) * 1.0, self.matrix.sum(axis=1) * 1.0, self.matrix.sum(axis=0) * 1.0)

    @cached_property
    def class_cases(self) -> Array:
        return self.weights.cases_by_code(self.actual, len(self.classes))

    def hits_and_misses(self, axis: int = 1) -> tuple[Tally, Tally]:
        """For each actual class; along axis 0, for each predicted one."""

        def split(cells: object) -> tuple[Array, Array]:
            square = self.square(cells)
            return np.diag(square) * 1.0, square.sum(axis=axis, where=~np.eye(len(square), dtype=bool)) * 1.0

        right, wrong = split(self.cells.mass)
        if self.cells.squares is None:
            return Tally(right), Tally(wrong)
        hits, misses = (Tally(*sums) for sums in zip((right, wrong), split(self.cells.squares), strict=True))
        unseen = (hits + misses).typical
        return hits.expecting(unseen), misses.expecting(unseen)

    def _two_classes(self, actual: Array, scores: Array, *, has_scores: bool = True) -> BinarySample:
        return BinarySample(
            actual, scores, has_scores, weight=self.weight, count=self.count, links=self.suspects, copies=self.copies
        )

    def against_rest(self, code: int) -> BinarySample:
        if self.probabilities is None:
            return self.by_label(code)
        return self._two_classes(self.actual == code, np.ascontiguousarray(self.probabilities[:, code]))

    def by_label(self, code: int, beside: Self | None = None) -> BinarySample:
        """Just the rows that are in a class or taken for it, which are all that its recall and precision rest on."""
        actual, predicted = self.actual == code, self.predicted == code
        return self._two_classes(actual, predicted * 1.0, has_scores=False).take(self.involving(code, beside))

    def involving(self, code: int, beside: Self | None = None) -> Array:
        return np.flatnonzero((self.actual == code) | (self.predicted == code) | ((beside or self).predicted == code))

    def in_classes_of(self, other: Self) -> Self:
        """Two files can number their classes differently. The other's come first, and keep their codes."""
        places = {name.casefold(): place for place, name in enumerate(other.classes)}
        codes = np.array([places.setdefault(name.casefold(), len(places)) for name in self.classes])
        if (codes == np.arange(len(codes))).all():
            return self
        is_whole = self.probabilities is not None and len(codes) == len(places)
        chances = self.probabilities[:, np.argsort(codes)] if self.probabilities is not None and is_whole else None
        classes = (
            *other.classes,
            *(name for name, code in zip(self.classes, codes, strict=True) if code >= len(other.classes)),
        )
        return replace(
            self, actual=codes[self.actual], predicted=codes[self.predicted], classes=classes, probabilities=chances
        )

    @cached_property
    def rankings(self) -> dict[int, dict[str, Summary]]:
        """For each class with rows: its "roc_auc" and its "average_precision" against the rest."""
        found = {}
        present = np.flatnonzero(self.totals.actual).tolist()
        for code in present if len(present) > 1 and self.probabilities is not None else ():
            ranking = self.against_rest(code).ranking
            found[code] = {"roc_auc": ranking.area, "average_precision": ranking.step_sum(1.0)}
        return found

    @cached_property
    def has_distributions(self) -> bool:
        """Whether each row's probabilities add up to 1, give or take rounding."""
        if self.probabilities is None or self.probabilities.min() < 0:
            return False
        return bool(np.abs(self.probabilities.sum(axis=1) - 1).max() <= min(0.005 * len(self.classes) + 1e-9, 0.1))

    @cached_property
    def decisions(self) -> BinarySample | None:
        """Right answers ranked by confidence: its recall and precision describe deciding only the sure cases."""
        return None if self.confidence is None else self._two_classes(self.actual == self.predicted, self.confidence)

    @property
    def offers_choice(self) -> bool:
        return self.decisions is not None and self.decisions.offers_choice

    @property
    def labelled_actuals(self) -> Array:
        return np.array([hash(name.casefold()) for name in self.classes])[self.actual]

    def weakest_classes(self, most: int) -> list[int]:
        """By the share of their cases that is found, and then the largest first."""
        right, sizes, _ = self.totals
        present = np.flatnonzero(sizes)
        return present[np.lexsort((-sizes[present], right[present] / sizes[present]))][:most].tolist()

    def confused_pairs(self, most: int = 10) -> list[tuple[int, int]]:
        matrix = self.matrix
        actual, predicted = np.nonzero(matrix)
        wrong = np.flatnonzero(actual != predicted)
        order = wrong[np.argsort(-matrix[actual[wrong], predicted[wrong]], kind="stable")[:most]]
        return list(zip(actual[order].tolist(), predicted[order].tolist(), strict=True))

    def error_series(self) -> Iterator[Array]:
        right = self.actual == self.predicted
        yield right - self.weights.mean(right)

    def mix_series(self) -> Iterator[Array]:
        if self.confidence is not None:
            yield self.confidence - self.weights.mean(self.confidence)

    def probes(self, conditions: Cut) -> list[float]:
        return self.decisions.probes(conditions) if self.decisions else [0.5]

    def steps(self, conditions: Cut) -> Steps:
        unsure = Steps(self.actual == self.predicted, np.zeros(len(self), dtype=int))
        return self.decisions.steps(conditions) if self.decisions else unsure

    @property
    def fingerprint(self) -> tuple[Array, Array]:
        return self.predicted if self.confidence is None else self.confidence, self.actual == self.predicted

    def losses(self, conditions: Cut) -> Array:
        return (self.actual != self.predicted) * 1.0

    def severities(self, wrong: Array, conditions: Cut) -> Array:
        return np.ones(len(wrong)) if self.confidence is None else self.confidence[wrong]

    def worst_cases(self, gaps: Gaps) -> list[Self]:
        sizes = self.totals.actual
        rarest, commonest = np.argmin(np.where(sizes > 0, sizes, np.inf)), np.argmax(sizes)
        actual = np.nan_to_num(gaps.actual, nan=float(rarest)).astype(int)
        predicted = np.where(actual == commonest, (commonest + 1) % len(sizes), commonest)
        wrong = {"actual": actual, "predicted": predicted}
        if self.probabilities is not None:
            wrong["probabilities"] = np.eye(len(sizes))[predicted]
        # Sure mistakes are the worst for accuracy, and unsure ones for the share automated.
        confidences = (1.0,) if self.confidence is None else (1.0, 0.0)
        return [self.extended(gaps, **wrong, confidence=np.full(len(gaps), sure)) for sure in confidences]
